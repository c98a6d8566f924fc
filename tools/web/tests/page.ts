// What the tests do to the page, as a user would. Every test also fails on an uncaught error, or on
// any use of the network.
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { readFile } from 'node:fs/promises';
import { PAGE } from './browser';

export { expect };

export const test = base.extend({
  context: async ({ context }, use) => {
    const faults: string[] = [];
    context.on('weberror', (error) => faults.push(error.error().message));
    context.on(
      'request',
      (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()),
    );
    await use(context);
    expect(faults).toEqual([]);
  },
});

export const button = (within: Page | Locator, name: string | RegExp): Locator =>
  within.getByRole('button', { name, exact: true });
export const press = (within: Page | Locator, name: string | RegExp): Promise<void> =>
  button(within, name).click();
export const showTab = (page: Page, name: string): Promise<void> =>
  page.getByRole('tab', { name, exact: true }).click();

export const editor = (page: Page): Locator => page.getByRole('textbox', { name: /^Text of/ });
export const state = (page: Page): Locator => page.locator('.state');
export const place = (page: Page): Locator => page.locator('.place');
export const notices = (page: Page): Locator => page.locator('.notices');
export const cell = (page: Page, name: string, row: number, column: number): Locator =>
  page.getByLabel(`${name}, row ${row}, column ${column}`, { exact: true });
export const result = (page: Page, name: string): Locator =>
  page
    .getByRole('group', { name: 'Results' })
    .getByRole('table', { name, exact: true })
    .getByRole('cell');

export async function open(page: Page, address = ''): Promise<void> {
  await page.goto(PAGE + address);
  await expect(page.locator('main')).toBeVisible();
}

export const openSource = (page: Page, source: string): Promise<void> =>
  open(page, `#source=${encodeURIComponent(source)}`);

export async function write(page: Page, source: string): Promise<void> {
  await editor(page).press('ControlOrMeta+a');
  await page.keyboard.insertText(source);
}

export async function run(page: Page, until = 'Finished'): Promise<void> {
  await press(page, /^(Run|Continue)$/);
  await expect(state(page)).toHaveText(until);
}

export async function command(page: Page, line: string): Promise<Locator> {
  await showTab(page, 'Console');
  await page.getByLabel('Debugger command').fill(line);
  await page.keyboard.press('Enter');
  return page.getByRole('log').locator('pre').last();
}

export async function downloaded(page: Page, trigger: Locator): Promise<Buffer> {
  const [file] = await Promise.all([page.waitForEvent('download'), trigger.click()]);
  return readFile(await file.path());
}

export async function choose(page: Page, trigger: Locator, files: Record<string, string | Buffer>) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), trigger.click()]);
  const given = Object.entries(files).map(([name, content]) => ({
    name,
    mimeType: '',
    buffer: Buffer.from(content),
  }));
  await chooser.setFiles(given);
}

export async function drop(target: Locator, name: string, content: string | Buffer): Promise<void> {
  await target.evaluate(
    (element, [name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      element.dispatchEvent(
        new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }),
      );
    },
    [name, [...Buffer.from(content)]] as const,
  );
}

export async function paste(target: Locator, text: string): Promise<void> {
  await target.focus();
  await target.evaluate((element, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    element.dispatchEvent(
      new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }),
    );
  }, text);
}

export async function shareLink(page: Page): Promise<string> {
  await press(page, 'Share');
  const link = await page.getByLabel('Link', { exact: true }).inputValue();
  await page.keyboard.press('Escape');
  return link;
}

export async function setMachine(page: Page, settings: Record<string, string>): Promise<void> {
  await page.getByTitle('Machine', { exact: true }).click();
  for (const [label, value] of Object.entries(settings))
    await page.getByRole('dialog').getByLabel(label, { exact: true }).fill(value);
  await press(page, 'Apply');
}
