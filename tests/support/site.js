// What is asked of every generated site.
import { readFileSync } from 'node:fs';
import { expect, serve, settled } from './index.js';
import { snippets } from './snippets.js';
import { expectPicture, flyWith, statsOf } from './widget.js';

/** Checks that an example holds the snippets that docs/embedding.md gives under a heading. */
export function expectSnippetsIn(project, heading) {
  const documented = Object.entries(snippets('embedding.md', heading));
  expect(documented).not.toEqual([]);
  for (const [file, code] of documented) expect(readFileSync(project.path(file), 'utf8')).toContain(code);
}

/** Serves a folder without special headers while `visit(url)` runs. */
export async function withSite(folder, visit) {
  const site = await serve({ folder });
  try {
    await visit(site.url);
  } finally {
    site.stop();
  }
}

/** Checks that the page's first widget draws on workers and keeps the keys that sites use as shortcuts. */
export async function expectGoodGuest(page) {
  const url = page.url();
  const terrain = await settled(page);
  await expectPicture(terrain);
  expect(await statsOf(terrain)).toMatchObject({ pool: 'workers' });
  await flyWith(terrain, 's');
  await flyWith(terrain, 'ArrowRight');
  await expect(terrain).toBeFocused();
  expect(page.url()).toBe(url);
  await page.keyboard.press('Escape');
  return terrain;
}
