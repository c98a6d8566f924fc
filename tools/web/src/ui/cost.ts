// The Cost tab: clocks by line, and charts of speed-up over machines of several sizes.
import { grouped, t } from '../language';
import { checker } from '../model/checker';
import { filesOf, isProgram } from '../model/project';
import { coalesce } from '../model/signal';
import { stepper } from '../model/stepper';
import { workspace } from '../model/workspace';
import { costTiles } from './data';
import { button, field, fill, form, h, input, isShown, preformatted, problem } from './dom';
import { options, submitButton, table, type Child, type Choice } from './dom';
import type { Editor, LineClocks } from './editor';
import { figure } from './figure';
import { Job } from './job';
import type { Panel } from './tabs';

const MAX_LINES = 8;
const NETWORKS = 'net';

function costliest(editor: Editor, profile: LineClocks[]): Child {
  const total = profile.reduce((sum, { clocks }) => sum + clocks, 0) || 1;
  const row = ({ file, line, clocks }: LineClocks): Child[] => {
    const content = workspace.project.files.find(({ name }) => name === file)?.content;
    const text = typeof content === 'string' ? (content.split('\n')[line - 1] ?? '') : file;
    return [
      button(String(line), () => editor.show(file, line), { class: 'chip' }),
      h('code', {}, text.replace(/;.*/, '').replace(/\s+/g, ' ')),
      grouped(clocks),
      [
        h('meter', { value: clocks / total, 'aria-hidden': 'true' }),
        ` ${Math.round((100 * clocks) / total)}%`,
      ],
    ];
  };
  const lines = profile.toSorted((a, b) => b.clocks - a.clocks).slice(0, MAX_LINES);
  return table([t('Line'), t('Instruction'), t('Clocks'), t('Share of the time')], lines.map(row));
}

function speedUp(): HTMLElement {
  const job = new Job('sweep');
  const result = h('div', { class: 'stack' });
  const [variable, baseline] = [h('select'), h('select')];
  const values = input('1,2,4,8,16,32,64', { required: true });
  variable.onchange = () => {
    const usual: Record<string, string> = {
      pes: values.defaultValue,
      [NETWORKS]: 'ring,illiac,hypercube,omega',
    };
    values.value = usual[variable.value] ?? '';
  };
  const offer = (): void => {
    const { files, main } = workspace.project;
    const constants = checker.symbols.filter(
      ({ kind, file }) => kind === 'constant' && file === main,
    );
    const programs = files
      .map(({ name }) => name)
      .filter((name) => isProgram(name) && name !== main);
    const variables: Choice[] = [
      ['pes', t('PEs')],
      [NETWORKS, t('Network')],
      ...constants.map(({ name }) => name),
    ];
    const baselines: Choice[] = [
      ['', t('The first run')],
      ...[main, ...programs].map((name): Choice => [name, t('{0} on one PE', name)]),
    ];
    const compared = baseline.firstChild ? baseline.value : programs[0];
    // Another program solves one problem, which more PEs might make larger.
    if (!baseline.firstChild && compared) values.value = String(checker.machine?.pes ?? 64);
    fill(variable, options(variables, variable.value));
    fill(baseline, options(baselines, compared));
  };
  const measure = async (): Promise<void> => {
    const { project } = workspace;
    const list = values.value.trim().split(/[\s,，]+/);
    const program = await checker.words({ [variable.value]: '' });
    const sweep =
      variable.value === NETWORKS
        ? ['--net', list.join('/')]
        : ['--sweep', `${variable.value}=${list.join()}`];
    const against = baseline.value ? ['--baseline', baseline.value] : [];
    const outputs = ['--plot', 'speedup.svg', '--csv', 'speedup.csv'];
    const words = ['run', ...program, ...sweep, ...against, ...outputs];
    const answer = await job.request(words, filesOf(project));
    if (!answer) return;
    fill(
      result,
      problem(answer.messages),
      figure(answer.files, t('Speed-up')),
      preformatted(answer.text),
    );
    result.scrollIntoView({ block: 'nearest' });
  };
  checker.checked.on(offer);
  workspace.opened.on(() => {
    for (const part of [result, variable, baseline]) fill(part);
    values.value = values.defaultValue;
  });
  offer();
  const boxes = [
    field(t('Vary'), variable),
    field(t('Values'), values),
    field(t('Compare with'), baseline),
  ];
  return h(
    'section',
    { class: 'stack' },
    h('h3', {}, t('Speed-up')),
    h(
      'p',
      { class: 'quiet' },
      t(
        'A true speed-up compares runs that solve the same problem. If more PEs mean more data, add a serial program as another file, and compare with that.',
      ),
    ),
    form(measure, { class: 'row end' }, boxes, submitButton(t('Measure'))),
    job.element,
    result,
  );
}

export function costPanel(editor: Editor): Panel {
  const job = new Job('profile');
  const now = h('section', { class: 'stack' });
  const element = h(
    'div',
    { class: 'panel stack padded', tabindex: 0 },
    now,
    job.element,
    speedUp(),
  );

  const refresh = coalesce(async () => {
    editor.setClocks([]);
    if (!isShown(element) || stepper.isBusy) return;
    const { stats } = (await stepper.ready()) ? (await stepper.ask('stats')).json : {};
    if (!stats?.steps)
      return fill(now, h('p', { class: 'hint' }, t('Press Run to see what the program costs.')));
    const { project } = workspace;
    const bound = h(
      'p',
      { class: 'quiet' },
      t(
        'The speed-up is at most {0}. This bound counts every enabled PE as doing useful work.',
        stats.speedup.toFixed(1),
      ),
    );
    const lines = h('div');
    fill(now, costTiles(stats), h('h3', {}, t('Clocks by line')), lines, bound);
    const words = [
      'run',
      ...(await checker.words()),
      '--profile',
      '--max-steps',
      String(stats.steps),
    ];
    const answer = await job.request<{ profile: LineClocks[] }>(words, filesOf(project));
    fill(lines, answer?.json.profile && costliest(editor, answer.json.profile));
    editor.setClocks(answer?.json.profile ?? []);
  });
  stepper.moved.on(refresh);
  return { element, refresh };
}
