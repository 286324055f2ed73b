export default {
  title: 'Field notes',
  themeConfig: {
    search: { provider: 'local' },
    sidebar: [
      { text: 'The fjord', link: '/' },
      { text: 'The desert', link: '/desert' },
    ],
  },
  vue: { template: { compilerOptions: { isCustomElement: (tag) => tag.includes('terrain') } } },
  vite: { optimizeDeps: { exclude: ['endless-terrain'] } },
};
