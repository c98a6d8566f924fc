// One PE's registers and memory, the control unit, and the watches.
import { t } from '../language';
import { errorsOf, type Point, type Reply, type WhyLink, type Word } from '../library/answers';
import { checker } from '../model/checker';
import { coalesce } from '../model/signal';
import { stepper } from '../model/stepper';
import { workspace } from '../model/workspace';
import { button, dialog, field, fill, form, h, iconButton, input, isShown, problem } from './dom';
import { submitButton, table, type Child } from './dom';
import type { Panel } from './tabs';

const MODE_BITS = ['E', 'E1', 'F', 'F1', 'G', 'H', 'I', 'J'];

const nameOf = ({ place, pe }: { place: string; pe?: number | null }): string =>
  pe === undefined || pe === null ? place : t('{0} of PE {1}', place, pe);

function explain(link: WhyLink, go: (step: number) => void): HTMLElement {
  const source = link.from ? nameOf(link.from) : '';
  const how = {
    initial: t('It has had this value from the start.'),
    set: t('You set it.'),
    computed: source ? t('It was computed with {0}.', source) : t('It was computed.'),
    copied: source ? t('It was copied from {0}.', source) : t('It was written.'),
    routed: t('It was routed from {0}.', source),
  }[link.how];
  const at = ({ step, instruction }: { step: number; instruction?: string }): Child =>
    button([t('Step {0}', step), instruction && h('code', {}, instruction)], () => go(step), {
      class: 'chip',
    });
  return h(
    'li',
    {},
    h('strong', {}, `${nameOf(link)} = ${link.value}`),
    link.masked && h('p', {}, t('The PE was disabled for a later write.'), ' ', at(link.masked)),
    h('p', {}, how, ' ', link.how !== 'initial' && at(link)),
  );
}

/** Gives the reason if it is refused. */
async function watch(place: string, test: string): Promise<string> {
  const refusal = errorsOf(await stepper.ask(`watch ${place}${test && ` if ${test}`}`));
  await stepper.readPoints();
  return refusal;
}

/** A dialog to change a word, watch it or see why it has its value. */
export async function showWord(place: string, text: string): Promise<void> {
  const { why = [] } = (await stepper.ask(`why ${place}`)).json;
  const value = input(text, { required: true });
  const test = input('', { placeholder: '> 100' });
  const message = h('div');
  const finish = (refusal: string): void =>
    refusal ? fill(message, problem(refusal)) : shown.close();
  const set = async (): Promise<void> => {
    const answer = await stepper.obey(`set ${place} = ${value.value}`);
    finish(answer ? errorsOf(answer) : '');
  };
  const setWatch = async (): Promise<void> =>
    finish(await watch(place, test.value.trim() && `${place} ${test.value}`));
  const go = (step: number): void => {
    shown.close();
    void stepper.obey(`goto ${step}`);
  };
  const shown = dialog(
    why[0] ? nameOf(why[0]) : place,
    h(
      'div',
      { class: 'stack' },
      form(set, { class: 'row end' }, field(t('Value'), value), submitButton(t('Set'))),
      form(
        setWatch,
        { class: 'row end' },
        field(t('Stop when it changes, and is (optional)'), test),
        submitButton(t('Watch')),
      ),
      message,
      h('h3', {}, t('Why it has this value')),
      h(
        'ol',
        { class: 'why' },
        why.map((link) => explain(link, go)),
      ),
    ),
  );
}

function words(list: Word[], pe: number): HTMLElement {
  const show = ({ name, text }: Word): unknown =>
    showWord(`${name.replace(/^\[(\d+)\]$/, '$1')} pe ${pe}`, text);
  const item = (word: Word): HTMLElement =>
    button([h('span', {}, word.name), ' ', h('span', {}, word.text)], () => show(word), {
      class: word.changed ? 'changed' : word.read ? 'read' : undefined,
      title: t('Change it, watch it, or ask why'),
      'data-key': word.name,
    });
  return h('div', { class: 'words' }, list.map(item));
}

function processor({ number, enabled, mode, registers, memory }: Reply['pe']): Child {
  const bit = (name: string): HTMLElement => h(mode.includes(name) ? 'mark' : 'span', {}, name);
  return [
    h('p', { class: enabled ? 'enabled' : 'disabled' }, enabled ? t('Enabled') : t('Disabled')),
    words(registers, number),
    h(
      'div',
      { class: 'bits', role: 'img', 'aria-label': t('Mode bits set: {0}', mode.join(' ')) },
      MODE_BITS.map(bit),
    ),
    memory.length > 0 && [h('h3', {}, t('Memory')), words(memory, number)],
  ];
}

function controlUnit({ fields }: Reply['registers']): Child {
  const rows = fields.map(({ index, limit, increment }, n) => [
    `${n}`,
    `${index}`,
    `${limit}`,
    `${increment}`,
  ]);
  return [
    h('h3', {}, t('Control unit')),
    table(['ACAR', t('index'), t('limit'), t('incr.')], rows),
  ];
}

function pointList(): Child {
  const { points } = workspace.project;
  const item = (point: Point): HTMLElement => {
    const name = point.watch ?? `${point.file}:${point.line}`;
    const remove = (): unknown => stepper.setPoints(points.filter((other) => other !== point));
    const text = h('code', { class: 'grow' }, name, point.condition && ` if ${point.condition}`);
    return h('li', { class: 'row' }, text, iconButton('close', t('Delete {0}', name), remove));
  };
  return (
    points.length > 0 && [
      h('h3', {}, t('Breakpoints and watches')),
      h('ul', { class: 'points' }, points.map(item)),
    ]
  );
}

/** Scrolls a long list of words, and nothing else, to the one that matters. */
function revealWord(list: Element | undefined): void {
  const word = list?.querySelector('.clicked') ?? list?.querySelector('.changed, .read');
  if (!list || !word) return;
  const { top, height } = list.getBoundingClientRect();
  list.scrollTop += word.getBoundingClientRect().top - top - height / 2;
}

export function inspector(): Panel {
  const oninput = (): unknown => chooser.validity.valid && stepper.choose('pe', chooser.value);
  const chooser: HTMLInputElement = input('0', { type: 'number', min: 0, required: true, oninput });
  const body = h('div');
  const points = h('div');
  const element = h(
    'section',
    { class: 'inspector', 'aria-label': t('Inspector') },
    h('label', { class: 'chooser' }, 'PE', chooser),
    body,
    points,
  );
  let chosen = '';
  const refresh = coalesce(async () => {
    if (!isShown(element)) return;
    const number = stepper.scene?.pe ?? 0;
    const row = stepper.scene?.row ?? null;
    const { pe } = stepper.isOpen ? (await stepper.ask(`info pe ${number}`)).json : {};
    const { registers } = stepper.isOpen ? (await stepper.ask('info registers')).json : {};
    chooser.max = String((checker.machine?.pes ?? 1) - 1);
    if (document.activeElement !== chooser) chooser.value = String(number);
    fill(body, pe && processor(pe), registers && controlUnit(registers));
    const clicked = pe?.memory.find((word) => word.row === row);
    if (clicked)
      body.querySelector(`[data-key="${CSS.escape(clicked.name)}"]`)?.classList.add('clicked');
    revealWord(body.querySelectorAll('.words')[1]);
    fill(points, pointList());
  });
  stepper.moved.on(refresh);
  stepper.pointsChanged.on(refresh);
  stepper.drawn.on(({ scene }) => {
    if (chosen !== `${scene.pe} ${scene.row}`) refresh();
    chosen = `${scene.pe} ${scene.row}`;
  });
  return { element, refresh };
}
