import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/shell.js';

/** The titled code blocks of a docs page, by title: all of them, or those from a heading up to the next. */
export function snippets(page, heading) {
  const text = readFileSync(join(root, 'docs', page), 'utf8');
  const section = heading ? text.split(`# ${heading}\n`)[1].split(/^#+ /m)[0] : text;
  const blocks = section.matchAll(/^```\w+ title="(.+)"\n([\s\S]*?)^```$/gm);
  return Object.fromEntries([...blocks].map(([, title, code]) => [title, code]));
}

/** The headers in a snippet of HTTP. */
export const headersIn = (snippet) => Object.fromEntries(snippet.match(/.+/g).map((line) => line.split(': ')));
