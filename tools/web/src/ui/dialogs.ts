// The dialogs of the main screen: Open, Machine, Share and Help.
import { exampleSummaries } from '../chinese';
import { language, t, type Phrase } from '../language';
import type { Machine } from '../library/answers';
import { helper } from '../library/client';
import { catalogue } from '../model/catalogue';
import { checker } from '../model/checker';
import { MAX_LINK, pack } from '../model/links';
import { newProject, type Settings } from '../model/project';
import { router } from '../model/router';
import { stepper } from '../model/stepper';
import { deleteWork, listWork, type Work } from '../model/storage';
import { workspace } from '../model/workspace';
import { button, chooseFiles, dialog, field, fill, form, h, iconButton, input } from './dom';
import { problem, select, submitButton, table } from './dom';
import { openFiles, openProject } from './files';
import { icon } from './icons';
import { networkFields } from './networks';
import { startTour } from './tour';

/** In the order in which to read them. */
const FIRST_EXAMPLES = ['matrix_add', 'sum', 'odd_even_sort', 'life', 'matrix_add_any', 'edges'];

export function entry(title: string, detail: string, onclick: () => unknown): HTMLElement {
  return button([h('strong', {}, title), h('span', {}, detail)], onclick, { class: 'entry' });
}

export async function showOpen(): Promise<void> {
  const closing = (action: () => unknown) => (): void => {
    shown.close();
    action();
  };
  const workEntry = ({ id, project, saved }: Work): HTMLElement => {
    const remove = (): void => {
      if (!confirm(t('Delete “{0}”? This cannot be undone.', project.title))) return;
      deleteWork(id);
      row.remove();
      if (id === workspace.id) workspace.openDraft(project, '');
    };
    const when = new Date(saved).toLocaleString(document.documentElement.lang);
    const open = entry(
      project.title,
      when,
      closing(() => router.go(`work=${id}`)),
    );
    const row = h(
      'div',
      { class: 'row' },
      open,
      iconButton('trash', t('Delete {0}', project.title), remove),
    );
    return row;
  };
  workspace.flush();
  const work = listWork();
  const { examples } = await catalogue();
  const first = FIRST_EXAMPLES.flatMap((name) => examples.filter((item) => item.name === name));
  const others = examples.filter((item) => !first.includes(item));
  const exampleEntry = ({ name, summary }: (typeof examples)[number]): HTMLElement =>
    entry(
      name,
      (language() === 'zh' && exampleSummaries[name]) || summary,
      closing(() => router.go(`example=${name}`)),
    );
  const blank = (): unknown => openProject(newProject('program.asm', '', t('New program')));
  const shown = dialog(
    t('Open'),
    h(
      'div',
      { class: 'row' },
      button([icon('add'), t('New program')], closing(blank)),
      button(
        [icon('upload'), t('Open files…')],
        closing(() => chooseFiles(openFiles)),
      ),
    ),
    work.length > 0 && [
      h('h3', {}, t('My work')),
      h('div', { class: 'entries' }, work.map(workEntry)),
    ],
    h('h3', {}, t('Examples to begin with')),
    h('div', { class: 'entries' }, first.map(exampleEntry)),
    h('h3', {}, t('More examples')),
    h('div', { class: 'entries' }, others.map(exampleEntry)),
  );
  shown.classList.add('wide');
}

