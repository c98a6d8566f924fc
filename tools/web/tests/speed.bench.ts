// The benchmark: `npm run bench`. It prints figures and judges none of them.
import type { Page } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { PAGE, ROOT } from './browser';
import { expect, open, openSource, press, setMachine, test } from './page';

const SAMPLES = 9;

const LOOP = ` LIT(0) 1, 2499, 0
OUTER: LIT(1) 1, 999, 0
INNER: ADRN =1
 MLRN =1
 SBRN =0
 TXLTM(1) INNER
 TXLTM(0) OUTER
`;

const rows = ['| Measure | Typical | Worst |', '|---|--:|--:|'];
test.afterAll(() => console.log(rows.join('\n')));

async function report(title: string, measure: (sample: number) => Promise<number> | number) {
  const times: number[] = [];
  for (let sample = 0; sample < SAMPLES; sample++) times.push(await measure(sample));
  const [median, worst] = [SAMPLES >> 1, -1].map((i) =>
    times
      .sort((a, b) => a - b)
      .at(i)
      ?.toFixed(0),
  );
  rows.push(`| ${title} | ${median} ms | ${worst} ms |`);
}

/** In the page: the time at which an element with that text is next there. */
function arrival([selector, text]: string[]): Promise<number> {
  return new Promise((resolve) => {
    const look = (): void => {
      if (document.querySelector(selector ?? '')?.textContent?.includes(text ?? ''))
        resolve(performance.now());
    };
    new MutationObserver(look).observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
    });
    look();
  });
}

test('from opening the page to the first result', async ({ browser }) => {
  await report('From opening the page to the first result', async () => {
    const page = await browser.newPage();
    await page.addInitScript(() => {
      const observer = new MutationObserver(() => {
        const run = document.querySelector<HTMLElement>('button.run');
        if (run) observer.disconnect();
        run?.click();
      });
      observer.observe(document, { subtree: true, childList: true });
    });
    await page.goto(PAGE, { waitUntil: 'commit' });
    const time = await page.evaluate(arrival, ['.result .grid', '1.5']);
    await page.close();
    return time;
  });
});

test('from a key to its diagnostic', async ({ page }) => {
  const lines = Array.from({ length: 499 }, (_, i) => `L${i}: ADRN X ; line ${i}\n`);
  await openSource(page, `${lines.join('')}X: BLK 1\n LDA N`);
  await page.locator('.cm-content').press('ControlOrMeta+End');
  await page.evaluate(() => addEventListener('keydown', () => performance.mark('key'), true));
  await report('From a key to its diagnostic, in 500 lines', async (sample) => {
    const shown = page.evaluate(arrival, ['.cm-lintRange-error', `N${'Q'.repeat(sample + 1)}`]);
    await page.keyboard.press('Q');
    return (
      (await shown) -
      (await page.evaluate(() => performance.getEntriesByName('key').at(-1)?.startTime ?? 0))
    );
  });
});

async function countFrames(page: Page, title: string): Promise<void> {
  await page.getByLabel('Steps a second').selectOption('2');
  await press(page, 'Animate');
  await expect(page.locator('.banner code')).toBeVisible();
  const gaps = await page.evaluate(async () => {
    const context = document.querySelector<HTMLCanvasElement>('.drawing canvas')?.getContext('2d');
    const times: number[] = [];
    const put = context?.putImageData.bind(context);
    if (context && put)
      context.putImageData = (image: ImageData) => {
        put(image, 0, 0);
        times.push(performance.now());
      };
    await new Promise((resolve) => setTimeout(resolve, 5000));
    return times.slice(1).map((time, i) => time - (times[i] ?? 0));
  });
  const [rate, gap] = [(gaps.length / 5).toFixed(1), Math.max(...gaps).toFixed(0)];
  rows.push(`| ${title} | ${rate} frames a second | a gap of ${gap} ms |`);
  await press(page, 'Stop');
}

test('frames of an animation', async ({ page }) => {
  await open(page, '#example=sum');
  await countFrames(page, 'Animation, 64 PEs');
  await setMachine(page, { PEs: '1024', 'Network and size': 'omega' });
  await countFrames(page, 'Animation, 1,024 PEs on omega');
});

test('ten million steps, against the native command', async ({ page }) => {
  await report('10⁷ steps at 64 PEs, in the stepper', async (sample) => {
    await openSource(page, `; ${sample}\n${LOOP}`);
    await expect(page.locator('.state')).toHaveText('Ready');
    const start = await page.evaluate(() => {
      document.querySelector<HTMLElement>('button.run')?.click();
      return performance.now();
    });
    return (await page.evaluate(arrival, ['.state', 'Finished'])) - start;
  });
  await report('The same with `illiac run`', () => {
    const start = performance.now();
    execFileSync(`${ROOT}/build/illiac`, ['run', '-'], { input: LOOP });
    return performance.now() - start;
  });
});
