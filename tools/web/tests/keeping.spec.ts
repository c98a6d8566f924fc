import { deflateSync } from 'node:zlib';
import {
  button,
  cell,
  command,
  editor,
  expect,
  notices,
  open,
  openSource,
  place,
  press,
  run,
} from './page';
import { setMachine, shareLink, test, write } from './page';

/** Links and saved work of version 1 must open for ever. Do not change this. */
const VERSION_1 = {
  version: 1,
  title: 'Old work',
  main: 'old.asm',
  files: [
    { name: 'old.asm', content: 'X: BLK 1\n LDA X\n MLRN =K\n STA X\n' },
    { name: 'x.csv', content: { base64: 'MSwyLDMsNAo=' } },
  ],
  loads: [{ place: 'X', file: 'x.csv' }],
  settings: { machine: '', pes: '4', width: '', memory: '', net: 'ring', cost: '', define: 'K=3' },
  points: [{ file: 'old.asm', line: 4 }],
  lab: null,
};

const linkTo = (json: string | object): string =>
  `#share=${deflateSync(typeof json === 'string' ? json : JSON.stringify(json)).toString('base64url')}`;

test('work survives a reload, and follows a second tab', async ({ page, context }) => {
  await open(page);
  await write(page, '; mine\n');
  await expect(page).toHaveURL(/#work=/);
  await page.reload();
  await expect(editor(page)).toHaveText('; mine');
  const second = await context.newPage();
  await open(second);
  await write(second, '; from the second tab\n');
  await expect(editor(page)).toHaveText('; from the second tab');
});

test('work that another tab has also changed is kept as a copy', async ({ page }) => {
  await open(page);
  await write(page, '; first\n');
  await expect(page).toHaveURL(/#work=/);
  await page.evaluate(() => {
    const key = `illiac.work.${location.hash.slice(6)}`;
    localStorage.setItem(key, localStorage.getItem(key)?.replace(/"saved":\d/, '"saved":9') ?? '');
  });
  await write(page, '; second\n');
  await expect(notices(page)).toContainText('saved as a copy');
  await press(page, 'Open');
  await expect(page.getByRole('button', { name: /^Delete matrix_add/ })).toHaveCount(2);
});

test('an example or a link never replaces work', async ({ page }) => {
  await open(page);
  await write(page, '; mine\n');
  await open(page, '#example=matrix_add');
  await expect(editor(page)).toContainText('ADRN');
  await openSource(page, ' PRINT "1+1 & 100%"');
  await expect(editor(page)).toHaveText(' PRINT "1+1 & 100%"');
  await write(page, '; theirs, changed\n');
  await press(page, 'Open');
  await press(page, /^matrix_add \d/);
  await expect(editor(page)).toHaveText('; mine');
});

test('refused storage is reported, and the page goes on working', async ({ page }) => {
  await page.addInitScript(() =>
    Object.defineProperty(window, 'localStorage', {
      get: () => {
        throw new DOMException('denied', 'SecurityError');
      },
    }),
  );
  await open(page);
  await write(page, ' PRINT "still here"\n');
  await expect(page.getByText('refused to save')).toBeVisible();
  await run(page);
  await press(page, '中文');
  await expect(page.locator('.summary')).toContainText('still here');
});

test('a link holds the program, the data, the settings, a changed word and the step', async ({
  page,
  browser,
}) => {
  await open(page);
  await cell(page, 'A', 0, 0).fill('40');
  await setMachine(page, { 'Network and size': 'omega' });
  for (const line of ['step', 'set RGA pe 1 = 100', 'step'])
    await expect(await command(page, line)).toContainText(/Step|RGA pe 1\s+=?\s*100/);
  await expect(place(page)).toHaveText('Step 2 of 4');
  const other = await browser.newPage();
  await other.goto(await shareLink(page));
  await expect(place(other)).toHaveText('Step 2 of 4');
  await expect(other.getByTitle('Machine', { exact: true })).toContainText('omega:64');
  await expect(await command(other, 'print RGA')).toContainText(/40\s+99\.5/);
  await other.close();
});

test('links and work of version 1 open', async ({ page }) => {
  await open(
    page,
    linkTo({ ...VERSION_1, step: 2, edits: [{ step: 1, assignment: 'RGA pe 0 = 5' }] }),
  );
  await expect(place(page)).toHaveText('Step 2 of 3');
  await expect(await command(page, 'print RGA')).toContainText(/15\s+6\s[^]*9\s+12/);
  await page.evaluate(
    (json) => localStorage.setItem('illiac.work.a', json),
    JSON.stringify({ ...VERSION_1, saved: 1 }),
  );
  await open(page, '#work=a');
  await expect(cell(page, 'X', 0, 3)).toHaveValue('4');
  await run(page, 'At a breakpoint');
});

test('a bad link gives a message', async ({ page }) => {
  const whole = { ...VERSION_1, step: 0, edits: [] };
  const cases: [string, string][] = [
    [linkTo(whole).slice(0, -9), 'damaged'],
    ['#source=%E7%9F', 'damaged'],
    [linkTo({ ...whole, main: 'none.asm' }), 'damaged'],
    [linkTo({ ...whole, main: '--help', files: [{ name: '--help', content: '' }] }), 'damaged'],
    [linkTo(JSON.stringify(whole) + ' '.repeat(33 << 20)), 'damaged'],
    [linkTo({ ...whole, version: 2 }), 'newer version'],
    ['#example=nothing', 'nothing'],
    ['#work=gone', 'not in this browser'],
  ];
  await open(page);
  for (const [address, message] of cases) {
    await open(page, address);
    await expect(notices(page)).toContainText(message);
    await press(notices(page), 'Close');
    await expect(editor(page)).toContainText('ADRN');
  }
});

test('text from a link stays text, and the policy forbids the network', async ({ page }) => {
  const markup = '<img src=x onerror=alert(1)>';
  await openSource(page, ` PRINT "${markup}" ; ${markup}\n`);
  await run(page);
  await expect(page.locator('.summary')).toContainText(markup);
  await expect(page.locator('img[src=x]')).toHaveCount(0);
  const refused = page.evaluate(
    () =>
      new Promise((resolve) => {
        document.onsecuritypolicyviolation = (event) => resolve(event.effectiveDirective);
        fetch('data:,').then(
          () => resolve('fetched'),
          () => undefined,
        );
      }),
  );
  expect(await refused).toBe('connect-src');
});

test('the compact mode has no header, and stores nothing', async ({ page }) => {
  await open(page, '?embed#example=sum');
  await expect(page.locator('header')).toHaveCount(0);
  await write(page, ' PRINT "embedded"\n');
  await run(page);
  await expect(button(page, 'Open in the playground')).toBeVisible();
  await page.reload();
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});
