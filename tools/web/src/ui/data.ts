// The Data tab: the tables that go in, and what the program has made of them.
import { grouped, t } from '../language';
import { errorsOf, type DataSymbol, type Stats } from '../library/answers';
import { checker } from '../model/checker';
import { addFile } from '../model/project';
import { coalesce, notices } from '../model/signal';
import { stepper } from '../model/stepper';
import { workspace } from '../model/workspace';
import { acceptDrops, button, chooseFiles, dialog, download, fill, h, iconButton } from './dom';
import { isShown, preformatted, type Child } from './dom';
import { loadInto, setLoad } from './files';
import { grid, type Cells } from './grid';
import { InputCard, matrix, toCsv } from './inputs';
import { showWord } from './inspector';
import type { Panel } from './tabs';

/** Of the names that get a card, and of the words of one that is shown. */
const MAX_CARDS = 24;
const MAX_WORDS = 1 << 19;

/** Milliseconds between one look at a moving run and the next. */
const PAUSE = 250;

interface Values {
  name: string;
  /** Null if there are too many. */
  cells: Cells | null;
  /** What the debugger calls a cell. */
  placeOf?: (row: number, column: number) => string;
}

async function readValues({ name, space, size, shape }: DataSymbol): Promise<Values> {
  const { pes = 1, width = 1 } = checker.machine ?? {};
  if (size * (space === 'rows' ? pes : 1) > MAX_WORDS) return { name, cells: null };
  const { dumps = {}, shapes } = (await stepper.ask(`print ${name}`)).json;
  const values = (Object.values(dumps)[0] ?? []).map(String);
  const isSquare = Number.isInteger(Math.sqrt(values.length));
  const natural = space !== 'rows' ? (isSquare ? Math.sqrt(size) : width) : size > 1 ? pes : width;
  const columns = shapes?.[name]?.[1] ?? shape?.[1] ?? natural;
  const rows = Math.ceil(values.length / columns);
  const cells = Array.from({ length: rows }, (_, r) =>
    values.slice(r * columns, (r + 1) * columns),
  );
  const placeOf = (row: number, column: number): string => {
    const index = row * columns + column;
    if (shape) return `${name}[${row},${column}]`;
    const [offset, pe] = [Math.floor(index / pes), index % pes];
    return space === 'rows' ? `${name}+${offset} pe ${pe}` : `${name}+${index}`;
  };
  return { name, cells, placeOf };
}

/** The cell under a click on a grid or on its picture. */
function cellAt({ target, offsetX, offsetY }: MouseEvent): [number, number] | null {
  if (target instanceof HTMLTableCellElement)
    return [(target.parentElement as HTMLTableRowElement).rowIndex, target.cellIndex];
  if (!(target instanceof HTMLCanvasElement)) return null;
  const { width, height, clientWidth, clientHeight } = target;
  const scale = Math.min(clientWidth / width, clientHeight / height);
  return [
    Math.floor((offsetY - clientHeight / 2) / scale + height / 2),
    Math.floor((offsetX - clientWidth / 2) / scale + width / 2),
  ];
}

function trace(event: MouseEvent, { cells, placeOf }: Values): void {
  const [row, column] = cellAt(event) ?? [-1, -1];
  const text = cells?.[row]?.[column];
  if (text && placeOf && !getSelection()?.toString()) void showWord(placeOf(row, column), text);
}

function offerDownload(name: string): void {
  const save = (suffix: string) => async (): Promise<void> => {
    shown.close();
    const answer = await stepper.ask(`save ${name}=${name}.${suffix}`);
    for (const file of answer.files) download(file.name, file.bytes);
    if (answer.messages) notices.emit(errorsOf(answer) || answer.messages);
  };
  const shown = dialog(
    t('Download {0}', name),
    h(
      'div',
      { class: 'row' },
      button(t('Table (CSV)'), save('csv')),
      button(t('Picture (PNG)'), save('png')),
      button('NumPy (.npy)', save('npy')),
    ),
  );
}

