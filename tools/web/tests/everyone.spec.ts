// Every screen at three sizes, in both languages and themes. A picture of each is left in
// build/web/screens, to be looked at.
import type { Page } from '@playwright/test';
import axe from 'axe-core';
import { chinese } from '../src/chinese';
import { ROOT } from './browser';
import { button, cell, expect, open, place, result, state, test } from './page';

const LOOKS = [
  { name: 'laptop', width: 1366, height: 768, lang: 'en', theme: 'light', hasTouch: false },
  { name: 'phone', width: 390, height: 780, lang: 'en', theme: 'light', hasTouch: true },
  { name: 'phone-zh', width: 390, height: 780, lang: 'zh', theme: 'dark', hasTouch: true },
  { name: 'projector', width: 1920, height: 1080, lang: 'zh', theme: 'dark', hasTouch: false },
];

async function inspect(page: Page, name: string): Promise<void> {
  await page.screenshot({ path: `${ROOT}/build/web/screens/${name}.png` });
  const found = await page.evaluate(async () => {
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run();
    const serious = violations.filter(
      ({ impact }) => impact === 'serious' || impact === 'critical',
    );
    const spill =
      document.documentElement.scrollWidth > innerWidth ? ['wider than the window'] : [];
    return [
      ...spill,
      ...serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    ];
  });
  expect.soft(found, name).toEqual([]);
}

for (const { name, width, height, lang, theme, hasTouch } of LOOKS)
  test.describe(name, () => {
    test.use({ viewport: { width, height }, hasTouch });
    test('every screen is accessible and fits', async ({ page }) => {
      test.slow();
      const say = (phrase: keyof typeof chinese): string =>
        lang === 'zh' ? chinese[phrase] : phrase;
      const use = async (role: 'button' | 'tab', phrase: keyof typeof chinese): Promise<void> => {
        const target = page.getByRole(role, { name: say(phrase), exact: true });
        await (hasTouch ? target.tap() : target.click());
      };
      const look = async (screen: string, ready: string): Promise<void> => {
        await expect(page.locator(`${ready} >> visible=true`).first()).toBeVisible();
        await inspect(page, `${name}-${screen}`);
        if (ready.startsWith('dialog')) await page.keyboard.press('Escape');
      };
      await page.addInitScript(axe.source);
      await open(page, `?lang=${lang}&theme=${theme}`);
      await look('first', '.grid input');
      await use('button', 'Run');
      await look('result', '.result .grid');
      await use('button', 'Dismiss the tour');
      await use('button', 'Open');
      await look('open', 'dialog .entry');
      await page.getByTitle(say('Machine'), { exact: true }).click();
      await look('machine', 'dialog select');
      await use('button', 'Share');
      await look('share', 'dialog input');
      await use('button', 'Help');
      await look('help', 'dialog kbd');

      await open(page, `?lang=${lang}&theme=${theme}#example=sum`);
      await look('code', '.token-note');
      await expect(place(page)).toContainText('23');
      await page.getByLabel(say('Timeline')).fill('7');
      await use('button', 'Step');
      await expect(page.locator('.drawing canvas')).toHaveAccessibleName(/8/);
      await look('array', '.words');
      await page.locator('.words [data-key=RGR]').click();
      await look('why', 'dialog .why li');
      await use('tab', 'Cost');
      await look('cost', 'meter');
      await use('button', 'Measure');
      await look('speedup', '.paper svg');
      await use('tab', 'Console');
      await use('button', 'Send');
      await look('console', '.log pre .error:empty >> xpath=..');

      await use('tab', 'Manual');
      await look('manual', '.reference summary');

      await use('button', 'Labs');
      await look('labs', '.entry');
      await page.locator('.entry').nth(2).click();
      await look('sheet', '.prose');
      await use('button', 'Check');
      await look('marks', '.score');

      await use('button', 'Networks');
      await look('route', '.paper svg');
      await use('tab', 'Quiz');
      await page.getByLabel(say('Topic')).selectOption('clocks');
      await look('quiz', '.quiz .paper');
      await use('tab', 'Under load');
      await use('button', 'Simulate');
      await look('load', '.paper svg');
    });
  });

test('the keyboard alone edits, runs and steps', async ({ page }) => {
  await open(page);
  const target = cell(page, 'A', 0, 0);
  await expect(target).toBeVisible();
  for (
    let i = 0;
    i < 40 && !(await target.evaluate((box) => box === document.activeElement));
    i++
  ) {
    await page.keyboard.press('Escape');
    await page.keyboard.press('Tab');
  }
  await page.keyboard.press('ArrowRight');
  await page.keyboard.type('7\n');
  await page.keyboard.press('Control+Enter');
  await expect(result(page, 'C').nth(1)).toHaveText('6.5');
  await page.keyboard.press('F7');
  await expect(state(page)).toHaveText('Paused');
  await page.getByRole('tab', { name: 'Array' }).press('ArrowRight');
  await expect(button(page, 'Measure')).toBeVisible();
});

test('the language and the theme are remembered', async ({ page }) => {
  await open(page);
  await button(page, 'Light or dark').click();
  await button(page, '中文').click();
  await page.reload();
  await expect(button(page, '运行')).toBeVisible();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
});
