// A matrix as a table of cells, which may be edited as in a spreadsheet; or as a grey picture.
import { t } from '../language';
import { h, input } from './dom';

export type Cells = string[][];

/** Rows and columns beyond these are not shown. */
export const MAX_SHOWN = 16;

/** In characters. A wider grid gets a line of the page to itself. */
const WIDE = 48;

export interface Editing {
  /** Puts what was typed or pasted at that cell. False if it was refused. */
  put(row: number, column: number, text: string): Promise<boolean>;
}

const MOVES: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  Enter: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export function shorten(text: string): string {
  const value = Number(text);
  if (text.length <= 7 || !Number.isFinite(value) || Number.isSafeInteger(value)) return text;
  const plain = Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7;
  return plain ? String(Number(value.toPrecision(5))) : value.toExponential(2);
}

function editableCell(name: string, text: string, row: number, column: number, editing: Editing) {
  const put = async (entered: string): Promise<void> => {
    box.setAttribute('aria-invalid', String(!(await editing.put(row, column, entered))));
  };
  const onkeydown = (event: KeyboardEvent): void => {
    const [down, across] = MOVES[event.key] ?? [];
    if (down === undefined || across === undefined || event.shiftKey) return;
    const inside = across < 0 ? box.selectionStart !== 0 : box.selectionEnd !== box.value.length;
    if (across !== 0 && inside) return;
    event.preventDefault();
    if (event.key === 'Enter') box.dispatchEvent(new Event('change'));
    box.closest('table')?.rows[row + down]?.cells[column + across]?.querySelector('input')?.focus();
  };
  const onpaste = (event: ClipboardEvent): void => {
    const pasted = event.clipboardData?.getData('text/plain') ?? '';
    if (!/[\s,;]/.test(pasted)) return;
    event.preventDefault();
    void put(pasted);
  };
  const onfocus = (): void => {
    for (const other of box.closest('table')?.querySelectorAll('input') ?? []) other.tabIndex = -1;
    box.tabIndex = 0;
    box.select();
  };
  const box: HTMLInputElement = input(text, {
    'aria-label': t('{0}, row {1}, column {2}', name, row, column),
    'data-key': `${name} ${row} ${column}`,
    tabindex: row + column === 0 ? 0 : -1,
    onchange: () => box.value !== box.defaultValue && put(box.value),
    onkeydown,
    onpaste,
    onfocus,
  });
  return h('td', {}, box);
}

export function grid(name: string, cells: Cells, editing?: Editing): HTMLElement {
  const shown = cells.slice(0, MAX_SHOWN).map((row) => row.slice(0, MAX_SHOWN));
  const rows = shown.map((row, r) =>
    h(
      'tr',
      {},
      row.map((text, c) =>
        editing ? editableCell(name, text, r, c, editing) : h('td', { title: text }, shorten(text)),
      ),
    ),
  );
  const whole = h('table', { 'aria-label': name }, h('tbody', {}, rows));
  const longest = Math.max(...shown.flat().map((text) => shorten(text).length));
  whole.style.setProperty('--cell', `${Math.max(longest, 3)}ch`);
  const isWide = (shown[0]?.length ?? 0) * (Math.max(longest, 3) + 1) > WIDE;
  return h(
    'div',
    { class: isWide ? 'grid wide' : 'grid', tabindex: editing ? undefined : 0 },
    whole,
  );
}

/** The least value is black, and the greatest white. */
export function picture(name: string, values: number[], columns: number): HTMLElement {
  const rows = Math.ceil(values.length / columns);
  const finite = values.filter(Number.isFinite);
  const low = finite.reduce((a, b) => Math.min(a, b), Infinity);
  const high = finite.reduce((a, b) => Math.max(a, b), -Infinity);
  const image = new ImageData(columns, rows);
  values.forEach((value, i) => {
    image.data.fill((255 * (value - low)) / (high - low), 4 * i, 4 * i + 3);
    image.data[4 * i + 3] = 255;
  });
  const label = t(
    '{0} as a picture, from {1} (black) to {2} (white)',
    name,
    shorten(`${low}`),
    shorten(`${high}`),
  );
  const canvas = h('canvas', { width: columns, height: rows, role: 'img', 'aria-label': label });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return h('div', { class: 'picture' }, canvas, h('small', {}, label));
}
