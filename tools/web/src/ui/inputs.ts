// The cards of the tables that are loaded before a run. Each edits a file of the project.
import { t } from '../language';
import { helper } from '../library/client';
import { utf8 } from '../model/bytes';
import { checker } from '../model/checker';
import { addFile, bytesOf, findFile, type ProjectFile } from '../model/project';
import { workspace } from '../model/workspace';
import { acceptDrops, chooseFiles, dialog, field, fill, form, h, iconButton, input } from './dom';
import { button, download, problem, submitButton, type Child } from './dom';
import { loadInto, setLoad } from './files';
import { grid, MAX_SHOWN, picture, type Cells } from './grid';

const MAX_SIDE = 1000;

/** A longer side could not be drawn on a canvas in every browser. */
const MAX_PICTURE_SIDE = 8192;

export const toCsv = (cells: Cells): string => cells.map((row) => row.join(',') + '\n').join('');

async function readCells(name: string, bytes: Uint8Array) {
  const { status, text, messages } = await helper.call('table', name, bytes);
  const cells = text.split('\n').flatMap((line) => (line ? [line.split(',')] : []));
  return { cells: status === 0 ? cells : null, messages };
}

function resized(cells: Cells, rows: number, columns: number): Cells {
  return Array.from({ length: rows }, (_, r) =>
    Array.from({ length: columns }, (_, c) => cells[r]?.[c] ?? '0'),
  );
}

/** A grid, or for a large matrix a picture with its first cells folded away. */
export function matrix(name: string, cells: Cells, table: HTMLElement): Child {
  const [rows, columns] = [cells.length, cells[0]?.length ?? 0];
  if (Math.max(rows, columns) <= MAX_SHOWN) return table;
  const summary = t(
    'The first {0} × {1} values',
    Math.min(rows, MAX_SHOWN),
    Math.min(columns, MAX_SHOWN),
  );
  if (Math.min(rows, columns) <= MAX_SHOWN || Math.max(rows, columns) > MAX_PICTURE_SIDE)
    return [table, h('small', {}, summary)];
  return [
    picture(name, cells.flat().map(Number), columns),
    h('details', {}, h('summary', {}, summary), table),
  ];
}

export class InputCard {
  readonly element = h('section', { class: 'card' });
  private readonly message = h('div');
  private readonly idle = h('p', { class: 'note', hidden: true });
  private cells: Cells = [];
  private shown: ProjectFile['content'] | undefined;
  private edits = Promise.resolve(true);

  constructor(private readonly place: string) {
    acceptDrops(this.element, (files) => loadInto(place, files));
  }

  private get file(): ProjectFile | undefined {
    const { project } = workspace;
    return findFile(project, project.loads.find(({ place }) => place === this.place)?.file ?? '');
  }

  /** Reads the file again if something else has changed it. */
  async refresh(): Promise<void> {
    const { file, place } = this;
    this.idle.textContent = t('The program does not use {0}, so this is not loaded.', place);
    this.idle.hidden = checker.uses(place);
    if (file?.content === this.shown && this.element.firstChild) return;
    this.shown = file?.content;
    const { cells, messages } = await readCells(file?.name ?? '', file ? bytesOf(file) : utf8(''));
    this.cells = cells ?? [];
    fill(this.message, !cells && problem(messages));
    this.draw();
  }

  private draw(): void {
    const { place, cells, file } = this;
    const put = (row: number, column: number, text: string): Promise<boolean> =>
      (this.edits = this.edits.then(() => this.put(row, column, text)));
    const size = `${cells.length} × ${cells[0]?.length ?? 0}`;
    fill(
      this.element,
      h(
        'div',
        { class: 'heading' },
        h('h3', {}, place),
        button(size, () => this.askSize(), {
          class: 'chip',
          title: t('Change the size'),
          'data-key': 'size',
        }),
        h('span', { class: 'quiet grow' }, file?.name),
        iconButton('upload', t('Load {0} from a file', place), () =>
          chooseFiles((files) => loadInto(place, files), false),
        ),
        file &&
          iconButton('download', t('Download {0}', file.name), () =>
            download(file.name, file.content),
          ),
        iconButton('close', t('Stop loading {0}', place), () => setLoad(place, null)),
      ),
      this.idle,
      matrix(place, cells, grid(place, cells, { put })),
      this.message,
    );
  }

  /** A file that came from the user's disk is kept as it was, and a CSV takes its place. */
  private store(cells: Cells): void {
    const { file } = this;
    this.cells = cells;
    this.shown = toCsv(cells);
    if (typeof file?.content === 'string') {
      file.content = this.shown;
      workspace.change();
    } else {
      const name = `${this.place.toLowerCase()}.csv`;
      setLoad(this.place, addFile(workspace.project, { name, content: this.shown }));
    }
  }

  private async put(row: number, column: number, text: string): Promise<boolean> {
    const { cells: block, messages } = await readCells(this.place, utf8(text.trim() ? text : '0'));
    fill(this.message, !block && problem(messages));
    if (!block) return false;
    const rows = Math.max(this.cells.length, row + block.length);
    const columns = Math.max(this.cells[0]?.length ?? 0, column + (block[0]?.length ?? 0));
    const cells = resized(this.cells, rows, columns);
    block.forEach((line, r) => cells[row + r]?.splice(column, line.length, ...line));
    this.store(cells);
    const box = this.element.querySelector('table')?.rows[row]?.cells[column]?.firstChild;
    if (block.flat().length > 1 || !(box instanceof HTMLInputElement)) this.draw();
    else box.value = box.defaultValue = cells[row]?.[column] ?? '';
    return true;
  }

  private askSize(): void {
    const limits = { type: 'number', min: 1, max: MAX_SIDE, required: true };
    const rows = input(String(this.cells.length), limits);
    const columns = input(String(this.cells[0]?.length ?? 1), limits);
    const apply = (): void => {
      shown.close();
      this.store(resized(this.cells, rows.valueAsNumber, columns.valueAsNumber));
      this.draw();
    };
    const boxes = h(
      'div',
      { class: 'columns' },
      field(t('Rows'), rows),
      field(t('Columns'), columns),
    );
    const shown = dialog(
      t('Change the size'),
      form(apply, { class: 'stack' }, boxes, submitButton(t('Apply'))),
    );
  }
}
