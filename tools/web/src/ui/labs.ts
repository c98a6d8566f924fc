// The list of labs, and the Lab tab with its sheet and its marks.
import { language, t, type Phrase } from '../language';
import { catalogue } from '../model/catalogue';
import { filesOf, findFile, labPath, type Lab } from '../model/project';
import { router } from '../model/router';
import { listWork } from '../model/storage';
import { helper } from '../library/client';
import { workspace } from '../model/workspace';
import { entry } from './dialogs';
import { button, chooseFiles, download, fill, h, preformatted, problem, type Child } from './dom';
import { openLab } from './files';
import { icon } from './icons';
import { Job } from './job';
import { markdown } from './markdown';
import type { Panel } from './tabs';

interface Outcome {
  trial: number;
  verdict: string;
  message: string;
  clocks?: number | null;
}

interface Marks {
  lab: { points: number };
  results: (Outcome & {
    points: number;
    passed: number;
    trials: number;
    details: string;
    outcomes?: Outcome[];
  })[];
}

const VERDICTS: Record<string, Phrase> = {
  pass: 'Passed',
  'over-budget': 'Over budget',
  wrong: 'Wrong answer',
  limit: 'Too many steps',
  fault: 'Fault',
  error: 'Error',
};

function verdictOf({ verdict }: Outcome): HTMLElement {
  const phrase = VERDICTS[verdict];
  return h(
    'strong',
    { class: verdict === 'pass' ? 'enabled' : 'error' },
    phrase ? t(phrase) : verdict,
  );
}

/** The sheet in the interface's language, if there is one. */
function sheetOf(files: Lab['files']): string {
  const sheets = files.filter(({ name }) => /\.md$/i.test(name));
  const isChinese = ({ name }: { name: string }): boolean => /\.zh\.md$/i.test(name);
  const sheet = sheets.find((file) => isChinese(file) === (language() === 'zh')) ?? sheets[0];
  return typeof sheet?.content === 'string' ? sheet.content : '';
}

export function useTrial(trial: number): void {
  const { lab } = workspace.project;
  if (lab) lab.trial = trial;
  workspace.change();
}

function report({ lab, results }: Marks, replay: (trial: number) => void): Child {
  const [result] = results;
  if (!result) return null;
  const outcomes = result.outcomes ?? [];
  const item = (outcome: Outcome): HTMLElement =>
    h(
      'li',
      {},
      h(
        'div',
        { class: 'row' },
        h('span', {}, t('Trial {0}', outcome.trial)),
        verdictOf(outcome),
        h(
          'span',
          { class: 'quiet grow' },
          typeof outcome.clocks === 'number' && t('{0} clocks', outcome.clocks),
        ),
        button(t('Step through it'), () => replay(outcome.trial), { class: 'chip' }),
      ),
      outcome.verdict !== 'pass' && h('p', {}, outcome.message.replace(/^trial \d+: /, '')),
    );
  return h(
    'section',
    { class: 'card marks' },
    h(
      'p',
      { class: 'score' },
      verdictOf(result),
      ' ',
      t('{0} of {1} points', result.points, lab.points),
    ),
    outcomes.length > 0
      ? h('ul', {}, outcomes.map(item))
      : [h('p', {}, result.message), preformatted(result.details)],
  );
}

/** `onReplay` brings the stepper into sight. */
export function labPanel(onReplay: () => void): Panel {
  const job = new Job('grade');
  const marks = h('div', { role: 'status' });
  const sheet = h('div', { class: 'stack' });
  const replay = (trial: number): void => {
    useTrial(trial);
    onReplay();
  };
  const check = async (): Promise<void> => {
    const { project } = workspace;
    if (!project.lab) return;
    fill(marks);
    const answer = await job.request<Marks>(
      ['grade', labPath(project.lab), project.main],
      filesOf(project),
    );
    if (!answer || project !== workspace.project) return;
    marks.classList.remove('stale');
    fill(
      marks,
      answer.json.results ? report(answer.json as Marks, replay) : problem(answer.messages),
    );
    body.scrollTop = 0;
  };
  const handIn = (): void => {
    const { project } = workspace;
    download(project.main, findFile(project, project.main)?.content ?? '');
  };
  const body = h('div', { class: 'stack padded', tabindex: 0 }, job.element, marks, sheet);
  const actions = h(
    'div',
    { class: 'row actions' },
    button([icon('check'), t('Check')], check, { class: 'primary' }),
    button([icon('download'), t('Download my answer')], handIn),
  );
  const open = (): void => {
    fill(marks);
    const { lab, main } = workspace.project;
    const note = t(
      'Write your answer in {0}. You need none of the sheet’s commands here: use Run, Step and Check.',
      main,
    );
    fill(sheet, h('p', { class: 'note' }, note), markdown(sheetOf(lab?.files ?? [])));
  };
  workspace.opened.on(open);
  workspace.changed.on(() => marks.classList.add('stale'));
  open();
  return { element: h('div', { class: 'panel lab' }, actions, body) };
}

/** The heading and the first paragraph of a built-in lab's sheet. */
async function introduce(name: string): Promise<[string, string]> {
  const { sources = {} } = (
    await helper.request<{ sources: Record<string, string> }>(['examples', name, '-o', '-'])
  ).json;
  const files = Object.entries(sources).map(([name, content]) => ({ name, content }));
  const sheet = markdown(sheetOf(files));
  return [
    sheet.querySelector('h2')?.textContent ?? name,
    sheet.querySelector('p')?.textContent ?? '',
  ];
}

export function labsScreen(): Panel {
  const list = h('div', { class: 'entries large' });
  const refresh = async (): Promise<void> => {
    const work = listWork();
    const card = async ({ name }: { name: string }): Promise<HTMLElement> => {
      const element = entry(...(await introduce(name)), () => router.go(`lab=${name}`));
      if (work.some(({ project }) => project.lab?.name === name))
        element.append(h('em', {}, t('Started')));
      return element;
    };
    const own = work
      .filter(({ project }) => project.lab?.name === '')
      .map(({ id, project }) => entry(project.title, t('Started'), () => router.go(`work=${id}`)));
    fill(list, own, await Promise.all((await catalogue()).labs.map(card)));
  };
  const element = h(
    'div',
    { class: 'screen page' },
    h(
      'div',
      { class: 'row' },
      h('h2', { class: 'grow' }, t('Labs')),
      button(t('Practise with a quiz'), () => router.go('quiz')),
    ),
    h(
      'p',
      { class: 'quiet' },
      t('Each lab has a sheet and a starter. Check marks your answer as your teacher would.'),
    ),
    list,
    h('h3', {}, t('Your teacher’s lab, or your own')),
    h(
      'p',
      { class: 'quiet' },
      t('Choose the lab file, such as lab.json, with all the files beside it.'),
    ),
    h(
      'div',
      {},
      button([icon('upload'), t('Open a lab…')], () => chooseFiles(openLab)),
    ),
  );
  return { element, refresh: () => void refresh() };
}
