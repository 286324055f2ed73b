import { defineConfig } from '@playwright/test';
import { launchOptions } from './tests/support/chromium.js';

export default defineConfig({
  // Software rendering takes every core, so tests side by side only slow each other.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  timeout: 120_000,
  expect: { timeout: 60_000 },
  use: { launchOptions, viewport: { width: 480, height: 300 } },
  projects: [
    { name: 'browser', testDir: 'tests/browser' },
    { name: 'compat', testDir: 'tests/compat', timeout: 30 * 60_000 },
    { name: 'soak', testDir: 'tests/soak', timeout: 120 * 60_000 },
  ],
});
