import {
  button,
  cell,
  choose,
  downloaded,
  drop,
  editor,
  expect,
  notices,
  open,
  openSource,
  paste,
  place,
} from './page';
import { press, result, run, setMachine, showTab, state, test, write } from './page';

test('Run adds what was typed and pasted, and shows the cost', async ({ page }) => {
  await open(page);
  await cell(page, 'A', 0, 0).fill('40');
  await paste(cell(page, 'B', 0, 0), '2\t10,5\r\n20\t30\r\n');
  await expect(cell(page, 'B', 1, 1)).toHaveValue('30');
  await run(page);
  await expect(result(page, 'C').nth(0)).toHaveText('42');
  await expect(result(page, 'C').nth(1)).toHaveText('12.5');
  await expect(result(page, 'C').nth(9)).toHaveText('34');
  await expect(result(page, 'C').last()).toBeInViewport();
  await expect(page.locator('.data .tiles div').first()).toHaveText('clocks23');
  await press(page, 'Download C');
  expect((await downloaded(page, button(page, 'Table (CSV)'))).toString()).toMatch(/^42,12\.5,2,/);
});

test('a cell that is not a number is refused, and the table is kept', async ({ page }) => {
  await open(page);
  await cell(page, 'A', 0, 1).fill('two');
  await page.keyboard.press('Enter');
  await expect(cell(page, 'A', 0, 1)).toHaveAttribute('aria-invalid', 'true');
  await run(page);
  await expect(result(page, 'C').nth(1)).toHaveText('1.5');
});

test('the tour leads to masks and routes, and stays dismissed', async ({ page }) => {
  await open(page);
  await press(page, 'Next');
  await expect(page.locator('.banner')).toContainText('LDA');
  await press(page, 'Next');
  await expect(page.locator('.banner')).toContainText('WHERE');
  await press(page, 'Next');
  await expect(editor(page)).toContainText('RTL');
  await press(page, 'Dismiss the tour');
  await open(page);
  await expect(page.getByRole('complementary', { name: 'Tour' })).toBeHidden();
});

test('every example in the menu runs to its end', async ({ page }) => {
  test.slow();
  await open(page);
  await press(page, 'Open');
  await expect(page.locator('.entry').nth(20)).toBeVisible();
  const names = await page.locator('.entry strong').allTextContents();
  await page.keyboard.press('Escape');
  for (const name of names) {
    await open(page, `#example=${name}`);
    await expect(page).toHaveTitle(`${name} · illiac`);
    await run(page);
    await expect(page.getByRole('list', { name: 'Problems' })).toBeHidden();
  }
});

test('the machine can be changed, and one that is too large gives a message', async ({ page }) => {
  await open(page, '#example=sum');
  await setMachine(page, { PEs: '16', 'Network and size': 'ring' });
  await run(page);
  await expect(page.locator('.summary')).toContainText('The sum is 136');
  await expect(page.getByTitle('Machine', { exact: true })).toHaveText('16 PEs · ring:16');
  await setMachine(page, { PEs: '1048576' });
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText('memory');
  await expect(state(page)).toHaveText('Cannot run');
  await setMachine(page, { PEs: '65536', 'Network and size': '' });
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText('memory for 65536');
  await setMachine(page, { PEs: '65536', 'Network and size': '', 'Words in each PE': '256' });
  await run(page);
  await expect(page.locator('.summary')).toContainText('The sum is 2147516416');
});

test('a picture goes in and a picture comes out', async ({ page }) => {
  await open(page, '#example=edges');
  const pixels = Buffer.from(Array.from({ length: 40 * 30 }, (_, i) => (i % 40 < 20 ? 0 : 200)));
  const card = page.locator('.card').first();
  await drop(card, 'half.pgm', Buffer.concat([Buffer.from('P5 40 30 255\n'), pixels]));
  await expect(card).toContainText('30 × 40');
  await run(page);
  await expect(page.getByRole('group', { name: 'Results' }).getByRole('img').first()).toBeVisible();
  await page
    .getByRole('group', { name: 'Results' })
    .getByRole('button', { name: /^Download/ })
    .first()
    .click();
  const png = await downloaded(page, button(page, 'Picture (PNG)'));
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([
    'PNG',
    40,
    30,
  ]);
});

test('a wrong file gives a message and changes nothing', async ({ page }) => {
  await open(page);
  await choose(page, button(page, 'Load A from a file'), { 'marks.xlsx': 'PK\x03\x04rest' });
  await expect(notices(page)).toContainText('ZIP archive');
  await drop(page.locator('header'), 'essay.asm', '%PDF-1.7');
  await expect(notices(page)).toContainText('PDF');
  await expect(cell(page, 'A', 7, 7)).toHaveValue('64');
  await expect(place(page)).toHaveText('Step 0 of 4');
});

test('Cost shows clocks by line and measures a speed-up', async ({ page }) => {
  await open(page, '#example=matrix_add_any');
  await run(page);
  await showTab(page, 'Cost');
  await expect(page.locator('.clocks').first()).toHaveText(/\d/);
  await expect(page.getByRole('tabpanel', { name: 'Cost' })).toContainText('ADRN');
  await expect(page.getByLabel('Vary')).toHaveValue('pes');
  await press(page, 'Measure');
  await expect(page.getByRole('group', { name: 'Speed-up' })).toContainText('ideal');
  const csv = await downloaded(page, button(page, 'Download speedup.csv'));
  expect(csv.toString().trim().split('\n')).toHaveLength(8);
});

test('a click on a result shows its PE and where it came from', async ({ page }) => {
  await open(page);
  await run(page);
  await result(page, 'C').nth(10).click();
  await expect(page.getByRole('dialog')).toHaveAccessibleName('C of PE 10');
  await expect(page.locator('.why')).toContainText('STA C');
  await page.keyboard.press('Escape');
  await openSource(page, ' PES 4\nM: MATRIX 3, 3\n LDA =7\n STA M+1\n');
  await run(page);
  await result(page, 'M').nth(6).click();
  await expect(page.getByRole('dialog')).toHaveAccessibleName('M+1 of PE 2');
});

test('a program that replaces the first one need not use its tables', async ({ page }) => {
  await open(page);
  await write(page, ' LDA B\n BCAST 1\n LDC(0) $A\n PRINT $C0\n');
  await run(page);
  await expect(page.locator('.summary pre')).toHaveText('-0.5');
  await expect(page.locator('.note:visible')).toHaveText(/does not use A/);
});

test('dropped tables fill the names that the program lacks', async ({ page }) => {
  await openSource(page, ' PES 2\nC: BLK 1\n LDA A\n ADRN B\n STA C\n');
  for (const [name, text] of Object.entries({ A: '1,2', B: '10,20' })) {
    await expect(page.getByRole('list', { name: 'Problems' })).toContainText(`'${name}'`);
    await drop(page.locator('header'), `${name}.csv`, `${text}\n`);
    await press(page, 'OK');
  }
  await run(page);
  await expect(result(page, 'C')).toHaveText(['11', '22']);
});
