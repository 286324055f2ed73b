// Sites built by the real generators, from the examples or from the snippets of docs/embedding.md.
import { expect, settled, test } from '../support/index.js';
import { Project } from '../support/project.js';
import { expectGoodGuest, expectSnippetsIn, withSite } from '../support/site.js';
import { snippets } from '../support/snippets.js';
import { expectPicture } from '../support/widget.js';

test.use({ viewport: { width: 420, height: 600 } });

/** Follows a link and comes back, and checks that each view draws although the page never reloads. */
async function expectInstantNavigation(page, link, alt, onArrival) {
  const home = await page.locator('endless-terrain').getAttribute('alt');
  await page.evaluate(() => {
    window.neverReloaded = true;
  });
  await page.getByRole('link', { name: link, exact: true }).click();
  const terrain = await settled(page, `endless-terrain[alt="${alt}"]`);
  await expectPicture(terrain);
  await onArrival?.(terrain);
  await page.goBack();
  await expectPicture(await settled(page, `endless-terrain[alt="${home}"]`));
  expect(await page.evaluate(() => window.neverReloaded)).toBe(true);
}

test('MkDocs Material, with instant navigation', async ({ page }) => {
  const project = new Project('mkdocs');
  expectSnippetsIn(project, 'MkDocs Material');
  project.copyDist('docs/endless-terrain');
  project.write({ 'site/index.html': '' });
  await withSite(project.path('site'), async (url) => {
    project.run('mkdocs', ['build', '--strict'], { SITE_URL: `${url}/` });
    await page.goto(url);
    await expectGoodGuest(page);
    await expectInstantNavigation(page, 'the coast', 'An island');
  });
});

test('VitePress, rendered on the server', async ({ page }) => {
  const project = new Project('vitepress');
  expectSnippetsIn(project, 'VitePress');
  project.run('npm', ['pkg', 'delete', 'dependencies.endless-terrain']);
  project.installTarball();
  project.run('npx', ['vitepress', 'build']);
  await withSite(project.path('.vitepress/dist'), async (url) => {
    await page.goto(url);
    await expectGoodGuest(page);
    await expectInstantNavigation(page, 'the desert', 'Sand dunes', async (terrain) => {
      await page.getByRole('button', { name: 'Another desert' }).click();
      await expect.poll(() => terrain.evaluate((element) => element.settings.seed)).toBe(2);
    });
  });

  const { createServer } = await import(project.path('node_modules/vitepress/dist/node/index.js'));
  const server = await createServer(project.folder, { host: '127.0.0.1', port: 0 });
  try {
    await server.listen();
    await page.goto(`http://127.0.0.1:${server.httpServer.address().port}/`);
    await expectGoodGuest(page);
  } finally {
    await page.close();
    await server.close();
  }
});

test('Docusaurus', async ({ page }) => {
  const project = new Project();
  const documented = snippets('embedding.md', 'Docusaurus');
  project.write({
    ...documented,
    'package.json': '{ "private": true }',
    'docusaurus.config.js': `export default { title: 'Site', url: 'http://127.0.0.1', baseUrl: '/',
      presets: [['classic', { docs: false, blog: false }]], ${documented['docusaurus.config.js']} };`,
  });
  project.copyDist('static/endless-terrain');
  project.install('@docusaurus/core@3', '@docusaurus/preset-classic@3', 'react@19', 'react-dom@19');
  project.run('npx', ['docusaurus', 'build', '--no-minify']);
  await withSite(project.path('build'), async (url) => {
    await page.goto(url);
    await expectGoodGuest(page);
  });
});

test('Sphinx', async ({ page }) => {
  const project = new Project();
  project.write(snippets('embedding.md', 'Sphinx'));
  project.copyDist('_static/endless-terrain');
  project.run('sphinx-build', ['.', '_build']);
  await withSite(project.path('_build'), async (url) => {
    await page.goto(url);
    await expectGoodGuest(page);
  });
});

test('rustdoc', async ({ page }) => {
  const project = new Project();
  project.write(snippets('embedding.md', 'rustdoc'));
  project.run('rustdoc', ['src/lib.rs', '--crate-name', 'view', '--out-dir', 'doc']);
  project.copyDist('doc/endless-terrain');
  await withSite(project.path('doc'), async (url) => {
    await page.goto(`${url}/view/index.html`);
    await expectGoodGuest(page);
  });
});
