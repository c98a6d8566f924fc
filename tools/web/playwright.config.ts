import { defineConfig } from '@playwright/test';
import { browserSettings } from './tests/browser';

export default defineConfig({
  testDir: 'tests',
  outputDir: '../../build/web/test-results',
  forbidOnly: true,
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  projects: [
    { name: 'test', testMatch: '*.spec.ts' },
    { name: 'bench', testMatch: '*.bench.ts' },
  ],
  use: {
    viewport: { width: 1366, height: 768 },
    locale: 'en-GB',
    actionTimeout: 20_000,
    launchOptions: browserSettings(),
  },
});
