// The npm package, installed from its tarball in a folder outside the checkout.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build, createServer } from 'vite';
import { root } from '../../scripts/shell.js';
import { appFiles, expectApp } from '../support/app.js';
import { expect, serve, test } from '../support/index.js';
import { Project } from '../support/project.js';

let app;

test.beforeAll(() => {
  app = new Project();
  app.write(appFiles());
  app.installTarball();
});

test('works under the Vite development server with no configuration', async ({ page }) => {
  const vite = await createServer({ root: app.folder, logLevel: 'error', server: { host: '127.0.0.1', port: 0 } });
  try {
    await vite.listen();
    await expectApp(page, vite.resolvedUrls.local[0]);
  } finally {
    await page.close();
    await vite.close();
  }
});

test('works in a Vite build with no configuration, on both pools', async ({ page }) => {
  await build({ root: app.folder, logLevel: 'warn' });
  for (const [isolated, pool] of [
    [false, 'workers'],
    [true, 'rayon'],
  ]) {
    const site = await serve({ folder: app.path('dist'), isolated });
    await expectApp(page, site.url, pool).finally(site.stop);
  }
});

test('it has no script that an install runs or mentions, and every link of its docs leads to a file', () => {
  const installed = (name) => app.path(join('node_modules/endless-terrain', name));
  const { scripts } = JSON.parse(readFileSync(installed('package.json')));
  expect(Object.keys(scripts).filter((name) => /install|^prepare$/.test(name))).toEqual([]);
  const pages = ['README.md', ...readdirSync(installed('docs')).map((name) => `docs/${name}`)];
  const links = pages
    .filter((name) => name.endsWith('.md'))
    .flatMap((name) =>
      [...readFileSync(installed(name), 'utf8').matchAll(/\]\((?!http)([^)#]+)/g)].map(([, to]) =>
        join(dirname(name), to),
      ),
    );
  expect(links.length).toBeGreaterThan(30);
  expect(links.filter((link) => !existsSync(installed(link)))).toEqual([]);
});

test('importing it in Node is harmless', () => {
  const script = `import { EndlessTerrainElement } from 'endless-terrain';
    import { World } from 'endless-terrain/world';
    console.log(typeof EndlessTerrainElement, typeof World, typeof HTMLElement);`;
  expect(app.run('node', ['--input-type=module', '--eval', script])).toBe('function function undefined\n');
});

test('its types cover the tag, its events, World and JSX', () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'nodenext',
    jsx: 'preserve',
    lib: ['es2022', 'dom'],
    types: [],
  };
  app.write({
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['use.tsx'] }),
    'use.tsx': `import 'endless-terrain';
      import { World } from 'endless-terrain/world';
      const terrain = document.querySelector('endless-terrain')!;
      terrain.view = { x: 0, z: 0, height: 100 };
      terrain.settings = { preset: 'dunes', layers: [{ octaves: 3 }] };
      terrain.addEventListener('viewchange', (event) => event.detail.source satisfies 'user' | 'script' | 'tour');
      terrain.addEventListener('error', (event) => event.detail.code satisfies string);
      terrain.addEventListener('click', (event) => terrain.pick(event.clientX, event.clientY)?.y);
      globalThis.ENDLESS_TERRAIN_BASE_URL = '/lib/';
      await terrain.flyTo({ x: 1, z: 2 });
      (await World.create({ seed: 7 })).heightAt(0, 0) satisfies number;
      <endless-terrain preset="alpine" seed="7" max-fps={30} ongroundclick={({ detail }) => detail.y satisfies number}><terrain-marker at="0 0">Here</terrain-marker></endless-terrain>;
      // @ts-expect-error
      terrain.controls = 'swim';
      // @ts-expect-error
      terrain.settings = { layers: [{ octavs: 3 }] };
      // @ts-expect-error
      <endless-terrain draw="wire" />;`,
  });
  expect(app.run(join(root, 'node_modules/.bin/tsc'), [])).toBe('');
});
