// A user's application that imports the npm package, for the checks of each bundler.
import { expect, settled } from './index.js';
import { snippets } from './snippets.js';
import { expectPicture, statsOf } from './widget.js';

/** The app's files: the documented snippet, and `World` beside it. `script` is the tag that loads them. */
export function appFiles(script = '<script type="module" src="./app.js"></script>') {
  return {
    'package.json': '{ "private": true, "type": "module" }',
    'index.html': `<!doctype html><link rel="icon" href="data:,">${script}<body style="width:200px"></body>`,
    'main.js': snippets('embedding.md')['main.js'],
    'app.js': `import './main.js';\nimport { World } from 'endless-terrain/world';\nwindow.World = World;\n`,
  };
}

/** Checks that the app draws on the given pool, and that a part that loads on demand arrives. */
export async function expectApp(page, url, pool = 'workers') {
  await page.goto(url);
  const terrain = await settled(page);
  await expectPicture(terrain);
  expect(await statsOf(terrain)).toMatchObject({ pool });
  const bytes = await page.evaluate(async () => {
    const world = await World.create({ preset: 'classic' });
    return (await world.export({ format: 'r16', x: 0, z: 0, size: 33, spacing: 8 })).blob.size;
  });
  expect(bytes).toBe(33 * 33 * 2);
}
