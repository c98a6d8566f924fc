// The Quiz tab: a question for a seed, marked and worked by the library.
import { language, t, type Phrase } from '../language';
import { errorsOf, type Answer } from '../library/answers';
import { helper } from '../library/client';
import { utf8 } from '../model/bytes';
import {
  button,
  field,
  fill,
  form,
  h,
  input,
  preformatted,
  problem,
  options,
  submitButton,
} from './dom';
import { figure } from './figure';
import { remembered } from './remembered';
import type { Panel } from './tabs';

interface Quiz {
  question: string;
  figure: string | null;
  answer: string;
  working: string;
  correct: boolean;
  reason: string;
}

const ARRAY_KINDS: [string, Phrase][] = [
  ['trace', 'Tracing masks and routes'],
  ['clocks', 'Counting clocks'],
  ['speedup', 'Speed-up'],
  ['skew', 'Skewed storage'],
];
const NETWORK_KINDS: [string, Phrase][] = [
  ['function', 'Interconnection functions'],
  ['path', 'Shortest paths'],
  ['omega', 'The Omega network'],
  ['staran', 'The STARAN network'],
  ['metrics', 'Degree, diameter and bisection'],
  ['latency', 'Latency'],
];

/** Joins the lines that were broken for a terminal, so that a narrow page can break them again. */
const unwrap = (text: string): string => text.replace(/(?<=^.{66,})\n *(?![ \n]|\(\w\))/gm, ' ');

export function quizPanel(): Panel {
  const pose = async (): Promise<void> => {
    const answer = await ask('--blank');
    const { question = '', figure: svg } = answer.json;
    reply.value = '';
    fill(verdict);
    const files = svg ? [{ name: 'question.svg', bytes: utf8(svg) }] : [];
    fill(
      text,
      problem(errorsOf(answer)),
      h('pre', { class: 'question' }, unwrap(question)),
      figure(files, t('Figure of {0}', t('Quiz'))),
    );
  };
  const group = (label: string, kinds: [string, Phrase][]): HTMLElement =>
    h('optgroup', { label }, options(kinds.map(([name, topic]) => [name, t(topic)])));
  const groups = [group(t('Networks'), NETWORK_KINDS), group(t('Array'), ARRAY_KINDS)];
  const kind = remembered('quiz', h('select', { onchange: pose }, groups));
  const seed = remembered('seed', input('1', { required: true, onchange: pose }));
  const reply = input('', { required: true });
  const text = h('div', { class: 'stack', 'aria-live': 'polite' });
  const verdict = h('div', { class: 'stack', role: 'status' });

  const ask = (...flags: string[]): Promise<Answer<Quiz>> =>
    helper.request(['quiz', kind.value, '--seed', seed.value, '--lang', language(), ...flags]);
  const another = (): void => {
    seed.value = String(Math.floor(Math.random() * 1e6));
    seed.dispatchEvent(new Event('change'));
  };
  const check = async (): Promise<void> => {
    const answer = await ask('--check', reply.value);
    const { correct, reason } = answer.json;
    const word = h(
      'strong',
      { class: correct ? 'enabled' : 'error' },
      correct ? t('Right.') : t('Not yet.'),
    );
    fill(
      verdict,
      correct === undefined ? problem(errorsOf(answer)) : h('p', {}, word, ' ', !correct && reason),
    );
  };
  const reveal = async (): Promise<void> => {
    const { answer = '', working = '' } = (await ask()).json;
    fill(verdict, h('p', {}, h('strong', {}, t('Answer: {0}', answer))), preformatted(working));
  };
  const element = h(
    'div',
    { class: 'panel stack padded' },
    h(
      'div',
      { class: 'controls' },
      field(t('Topic'), kind),
      field(t('Seed or student ID'), seed),
      button(t('Another question'), another),
    ),
    h(
      'section',
      { class: 'card stack quiz' },
      text,
      form(
        check,
        { class: 'row end' },
        field(t('Your answer'), reply),
        submitButton(t('Check')),
        button(t('Show the working'), reveal),
      ),
      verdict,
    ),
  );
  return { element, refresh: () => text.firstChild ?? void pose() };
}
