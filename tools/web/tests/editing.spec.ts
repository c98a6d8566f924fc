import {
  button,
  choose,
  downloaded,
  drop,
  editor,
  expect,
  open,
  openSource,
  press,
  run,
  showTab,
  test,
  write,
} from './page';

test('an error is underlined as it is typed, and cleared when it is corrected', async ({
  page,
}) => {
  await openSource(page, 'X: BLK 1\n');
  await write(page, '𝛼: BLK 1\nSTART: LDA 𝛼 + NOWHERE\n');
  await expect(page.locator('.cm-lintRange-error')).toHaveText('NOWHERE');
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText('line 2');
  await write(page, 'X: BLK 1\n LDA X\n');
  await expect(page.locator('.cm-lintRange-error')).toHaveCount(0);
});

test('completion and help come from the instruction table', async ({ page }) => {
  await openSource(page, 'TOTAL: BLK 1\n');
  await editor(page).press('ControlOrMeta+End');
  await page.keyboard.type(' MLR');
  await page.getByRole('option', { name: /^MLRN/ }).click();
  await page.keyboard.type(' TOT');
  await page.getByRole('option', { name: /^TOTAL/ }).click();
  await expect(page.locator('.cm-line').last()).toHaveText(' MLRN TOTAL');
  await page.locator('.token-work').hover();
  await expect(page.locator('.help[role=status]')).toContainText('RGA × x');
});

test('a second file is included, and its definitions can be reached', async ({ page }) => {
  await openSource(page, ' INCLUDE "macros.inc"\n PRINT "k =", =K');
  await press(page, 'Add, rename or delete files');
  await press(page, 'New file');
  await press(page, 'OK');
  await write(page, '\nK EQU 7\n');
  await run(page);
  await expect(page.locator('.summary')).toContainText('k = 7');
  await press(page, 'program.asm');
  await editor(page).press('ControlOrMeta+End');
  await page.keyboard.press('F12');
  await expect(editor(page)).toHaveAccessibleName('Text of macros.inc');
});

test('sources open as people save them, and download as UTF-8', async ({ page }) => {
  await open(page);
  await press(page, 'Open');
  const gbk = Buffer.concat([
    Buffer.from(' PRINT "'),
    Buffer.from('bed8d5f3', 'hex'),
    Buffer.from('"\r\n'),
  ]);
  await choose(page, button(page, 'Open files…'), { '作业 1.asm': gbk });
  await expect(editor(page)).toContainText('矩阵');
  await editor(page).press('F9');
  await expect(page.locator('.breakpoint')).toHaveCount(1);
  expect((await downloaded(page, button(page, 'Download 作业 1.asm'))).toString()).toBe(
    ' PRINT "矩阵"\n',
  );
  await drop(editor(page), 'wide.asm', Buffer.from('\ufeff PRINT "wide"\r\n', 'utf16le'));
  await expect(editor(page)).toHaveText(' PRINT "wide"');
});

test('the manual can be searched', async ({ page }) => {
  await open(page);
  await showTab(page, 'Manual');
  const panel = page.getByRole('tabpanel', { name: 'Manual' });
  await panel.getByRole('searchbox').fill('cube');
  await expect(panel).toContainText('CUBE');
  await expect(panel).not.toContainText('LDA');
  await panel.getByRole('combobox').selectOption('language');
  await expect(panel.getByRole('heading', { name: 'Operands' })).toBeVisible();
});

test('GB18030 is read in full', async ({ page }) => {
  await open(page);
  const letters = Buffer.from('bed8d5f395328236', 'hex');
  await drop(editor(page), 'rare.asm', Buffer.concat([Buffer.from('; '), letters]));
  await expect(editor(page)).toHaveText('; 矩阵𠀀');
});