function valueCard(values: Values, isResult: boolean): HTMLElement {
  const { name, cells } = values;
  const edit = (): void => {
    const content = toCsv(cells ?? []);
    setLoad(name, addFile(workspace.project, { name: `${name.toLowerCase()}.csv`, content }));
  };
  const canLoad = !isResult && !workspace.project.lab?.trial;
  const card = h(
    'section',
    { class: isResult ? 'card result' : 'card' },
    h(
      'div',
      { class: 'heading' },
      h('h3', {}, name),
      h('span', { class: 'quiet grow' }, cells && `${cells.length} × ${cells[0]?.length ?? 0}`),
      isResult && cells && h('small', {}, t('Click a value to ask why')),
      canLoad && [
        cells && iconButton('edit', t('Type new values for {0}', name), edit),
        iconButton('upload', t('Load {0} from a file', name), () =>
          chooseFiles((files) => loadInto(name, files), false),
        ),
      ],
      iconButton('download', t('Download {0}', name), () => offerDownload(name)),
    ),
    cells
      ? matrix(name, cells, grid(name, cells))
      : h('p', {}, t('Too large to show. Download it.')),
  );
  if (isResult) card.onclick = (event) => trace(event, values);
  if (canLoad) acceptDrops(card, (files) => loadInto(name, files));
  return card;
}

export function costTiles(stats: Stats): HTMLElement {
  const tiles: [string, string][] = [
    [t('clocks'), grouped(stats.clocks)],
    [t('instructions'), grouped(stats.steps)],
    [t('route steps'), grouped(stats.route_steps)],
    [t('utilization'), `${Math.round(100 * stats.utilization)}%`],
  ];
  const items = tiles.map(([label, value]) => h('div', {}, h('dt', {}, label), h('dd', {}, value)));
  return h('dl', { class: 'tiles' }, items);
}

async function summary(): Promise<Child> {
  const { stats } = (await stepper.ask('stats')).json;
  const { output = '' } = (await stepper.ask('output')).json;
  const heading = (text: string): HTMLElement => h('div', { class: 'heading' }, h('h3', {}, text));
  return h(
    'section',
    { class: 'card result summary' },
    output && [heading(t('Output')), preformatted(output.slice(-20_000))],
    stats && [heading(stepper.isOver ? t('What it cost') : t('The cost so far')), costTiles(stats)],
  );
}

/** `reveal` scrolls to the results once they are there. */
export function dataPanel(): Panel & { reveal: () => void } {
  const loaded = h('div', { class: 'contents' });
  const given = h('div', { class: 'contents' });
  const results = h('div', { class: 'contents', role: 'group', 'aria-label': t('Results') });
  const element = h('div', { class: 'panel data', tabindex: 0 }, loaded, given, results);
  const cards = new Map<string, InputCard>();
  let wantsReveal = false;

  const showInputs = (): void => {
    const { loads, lab } = workspace.project;
    const places = lab?.trial ? [] : loads.map(({ place }) => place);
    if (places.join() !== [...cards.keys()].join()) {
      cards.clear();
      for (const place of places) cards.set(place, new InputCard(place));
      fill(
        loaded,
        [...cards.values()].map((card) => card.element),
      );
    }
    for (const card of cards.values()) void card.refresh();
  };

  const showValues = coalesce(async () => {
    if (!isShown(element)) return;
    const isOpen = await stepper.ready();
    const { symbols = [] } = isOpen ? (await stepper.ask('info symbols')).json : {};
    const isLoaded = (name: string): boolean =>
      [...cards.keys()].some((place) => place.toUpperCase() === name.toUpperCase());
    const wanted = symbols
      .filter(({ name, space, written }) => space !== 'code' && (written || !isLoaded(name)))
      .slice(0, MAX_CARDS);
    const values = await Promise.all(wanted.map(readValues));
    const hasRun = isOpen && (stepper.step > 0 || stepper.isOver);
    const cost = hasRun && (await summary());
    const cardsOf = (written: boolean): Child =>
      values.map((item, i) => Boolean(wanted[i]?.written) === written && valueCard(item, written));
    const hint = isOpen
      ? t('Press Run to see the result.')
      : t('Correct the errors to run the program.');
    fill(given, cardsOf(false));
    fill(results, hasRun ? [cardsOf(true), cost] : h('p', { class: 'hint' }, hint));
    if (wantsReveal && !stepper.isBusy)
      for (const card of [results.lastElementChild, results.firstElementChild])
        card?.scrollIntoView({ block: 'nearest' });
    wantsReveal &&= stepper.isBusy;
    if (stepper.isBusy) await new Promise((resolve) => setTimeout(resolve, PAUSE));
  });

  workspace.opened.on(() => {
    cards.clear();
    for (const part of [loaded, given, results]) fill(part);
    showInputs();
  });
  checker.checked.on(showInputs);
  workspace.changed.on(showInputs);
  stepper.moved.on(showValues);
  const refresh = (): void => {
    showInputs();
    showValues();
  };
  const reveal = (): void => {
    wantsReveal = true;
    showValues();
  };
  return { element, refresh, reveal };
}
