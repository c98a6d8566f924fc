// The left half of the main screen: the files, the editor and the problems.
import { t } from '../language';
import type { Diagnostic } from '../library/answers';
import { checker } from '../model/checker';
import { addFile, filesOf, findFile, isProgram, MAX_FILES, safeName } from '../model/project';
import type { ProjectFile } from '../model/project';
import { stepper } from '../model/stepper';
import { workspace } from '../model/workspace';
import { askText, button, chooseFiles, dialog, download, fill, h, iconButton } from './dom';
import type { Child } from './dom';
import type { Editor } from './editor';
import { addFiles, askWhereToLoad } from './files';
import { Job } from './job';
import type { Panel } from './tabs';

function refusalOf(name: string): string | undefined {
  if (name !== safeName(name)) return t('A name cannot begin with “-”, or hold / \\ : or =.');
  return findFile(workspace.project, name) && t('There is already a file of that name.');
}

function newFile(editor: Editor): void {
  askText(t('New file'), t('Name'), 'macros.inc', (name) => {
    if (workspace.project.files.length >= MAX_FILES)
      return t('A program can have at most {0} files.', MAX_FILES);
    if (refusalOf(name)) return refusalOf(name);
    addFile(workspace.project, { name, content: '' });
    workspace.change();
    editor.show(name);
  });
}

function rename(editor: Editor, file: ProjectFile): void {
  askText(t('Rename'), t('Name'), file.name, (name) => {
    const { project } = workspace;
    if (name === file.name) return undefined;
    if (refusalOf(name)) return refusalOf(name);
    for (const user of [...project.loads, ...project.points])
      if (user.file === file.name) user.file = name;
    if (project.main === file.name) project.main = name;
    project.files[project.files.indexOf(file)] = { name, content: file.content };
    workspace.change();
    editor.show(name);
  });
}

function remove(file: ProjectFile): void {
  const { project } = workspace;
  if (!confirm(t('Delete “{0}”? This cannot be undone.', file.name))) return;
  project.files = project.files.filter((other) => other !== file);
  project.loads = project.loads.filter((load) => load.file !== file.name);
  project.points = project.points.filter((point) => point.file !== file.name);
  workspace.change();
}

function runInstead(file: ProjectFile): void {
  workspace.project.main = file.name;
  workspace.change();
}

function showFileMenu(editor: Editor, file: ProjectFile): void {
  const item = (label: string, action: () => unknown): HTMLElement =>
    button(label, () => {
      shown.close();
      action();
    });
  const shown = dialog(
    t('Files'),
    h(
      'div',
      { class: 'stack' },
      item(t('New file'), () => newFile(editor)),
      item(t('Add files…'), () => chooseFiles(addFiles)),
      item(t('Rename {0}', file.name), () => rename(editor, file)),
      !isProgram(file.name) && item(t('Load {0}', file.name), () => askWhereToLoad(file.name)),
      file.name !== workspace.project.main && item(t('Delete {0}', file.name), () => remove(file)),
    ),
  );
}

/** Steps times PEs. A longer run is not checked, as that would take more than about a second. */
const MAX_CHECKED = 10_000_000;

/** What `run --check` says of a run that has ended: a stray index, a word that was never set. */
async function checkRun(job: Job): Promise<Diagnostic[]> {
  const { project } = workspace;
  const { step } = stepper;
  if (step * (checker.machine?.pes ?? 1) > MAX_CHECKED) return [];
  const words = ['run', ...(await checker.words()), '--check', '--max-steps', String(step + 1)];
  const answer = await job.request(words, filesOf(project));
  return answer?.json.diagnostics?.filter(({ severity }) => severity === 'warning') ?? [];
}

/** The assembler's, then what else stops the program from loading, then those of the run. */
function problems(checks: Diagnostic[]): Diagnostic[] {
  const known = new Set(checker.diagnostics.map(({ message }) => message));
  const others = [...stepper.diagnostics, ...checks].filter(
    ({ message }) => !known.has(message) && known.add(message),
  );
  const { fault, file = null, line = null } = stepper.isOpen ? stepper.position : {};
  const faults: Diagnostic[] = fault
    ? [{ severity: 'error', file, line, column: null, message: fault.message }]
    : [];
  return [...checker.diagnostics, ...others, ...faults];
}

function problemItem(editor: Editor, { severity, file, line, column, message }: Diagnostic): Child {
  const kind = { error: t('Error'), warning: t('Warning'), note: t('Note') }[severity];
  const place = file === workspace.project.main ? t('line {0}', line ?? 0) : `${file}:${line}`;
  const parts = [h('strong', { class: severity }, kind, line ? ` · ${place}` : ''), ' ', message];
  const go = (): void => editor.show(file ?? '', line ?? 0, column ?? 1);
  return h('li', {}, line ? button(parts, go) : h('p', {}, parts));
}

/** The list of problems is apart, so that a narrow screen can show it under any tab. */
export function sourcePanel(editor: Editor): Panel & { problems: HTMLElement } {
  const bar = h('div', { class: 'file-bar' });
  const note = h('div', { class: 'file-note' });
  const list = h('ul', { tabindex: 0, 'aria-label': t('Problems') });
  const element = h('div', { class: 'panel source' }, bar, note, editor.view.dom);

  const drawFiles = (): void => {
    const { files, main } = workspace.project;
    const { file } = editor;
    if (!file) return;
    const tab = ({ name }: ProjectFile): HTMLElement =>
      button(name, () => editor.show(name), {
        'aria-pressed': String(name === file.name),
        'data-key': name,
      });
    fill(
      bar,
      h('div', { class: 'files', role: 'group', 'aria-label': t('Files') }, files.map(tab)),
      iconButton('download', t('Download {0}', file.name), () => download(file.name, file.content)),
      iconButton('more', t('Add, rename or delete files'), () => showFileMenu(editor, file)),
    );
    const isText = typeof file.content === 'string';
    element.classList.toggle('binary', !isText);
    fill(
      note,
      !isText && t('This file is kept as it came. Once loaded, it appears in the Data tab.'),
      isText &&
        isProgram(file.name) &&
        file.name !== main && [
          t('{0} is the file that runs.', main),
          button(t('Run this one instead'), () => runInstead(file)),
        ],
    );
  };

  let listed = '';
  let run: { checks?: Diagnostic[] } = {};
  const drawProblems = (): void => {
    const found = problems(run.checks ?? []);
    list.hidden = found.length === 0;
    if (JSON.stringify(found) === listed) return;
    listed = JSON.stringify(found);
    fill(
      list,
      found.map((item) => problemItem(editor, item)),
    );
  };

  const job = new Job('check');
  const checkOnce = async (): Promise<void> => {
    const checked = run;
    if (checked.checks || !stepper.isOpen || !stepper.isOver) return;
    checked.checks = [];
    checked.checks = await checkRun(job);
    drawProblems();
  };

  stepper.reopened.on(() => (run = {}));
  stepper.moved.on(() => void checkOnce());
  editor.switched.on(drawFiles);
  workspace.changed.on(drawFiles);
  checker.checked.on(drawProblems);
  stepper.moved.on(drawProblems);
  drawFiles();
  drawProblems();
  return { element, problems: h('div', { class: 'problems', 'aria-live': 'polite' }, list) };
}
