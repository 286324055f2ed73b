// The slower ways to take the npm package.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cargoTarget, root } from '../../scripts/shell.js';
import { appFiles, expectApp } from '../support/app.js';
import { expect, settled, test } from '../support/index.js';
import { Project } from '../support/project.js';
import { withSite } from '../support/site.js';
import { snippets } from '../support/snippets.js';

test('works under webpack with no configuration', async ({ page }) => {
  const app = new Project();
  const files = appFiles('<script defer src="./main.js"></script>');
  app.write(files);
  app.installTarball('webpack@5', 'webpack-cli');
  const report = app.run('npx', ['webpack', './app.js', '--mode=production']);
  expect(report).not.toMatch(/Critical dependency|ERROR/);
  app.write({ 'dist/index.html': files['index.html'] });
  await withSite(app.path('dist'), (url) => expectApp(page, url));
});

test("its types cover the tags in React's JSX", () => {
  const app = new Project();
  const compilerOptions = { strict: true, noEmit: true, module: 'nodenext', jsx: 'react-jsx', lib: ['es2022', 'dom'] };
  app.write({
    ...appFiles(),
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['view.tsx'] }),
    'view.tsx': `import 'endless-terrain';
      export const view = <endless-terrain preset="dunes" style={{ height: 200 }}><terrain-stop hold="2" /></endless-terrain>;
      // @ts-expect-error
      export const faulty = <endless-terrain controls="swim" />;`,
  });
  app.installTarball('@types/react@19');
  expect(app.run(join(root, 'node_modules/.bin/tsc'), [])).toBe('');
});

test('the documented React component keeps its camera and its world as it renders', async ({ page }) => {
  const app = new Project();
  app.write({
    ...appFiles('<script type="module" src="./app.jsx"></script>'),
    'landscape.jsx': snippets('embedding.md')['landscape.jsx'],
    'app.jsx': `import { createRoot } from 'react-dom/client';
      import { Landscape } from './landscape.jsx';
      createRoot(document.body.appendChild(document.createElement('main'))).render(<Landscape />);`,
  });
  app.installTarball('react@19', 'react-dom@19');
  app.run(join(root, 'node_modules/.bin/vite'), ['build']);
  await withSite(app.path('dist'), async (url) => {
    await page.goto(url);
    const terrain = await settled(page);
    await terrain.evaluate(async (element) => {
      window.first = element.world;
      await element.flyTo({ x: 90, height: 5000, pitch: -90 }, { duration: 0 });
      await element.settled();
    });
    await terrain.click();
    await expect(page.locator('output')).not.toHaveText('0 m');
    await settled(page);
    expect(await terrain.evaluate(({ view, world }) => [view.x, world === first])).toEqual([90, true]);
  });
});

test('installs from a git URL, which builds the last commit from source', async ({ page }) => {
  const app = new Project();
  app.write(appFiles());
  // npm builds in a clone of its own. With this target folder, later runs find the dependencies compiled.
  app.run('npm', ['install', `git+${pathToFileURL(root)}`], { CARGO_TARGET_DIR: join(cargoTarget, 'git-install') });
  // In this process, a build would leave NODE_ENV at production for the dev servers of later tests.
  app.run(join(root, 'node_modules/.bin/vite'), ['build']);
  await withSite(app.path('dist'), (url) => expectApp(page, url));
});
