// How tests, benchmarks and scripts start the system's Chromium.
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const webdriver = JSON.parse(readFileSync(new URL('../../webdriver.json', import.meta.url), 'utf8'));
const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));

/** For Playwright's `launch`, with the same flags as wasm-pack's browser. */
export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? onPath.find((path) => existsSync(path)),
  args: webdriver['goog:chromeOptions'].args,
};