export async function showMachine(): Promise<void> {
  const { project } = workspace;
  const { settings } = project;
  const { machines = [] } = (await helper.request<{ machines: Machine[] }>(['machine'])).json;
  const { machine } = checker;
  const describe = ({ name, pes, network }: Machine): string =>
    t('{0}: {1} PEs, {2}', name, pes, network);
  const presets = machines.map((preset): [string, string] => [preset.name, describe(preset)]);
  const own = project.files.map(({ name }) => name).filter((name) => /\.json$/i.test(name));
  const placeholder = t('default');
  const number = { placeholder, inputmode: 'numeric' };
  const boxes: Record<keyof Settings, HTMLInputElement | HTMLSelectElement> = {
    machine: select([['', t('As the program says')], ...presets, ...own], settings.machine),
    pes: input(settings.pes, number),
    net: input(settings.net, { placeholder }),
    width: input(settings.width, number),
    memory: input(settings.memory, number),
    banks: input(settings.banks, number),
    cost: input(settings.cost, { placeholder }),
    define: input(settings.define),
  };
  const apply = (): void => {
    for (const [key, box] of Object.entries(boxes))
      settings[key as keyof Settings] = box.value.trim();
    shown.close();
    workspace.change();
  };
  const shown = dialog(
    t('Machine'),
    machine && h('p', { class: 'quiet' }, t('Now {0}', describe(machine))),
    form(
      apply,
      { class: 'stack' },
      field(t('Preset'), boxes.machine),
      h(
        'div',
        { class: 'columns' },
        field(t('PEs'), boxes.pes),
        field(t('PEs across the grid'), boxes.width),
        networkFields(boxes.net as HTMLInputElement, undefined, placeholder),
        field(t('Words in each PE'), boxes.memory),
        field(t('Banks of shared memory'), boxes.banks),
        field(t('Clocks'), boxes.cost, t('Such as {0}', 'add=2,mul=4')),
        field(t('Constants'), boxes.define, t('Such as {0}', 'STEPS=10 K=3')),
      ),
      submitButton(t('Apply')),
    ),
  );
}

/** A link to this page that opens the project at its present step. */
export async function shareLink(query = ''): Promise<string> {
  const page = location.href.replace(/[?#].*/s, '');
  return `${page}${query}#share=${await pack(workspace.project, stepper.moment)}`;
}

function copyable(label: string, text: string): HTMLElement {
  const box = input(text, { readonly: true, onfocus: () => box.select() });
  const copy = button(t('Copy'), async () => {
    box.select();
    await navigator.clipboard.writeText(text);
    fill(copy, icon('check'), t('Copied'));
  });
  return h('div', { class: 'row end' }, field(label, box), copy);
}

export async function showShare(): Promise<void> {
  const link = await shareLink();
  const embedded = link.replace('#', '?embed#').replaceAll('&', '&amp;');
  const frame = `<iframe src="${embedded}" title="illiac" width="100%" height="560"></iframe>`;
  const note = (phrase: Phrase): HTMLElement => h('p', { class: 'quiet' }, t(phrase));
  const parts = [
    note('The link holds the program, its data, the settings and the step. Nothing is uploaded.'),
    copyable(t('Link'), link),
    copyable(t('To embed in a course page'), frame),
    workspace.project.lab?.name === '' &&
      note('The link holds the whole lab, including its reference solution.'),
    location.protocol === 'file:' &&
      note(
        'This page was opened from a disk. On another computer, put the part from “#” onwards after the address of its own copy.',
      ),
  ];
  const tooLong = problem(
    t('The data is too large for a link. Download the files and send those.'),
  );
  dialog(t('Share'), h('div', { class: 'stack' }, link.length > MAX_LINK ? tooLong : parts));
}

export function showHelp(): void {
  const keys: [string, Phrase][] = [
    ['Ctrl+Enter', 'Run or stop'],
    ['F8', 'Step'],
    ['F7', 'Back'],
    ['Shift+F8', 'Step over a macro or call'],
    ['Shift+F7', 'Back to a breakpoint'],
    ['F9', 'Set or clear a breakpoint'],
    ['Ctrl+Space', 'Complete a word'],
    ['Ctrl+I', 'Explain the word at the cursor'],
    ['F12, Ctrl+click', 'Go to a definition'],
    ['Ctrl+F', 'Find and replace'],
    ['Esc, Tab', 'Leave the editor'],
  ];
  const tour = (): void => {
    shown.close();
    startTour();
  };
  const licences = document.getElementById('licences')?.textContent ?? '';
  const shown = dialog(
    t('Help'),
    h(
      'div',
      { class: 'stack' },
      h(
        'p',
        {},
        t(
          'illiac is an ILLIAC IV-style SIMD array and a laboratory for interconnection networks. It runs entirely in your browser, and keeps your work there.',
        ),
      ),
      button(t('Take the tour'), tour, { class: 'primary' }),
      table(
        [t('Key'), t('Action')],
        keys.map(([key, action]) => [h('kbd', {}, key), t(action)]),
      ),
      h('details', {}, h('summary', {}, t('Licences')), h('pre', { tabindex: 0 }, licences)),
    ),
  );
}
