// The Networks screen, and its first tab: a network, a transfer, its figure and its working.
import { t } from '../language';
import type { Answer } from '../library/answers';
import { helper } from '../library/client';
import { router } from '../model/router';
import { button, field, fill, form, h, input, preformatted, problem, options } from './dom';
import { submitButton, suggestions, type Child } from './dom';
import { figure } from './figure';
import { Job } from './job';
import { quizPanel } from './quiz';
import { remembered } from './remembered';
import { sweepPanel } from './sweep';
import { Tabs, type Panel } from './tabs';

interface Kind {
  name: string;
  title: string;
  example?: string;
}

const FUNCTIONS = [
  'identity',
  'shuffle',
  'unshuffle',
  'butterfly',
  'reverse',
  'transpose',
  'cube0',
  'pm2+1',
  'shift+3',
  '(0 6 4 7 3)(1 5)',
  '1->5,5->4',
  '2->*',
];

/** Each is a name, or with `sized` a whole example, and its title. */
async function networkKinds(sized: boolean): Promise<[string, string][]> {
  const { kinds = [] } = (await helper.request<{ kinds: Kind[] }>(['net', 'info', '--list'])).json;
  return kinds.flatMap(({ name, title, example }) =>
    example ? [[sized ? example : name, title]] : [],
  );
}

/** A menu of the kinds, and a box in which the size can then be changed. With `unset`, the box is
 * for a machine, which gives the size; that is the label for leaving it empty. */
export function networkFields(box: HTMLInputElement, onPick?: () => void, unset?: string): Child {
  const onchange = (): void => {
    box.value = menu.value;
    box.dispatchEvent(new Event('change'));
    onPick?.();
  };
  const menu: HTMLSelectElement = h('select', { onchange });
  const follow = (): void => {
    const kindOf = (spec: string): string | undefined => spec.trim().split(':')[0];
    menu.value =
      [...menu.options].find(({ value }) => kindOf(value) === kindOf(box.value))?.value ?? '';
  };
  void networkKinds(!unset).then((kinds) => {
    fill(menu, unset && options([['', unset]]), options(kinds));
    follow();
  });
  box.addEventListener('input', follow);
  return [field(t('Kind of network'), menu), field(t('Network and size'), box)];
}

/** Makes each switch of the figure a button that gives it its next state. */
function wireSwitches(
  within: HTMLElement,
  states: string[],
  set: (settings: string) => void,
): void {
  const switches = [...within.querySelectorAll<SVGElement>('[data-switch]')];
  for (const element of switches) {
    const { switch: name = '', state = '' } = element.dataset;
    const turn = (): void => {
      element.dataset.state = states[(states.indexOf(state) + 1) % states.length];
      const chosen = switches.filter(({ dataset }) => states.includes(dataset.state ?? ''));
      set(chosen.map(({ dataset }) => `${dataset.switch}=${dataset.state}`).join());
    };
    const label = t('Switch {0}: {1}', name, state);
    for (const [key, value] of Object.entries({
      role: 'button',
      tabindex: '0',
      'aria-label': label,
      'data-key': name,
    }))
      element.setAttribute(key, value);
    element.onclick = turn;
    element.onkeydown = (event) => {
      if (event.key !== 'Enter' && event.key !== ' ') return;
      event.preventDefault();
      turn();
    };
  }
}

function routePanel(): Panel {
  const job = new Job('net');
  const network = remembered('network', input('omega:8', { required: true }));
  const pairs = remembered('pairs', input('(0 6 4 7 3)(1 5)'));
  const passes = h('div', { class: 'row' });
  const drawing = h('div', { class: 'stack' });
  const working = h('div', { class: 'stack' });

  /** With `settings`, the switches are the user's, and the pairs are left aside. */
  const draw = async (flags: string[], settings?: string): Promise<void> => {
    const spec = network.value.trim();
    const transfer = settings === undefined && pairs.value.trim() ? [pairs.value] : [];
    const name = `${spec.replace(/\W+/g, '-')}.svg`;
    const words = ['net', 'draw', '-o', name, ...flags, '--', spec, ...transfer];
    const drawn = await job.request<{ states: string[] }>(words);
    if (!drawn) return;
    const { states = [] } = drawn.json;
    const picture = h('div', {}, figure(drawn.files, t('Figure of {0}', spec)));
    wireSwitches(picture, states, (next) => void show(next));
    const hint =
      states.length > 0 && h('p', { class: 'quiet' }, t('Click a switch to set it yourself.'));
    fill(drawing, drawn.status === 0 ? [picture, hint] : problem(drawn.messages));
  };

  const offerPasses = (count: number): void => {
    const choice = (pass: number): HTMLElement => {
      const choose = (): void => {
        for (const other of passes.children)
          other.setAttribute('aria-pressed', String(other === element));
        void draw(pass ? ['--pass', String(pass)] : []);
      };
      const label = pass ? t('Pass {0}', pass) : t('All passes');
      const element = button(label, choose, { class: 'chip', 'aria-pressed': String(pass === 0) });
      return element;
    };
    fill(
      passes,
      count > 1 && Array.from({ length: Math.min(count, 16) + 1 }, (_, pass) => choice(pass)),
    );
  };

  const show = async (settings?: string): Promise<void> => {
    const spec = network.value.trim();
    const flags = settings === undefined ? [] : ['--set', settings];
    const transfer = pairs.value.trim()
      ? ['permute', '--', spec, pairs.value]
      : ['info', '--', spec];
    const words = settings === undefined ? transfer : ['apply', ...flags, '--', spec];
    const answer: Answer<{ passes: number }> | null = await job.request(['net', ...words]);
    if (!answer) return;
    offerPasses(answer.json.passes ?? 0);
    const title = settings === undefined ? t('Working') : t('With your switch settings');
    fill(working, answer.text && h('h3', {}, title), preformatted(answer.text));
    if (answer.status === 0) await draw(flags, settings);
    else fill(drawing, problem(answer.messages));
  };

  const hint = t('Leave it empty for the diameter, degree and so on.');
  const controls = form(
    () => show(),
    { class: 'controls' },
    networkFields(network, () => void show()),
    field(t('Function or pairs'), [pairs, suggestions(pairs, FUNCTIONS)], hint),
    submitButton(t('Show')),
  );
  const result = h(
    'div',
    { class: 'halves' },
    h('div', { class: 'stack' }, passes, drawing),
    working,
  );
  return {
    element: h('div', { class: 'panel stack padded' }, controls, job.element, result),
    refresh: () => drawing.firstChild ?? void show(),
  };
}

export function networksScreen(): Panel {
  const tabs = new Tabs(t('Networks'));
  const panels: [string, string, Panel][] = [
    ['route', t('Routes and switches'), routePanel()],
    ['quiz', t('Quiz'), quizPanel()],
    ['load', t('Under load'), sweepPanel()],
  ];
  for (const panel of panels) tabs.add(...panel);
  const element = h(
    'div',
    { class: 'screen networks' },
    tabs.list,
    panels.map(([, , panel]) => panel.element),
  );
  const refresh = (): void =>
    tabs.show(router.place === 'quiz' ? 'quiz' : (tabs.current ?? 'route'));
  return { element, refresh };
}
