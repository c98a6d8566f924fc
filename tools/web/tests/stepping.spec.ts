import type { Page } from '@playwright/test';
import {
  button,
  command,
  downloaded,
  editor,
  expect,
  open,
  openSource,
  place,
  press,
  run,
  showTab,
  state,
  test,
  write,
} from './page';

const PROGRAM = `X: FILL PE
TWICE MACRO
 ADRN =1
 ADRN =1
 ENDM
 LDA X
 TWICE
 RTL $A, 1
 LDA $R
 STA X
`;

const word = (page: Page, name: string) => page.locator(`.words [data-key="${name}"]`);
const picture = (page: Page): Promise<string> =>
  page.locator('.drawing canvas').evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());

test('steps go forwards, back, over a macro and along the timeline', async ({ page }) => {
  await openSource(page, PROGRAM);
  await press(page, 'Step');
  await expect(page.locator('.line-next')).toHaveText(' TWICE');
  await press(page, 'Step over a macro or call');
  await expect(place(page)).toHaveText('Step 3 of 6');
  await press(page, 'Back');
  await expect(word(page, 'RGA')).toHaveText('RGA 1');
  await page.getByLabel('Timeline').fill('4');
  await expect(page.locator('.banner')).toContainText('RTL');
  await expect(word(page, 'RGR')).toHaveText('RGR 65');
});

test('a route is animated, and Animate plays to the end', async ({ page }) => {
  await openSource(page, PROGRAM);
  await expect(place(page)).toHaveText('Step 0 of 6');
  await page.getByLabel('Timeline').fill('3');
  await page.getByLabel('Steps a second').selectOption('0.5');
  await press(page, 'Step');
  await expect(page.locator('.banner')).toContainText('RTL');
  const seen = new Set<string>();
  await expect
    .poll(async () => seen.add(await picture(page)).size, { intervals: [20] })
    .toBeGreaterThan(2);
  await page.getByLabel('Steps a second').selectOption('8');
  await press(page, 'Animate');
  await expect(state(page)).toHaveText('Finished');
});

test('breakpoints stop both ways, and move with their lines', async ({ page }) => {
  await openSource(page, PROGRAM);
  await page.locator('.cm-lineNumbers').getByText('8', { exact: true }).click();
  await expect(page.locator('.breakpoint')).toHaveCount(1);
  await editor(page).press('ControlOrMeta+Home');
  await page.keyboard.press('Enter');
  await run(page, 'At a breakpoint');
  await expect(page.locator('.line-next')).toContainText('RTL');
  await run(page);
  await press(page, 'Back to a breakpoint');
  await expect(place(page)).toHaveText('Step 3 of 6');
});

test('a PE can be clicked, and a word traced, changed and watched', async ({ page }) => {
  await openSource(page, PROGRAM);
  await run(page);
  await showTab(page, 'Array');
  const canvas = page.locator('.drawing canvas');
  const box = await canvas.boundingBox();
  await canvas.click({ position: { x: (box?.width ?? 0) * 0.55, y: (box?.height ?? 0) * 0.55 } });
  await expect(page.getByLabel('PE', { exact: true })).toHaveValue('36');
  await word(page, 'X').click();
  await expect(page.locator('.why')).toContainText('routed from RGA of PE 35');
  await button(page.getByRole('dialog'), /^Step 4/).click();
  await word(page, 'RGR').click();
  await page.getByLabel('Value', { exact: true }).fill('99');
  await press(page, 'Set');
  await word(page, 'X').click();
  await press(page, 'Watch');
  await run(page, 'Finished');
  await expect(word(page, 'X')).toHaveText('X 99');
  await press(page, 'Back to a breakpoint');
  await expect(state(page)).toHaveText('A watch fired');
});

test('the view shows matrices and the memory table', async ({ page }) => {
  await open(page, '#example=matrix_add_any');
  await press(page, 'Step');
  await expect(page.locator('.drawing canvas')).toHaveAccessibleName(/step 1/);
  const seen = new Set<string>();
  for (const [menu, choice] of [
    ['What to show', 'A, B, C'],
    ['Picture', 'Memory'],
  ] as const) {
    await page.getByLabel('Timeline').fill('3');
    await expect(page.locator('.drawing canvas')).toHaveAccessibleName(/step 3/);
    seen.add(await picture(page));
    await page.getByLabel(menu, { exact: true }).selectOption({ label: choice });
    await expect.poll(async () => seen.has(await picture(page))).toBe(false);
  }
  await expect(page.locator('.notices')).toBeEmpty();
  const png = await downloaded(page, button(page, 'Download the picture'));
  expect(png.toString('latin1', 1, 4)).toBe('PNG');
});

test('an endless loop stops, and keeps its state', async ({ page }) => {
  await openSource(page, 'LOOP: ADRN =1\n JUMP LOOP\n');
  await run(page, 'Running');
  await press(page, 'Stop');
  await expect(state(page)).toHaveText('Stopped');
  const step = Number((await place(page).textContent())?.replace(/\D/g, ''));
  expect(step).toBeGreaterThan(1000);
  await expect(await command(page, 'print RGA pe 0')).toContainText(String(Math.ceil(step / 2)));
  await command(page, 'continue');
  await press(page, 'Stop');
  await expect(state(page)).toHaveText('Stopped');
});

test('ten million steps finish', async ({ page }) => {
  await openSource(
    page,
    ' LIT(0) 1, 2499, 0\nOUTER: LIT(1) 1, 999, 0\nINNER: ADRN =1\n MLRN =1\n SBRN =0\n TXLTM(1) INNER\n TXLTM(0) OUTER\n',
  );
  await run(page);
  await expect(await command(page, 'print RGA pe 63')).toContainText('2500000');
});

test('the console acts on the same run, and a fault is shown at its line', async ({ page }) => {
  await openSource(page, ' LDA =1\n LDB =2\n LDA [5000]\n');
  await command(page, 'break 2');
  await expect(page.locator('.breakpoint')).toHaveCount(1);
  await expect(await command(page, 'quit')).toContainText('needs no quit');
  await expect(await command(page, 'stop it')).toContainText('unknown command');
  await run(page, 'At a breakpoint');
  await run(page, 'Fault');
  await expect(page.locator('.line-fault')).toContainText('5000');
});

test('an edit keeps the step', async ({ page }) => {
  await openSource(page, PROGRAM);
  await press(page, 'Step');
  await expect(place(page)).toHaveText('Step 1 of 6');
  await editor(page).press('ControlOrMeta+End');
  await page.keyboard.insertText(' HALT\n');
  await expect(place(page)).toHaveText('Step 1 of 7');
});

test('a run is checked for stray indices', async ({ page }) => {
  await openSource(page, 'X: FILL 1\nY: FILL 2\n LIT(0) 1, 1, 0\nL: ADRN X(0)\n TXLTM(0) L\n');
  await run(page);
  const problems = page.getByRole('list', { name: 'Problems' });
  await expect(problems).toContainText('that is a row of Y');
  await write(page, 'X: FILL 1\n LDA X\n');
  await expect(problems).toBeHidden();
});
