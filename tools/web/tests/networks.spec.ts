import { button, downloaded, expect, open, press, showTab, test } from './page';

test.beforeEach(({ page }) => open(page, '#networks'));

test('a transfer has a figure, conflicts and passes', async ({ page }) => {
  const panel = page.getByRole('tabpanel');
  await expect(panel).toContainText('0→6 and 4→7 both want its lower output');
  await press(page, 'Pass 2');
  await expect(panel.locator('.paper')).toContainText(/pass 2/i);
  await panel.getByLabel('Network and size').fill('illiac:64');
  await panel.getByLabel(/^Function or pairs/).fill('63->10');
  await press(page, 'Show');
  expect((await downloaded(page, button(page, 'Download illiac-64.svg'))).toString()).toContain(
    '<svg',
  );
  await panel.getByLabel('Network and size').fill('omega:7');
  await press(page, 'Show');
  await expect(panel.getByRole('alert')).toContainText('power of');
});

test('every kind in the menu can be shown', async ({ page }) => {
  const panel = page.getByRole('tabpanel');
  await panel.getByLabel(/^Function or pairs/).fill('');
  const menu = panel.getByLabel('Kind of network');
  await expect(menu.locator('option').nth(15)).toBeAttached();
  for (let index = 0; index < (await menu.locator('option').count()); index++) {
    const [spec = ''] = await menu.selectOption({ index });
    await expect(
      panel.getByRole('group', { name: `Figure of ${spec}`, exact: true }),
    ).toBeVisible();
  }
});

test('switches are set by a click or a key', async ({ page }) => {
  await page.getByLabel(/^Function or pairs/).fill('identity');
  await press(page, 'Show');
  await expect(page.getByRole('tabpanel')).not.toContainText('Conflicts');
  await press(page, 'Switch C: straight');
  await expect(page.getByRole('tabpanel')).toContainText('With your switch settings');
  await button(page, 'Switch C: cross').press('Enter');
  await expect(button(page, 'Switch C: upper')).toBeFocused();
});

test('a quiz is marked', async ({ page }) => {
  await showTab(page, 'Quiz');
  await page.getByLabel('Topic').selectOption('path');
  await expect(page.locator('.question')).toContainText('from 43 to 55');
  await page.getByLabel('Your answer').fill('3');
  await press(page, 'Check');
  await expect(page.locator('.quiz')).toContainText('Not yet. the path must start at 43');
  await page.getByLabel('Your answer').fill('43 51 52 53 54 55');
  await press(page, 'Check');
  await expect(page.locator('.quiz')).toContainText('Right.');
});

test('a load sweep shows progress, can be stopped, and plots', async ({ page }) => {
  await showTab(page, 'Under load');
  const panel = page.getByRole('tabpanel');
  await panel.getByLabel('Network and size').fill('mesh:32x32');
  await press(page, 'Simulate');
  await expect(panel.getByRole('progressbar')).toHaveAttribute('value', /\d/);
  await press(panel, 'Stop');
  await expect(panel.getByRole('progressbar')).toBeHidden();
  await panel.getByLabel('Network and size').fill('mesh:4x4');
  await press(page, 'Simulate');
  await expect(panel.getByRole('group', { name: 'Latency against load' })).toContainText('valiant');
  const csv = await downloaded(page, button(page, 'Download sweep.csv'));
  expect(csv.toString().trim().split('\n')).toHaveLength(1 + 2 * 9);
});

test('Labs leads to the quizzes on the array', async ({ page }) => {
  await press(page, 'Labs');
  await press(page, 'Practise with a quiz');
  await page.getByLabel('Topic').selectOption('trace');
  await expect(page.locator('.question')).toContainText('ELSEWHERE');
  await page.getByLabel('Your answer').fill('8 39 34 6 34 39 28 4');
  await press(page, 'Check');
  await expect(page.locator('.quiz')).toContainText('Right.');
});
