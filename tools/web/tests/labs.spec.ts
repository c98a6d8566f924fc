import { readFileSync } from 'node:fs';
import { ROOT } from './browser';
import {
  button,
  choose,
  downloaded,
  editor,
  expect,
  open,
  press,
  result,
  run,
  showTab,
  test,
  write,
} from './page';

test('a lab is marked, a failed trial replays, and the answer downloads', async ({ page }) => {
  await open(page, '#labs');
  await press(page, /^Lab 3/);
  await expect(page.getByRole('tabpanel', { name: 'Lab' })).toContainText('Marking');
  await press(page, 'Check');
  await expect(page.locator('.score')).toHaveText('Wrong answer 0 of 10 points');
  const second = page.locator('.marks li').nth(1);
  const got = Number(/got (-?[\d.]+)/.exec((await second.textContent()) ?? '')?.[1]);
  await press(second, 'Step through it');
  await run(page);
  await expect(result(page, 'TOTAL').first()).toHaveAttribute('title', String(got));

  const reference = readFileSync(`${ROOT}/programs/labs/3-sum/reference.asm`, 'utf8');
  await write(page, reference);
  await showTab(page, 'Lab');
  await press(page, 'Check');
  await expect(page.locator('.score')).toHaveText('Passed 10 of 10 points');
  expect((await downloaded(page, button(page, 'Download my answer'))).toString()).toBe(reference);
  await showTab(page, 'Cost');
  await press(page, 'Measure');
  await expect(page.getByRole('tabpanel', { name: 'Cost' })).toContainText(/64\s+86\s+5\.31/);

  await press(page, 'Labs');
  await press(page, /^Lab 3.*Started$/);
  await expect(editor(page)).toContainText(reference.split('\n')[0] ?? '');
});

test('a teacher’s own lab opens, and its text stays text', async ({ page }) => {
  await open(page, '#labs');
  await choose(page, button(page, 'Open a lab…'), {
    'double.json': JSON.stringify({
      version: 1,
      title: '<b>Double</b>',
      reference: 'model.asm',
      inputs: { X: { min: 1, max: 9 } },
      outputs: ['X'],
      points: 4,
    }),
    'model.asm': 'X: BLK 1\n LDA X\n ADRN X\n STA X\n',
    'README.md': '# Double\n\n<img src=x onerror=alert(1)> [a](javascript:alert(1)) ![b](b.png)\n',
  });
  await expect(button(page, '<b>Double</b>')).toBeVisible();
  await expect(page.locator('.prose')).toContainText('<img src=x onerror=alert(1)> a b');
  await expect(page.locator('.prose :is(img, a)')).toHaveCount(0);
  await write(page, 'X: BLK 1\n LDA X\n MLRN =2\n STA X\n');
  await press(page, 'Check');
  await expect(page.locator('.score')).toHaveText('Passed 4 of 4 points');
});
