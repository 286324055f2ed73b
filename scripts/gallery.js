// Renders the README's picture and docs/gallery.md from dist/. Run `./build.sh build`, then `node scripts/gallery.js`.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { launchOptions } from '../tests/support/chromium.js';
import { pageHtml, publish, serve } from '../tests/support/server.js';
import { root } from './shell.js';

/** @typedef {{ name: string, caption: string, settings: object, view?: string }} Scene */

/** @type {Scene[]} */
const HEROES = [
  { name: 'hero', caption: '', settings: { preset: 'alpine', seed: 8 } },
  { name: 'on-foot', caption: '', settings: { seed: 4402, light: { time: 16.5 } }, view: '-29280 33480 1.8 7 6' },
];

/** @type {Scene[]} */
const SCENES = [
  { name: 'alpine', caption: 'Ranges, forested valleys and lakes', settings: { preset: 'alpine', seed: 5 } },
  { name: 'islands', caption: 'Volcanic islands within their reefs', settings: { preset: 'islands', seed: 1 } },
  { name: 'canyon', caption: 'Gorges cut through layered rock', settings: { preset: 'canyon', seed: 1 } },
  { name: 'dunes', caption: 'A sea of sand', settings: { preset: 'dunes', seed: 1 } },
  { name: 'fjords', caption: 'Drowned troughs under an ice cap', settings: { preset: 'fjords', seed: 1 } },
  { name: 'classic', caption: 'Perlin noise in eight flat regions', settings: { preset: 'classic', seed: 1 } },
  {
    name: 'wood',
    caption: 'In the woods',
    settings: { seed: 5101, light: { time: 12 } },
    view: '6800 41400 1.8 -70 0',
  },
  {
    name: 'beach',
    caption: 'On the beach',
    settings: { preset: 'islands', seed: 4401 },
    view: '-10937 14514 1.8 -6 -2',
  },
  {
    name: 'night',
    caption: 'Under the moon',
    settings: { seed: 4401, light: { time: 20 } },
    view: '-14200 47400 500 104 9',
  },
  {
    name: 'clouds',
    caption: 'Above the clouds',
    settings: { seed: 4401, light: { clouds: 0.45, time: 17 } },
    view: '-14200 61800 3300 150 -9',
  },
  { name: 'dawn', caption: 'Soon after sunrise', settings: { seed: 2, light: { time: 6.3, haze: 1.5 } } },
  { name: 'low-poly', caption: 'The low-poly style', settings: { preset: 'islands', seed: 2, style: 'low-poly' } },
];

/** @param {Scene} scene */
const markup = ({ settings, view }) => `settings='${JSON.stringify(settings)}'${view ? ` view="${view}"` : ''}`;

/** @param {Scene} scene */
const cell = (scene) => `![${scene.caption}](images/${scene.name}.jpg)<br>${scene.caption}<br>\`${markup(scene)}\``;

function galleryPage() {
  const rows = SCENES.flatMap((scene, index) =>
    index % 2 === 0 ? [`| ${[scene, ...SCENES.slice(index + 1, index + 2)].map(cell).join(' | ')} |`] : [],
  );
  return `# Gallery

Each picture is an \`<endless-terrain quality="high">\` with the attributes under it. Without \`view\`, the element chose
the spot. [World settings](settings.md) explains the fields, and \`node scripts/gallery.js\` renders this page.

| | |
|---|---|
${rows.join('\n')}
`;
}

const folder = join(root, 'docs/images');
mkdirSync(folder, { recursive: true });
const server = await serve();
const browser = await chromium.launch(launchOptions);
try {
  for (const scene of [...HEROES, ...SCENES]) {
    const viewport = HEROES.includes(scene) ? { width: 1440, height: 640 } : { width: 720, height: 405 };
    const page = await browser.newPage({ viewport });
    const attributes = `controls="none" quality="high" style="width:100vw;height:100vh" ${markup(scene)}`;
    await page.goto(server.url + publish(pageHtml(`<endless-terrain ${attributes}></endless-terrain>`)));
    await page.evaluate(
      `customElements.whenDefined('endless-terrain').then(() => document.querySelector('endless-terrain').settled())`,
    );
    await page.screenshot({ path: join(folder, `${scene.name}.jpg`), quality: 82, animations: 'disabled' });
    await page.close();
    console.log(`docs/images/${scene.name}.jpg`);
  }
  writeFileSync(join(root, 'docs/gallery.md'), galleryPage());
} finally {
  await browser.close();
  server.stop();
}
