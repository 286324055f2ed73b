// The runtime alone, in another crate that plain wasm-pack builds outside the checkout.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cargoTarget, root } from '../../scripts/shell.js';
import { expect, serve, test } from '../support/index.js';

let folder;
test.beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'own-jobs-'));
});
test.afterAll(() => rmSync(folder, { recursive: true, force: true }));

function build() {
  for (const file of ['src', 'index.html']) {
    cpSync(join(root, 'examples/own-jobs', file), join(folder, file), { recursive: true });
  }
  const manifest = readFileSync(join(root, 'examples/own-jobs/Cargo.toml'), 'utf8');
  writeFileSync(join(folder, 'Cargo.toml'), manifest.replace('"../.."', JSON.stringify(root)));
  // The lock file keeps wasm-bindgen at the version of the installed tool.
  cpSync(join(root, 'Cargo.lock'), join(folder, 'Cargo.lock'));
  const options = { cwd: folder, env: { ...process.env, CARGO_TARGET_DIR: join(cargoTarget, 'own-jobs') } };
  execFileSync('wasm-pack', ['build', '--dev', '--target', 'web', '--mode', 'no-install'], {
    ...options,
    stdio: 'pipe',
  });
  return execFileSync('cargo', ['tree', '--target', 'wasm32-unknown-unknown', '--prefix', 'none'], options).toString();
}

test('workers of a separate crate make the main thread update the DOM and play a tone', async ({ page }) => {
  test.setTimeout(900_000);
  expect(build()).not.toMatch(/^(noise|axum|png) /m);

  await page.addInitScript(() => {
    const { start } = AudioBufferSourceNode.prototype;
    globalThis.pitches = [];
    AudioBufferSourceNode.prototype.start = function () {
      const samples = this.buffer.getChannelData(0);
      pitches.push(samples.filter((sample, index) => sample > 0 && samples[index - 1] <= 0).length);
      start.call(this);
    };
  });
  const server = await serve({ folder });
  try {
    await page.goto(server.url);
    await page.getByRole('button').click();
    await expect(page.locator('li').last()).toHaveText('Played, on the workers pool');
    const lines = await page.locator('li').allTextContents();
    expect(lines.slice(0, 3).sort()).toEqual([440, 554, 659].map((hertz) => `A worker is making ${hertz} Hz`));
    expect(await page.evaluate(() => pitches)).toEqual([440, 554, 659]);
  } finally {
    server.stop();
  }
});
