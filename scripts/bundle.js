// Bundles www/ into dist/.
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { dist, generated, root } from './shell.js';

/** Output name to source. Code that they share, or import on demand, goes to chunks beside them. */
const ENTRIES = { 'endless-terrain': 'www/endless-terrain.ts', world: 'www/world.ts', editor: 'www/editor/main.ts' };

/** @param {string} path */
const exists = (path) => existsSync(join(root, path));

/**
 * @param {boolean} release
 * @returns {import('esbuild').BuildOptions}
 */
function commonOptions(release) {
  return {
    absWorkingDir: root,
    bundle: true,
    format: 'esm',
    target: 'es2022',
    minify: release,
    external: ['node:*'],
    loader: { '.svg': 'text', '.webp': 'file', '.jpg': 'file', '.png': 'file' },
    logLevel: 'warning',
  };
}

/**
 * Writes `dist/wasm/NAME.js` and `NAME.wasm`. The script imports nothing, so a page can import it, a worker can start
 * from it, and another bundler can copy it as an asset.
 * @param {string} name
 * @param {boolean} release
 */
export async function bundleModule(name, release) {
  const [entry, wasm] = [`www/wasm/${name}.ts`, join(generated, 'wasm', name, `${name}_bg.wasm`)];
  if (!exists(entry) || !existsSync(wasm)) return;
  await build({ ...commonOptions(release), entryPoints: [entry], outdir: join(dist, 'wasm') });
  copyFileSync(wasm, join(dist, 'wasm', `${name}.wasm`));
}

/**
 * Writes the entry scripts, their chunks and the page.
 * @param {boolean} release
 */
export async function bundleSite(release) {
  const entryPoints = Object.fromEntries(Object.entries(ENTRIES).filter(([, source]) => exists(source)));
  await build({ ...commonOptions(release), entryPoints, outdir: dist, splitting: true });
  if (!exists('index.html')) return;
  // In the checkout the page finds its scripts in dist/. There, they are beside it.
  writeFileSync(join(dist, 'index.html'), readFileSync(join(root, 'index.html'), 'utf8').replaceAll('./dist/', './'));
}
