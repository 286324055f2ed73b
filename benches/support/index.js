// What the benchmarks share: a browser on the built package, timing, and Markdown tables.
import { chromium } from '@playwright/test';
import { buildModule } from '../../scripts/wasm.js';
import { launchOptions } from '../../tests/support/chromium.js';
import { pageHtml, publish, serve } from '../../tests/support/server.js';

export * from './timing.js';
export { pageHtml, publish, serve };

/**
 * Calls `body({ open, browser, origins })`, then closes everything. `await open(html, { isolated, viewport, element,
 * head })` gives a page in a context of its own, with an empty cache.
 */
export async function withBrowser(body) {
  const [plain, isolated] = await Promise.all([serve(), serve({ isolated: true })]);
  const origins = { plain: plain.url, isolated: isolated.url };
  const browser = await chromium.launch(launchOptions);
  const open = async (html = '', { isolated = false, viewport = { width: 1280, height: 720 }, ...options } = {}) => {
    const page = await browser.newPage({ viewport });
    page.on('pageerror', (error) => console.error(error));
    await page.goto(origins[isolated ? 'isolated' : 'plain'] + publish(pageHtml(html, options)));
    return page;
  };
  try {
    return await body({ open, browser, origins });
  } finally {
    await browser.close();
    plain.stop();
    isolated.stop();
  }
}

/**
 * Compiles a Cargo example (`crate-type = ["cdylib"]`) with the flags of the released modules, outside dist/.
 * In the page: `const peer = await import(glue); await peer.default({ module_or_path: wasm })`.
 */
export function buildPeer(example, features, { threads = false } = {}) {
  const name = threads ? `${example}-threads` : example;
  buildModule(name, { example, features, threads });
  return { glue: `/build/wasm/${name}/${name}.js`, wasm: `/build/wasm/${name}/${name}_bg.wasm` };
}

/** A number to three significant digits, or as a whole number if it has more. */
export function figure(value) {
  return value.toLocaleString(
    'en',
    Math.abs(value) < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}

/** A ratio, as in "2.5×". */
export const times = (ratio) => `${figure(ratio)}×`;

/** Prints a Markdown table under a heading. Cells that are numbers go through `figure`. */
export function table(title, header, rows) {
  const line = (cells) => `| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`;
  console.log([`### ${title}`, '', line(header), line(header.map(() => '---')), ...rows.map(line), ''].join('\n'));
}
