import 'endless-terrain';

export { default } from 'vitepress/theme';
