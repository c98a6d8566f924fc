// The Manual tab: every word of the language from the library's tables, and two pages of the docs.
import languagePage from '../../../../docs/language.md';
import machinePage from '../../../../docs/machine.md';
import { t } from '../language';
import { fill, h, input, select, type Child } from './dom';
import { markdown } from './markdown';
import { tables, type Entry } from './syntax';
import type { Panel } from './tabs';

const PAGES: Record<string, string> = { language: languagePage, machine: machinePage };

function sections(): [string, Entry[]][] {
  const { instructions = [], directives = [], macros = [], registers = [], builtins = [] } = tables;
  const groups = [...new Set(instructions.map(({ group = '' }) => group))];
  return [
    ...groups.map((name): [string, Entry[]] => [
      name,
      instructions.filter(({ group }) => group === name),
    ]),
    [t('Registers'), registers],
    [t('Directives'), directives],
    [t('Standard macros'), macros],
    [t('In expressions'), builtins],
  ];
}

function item({ syntax, meaning, help }: Entry): HTMLElement {
  const summary = h('summary', {}, h('code', {}, syntax), h('span', {}, meaning));
  return h('details', {}, summary, h('pre', {}, help.trim()));
}

function reference(query: string): Child {
  const words = query.toLowerCase().split(/\s+/);
  const found = sections().flatMap(([title, entries]) => {
    const matches = entries.filter(({ syntax, meaning }) =>
      words.every((word) => `${title} ${syntax} ${meaning}`.toLowerCase().includes(word)),
    );
    return matches.length > 0 ? [h('section', {}, h('h3', {}, title), matches.map(item))] : [];
  });
  return found.length > 0 ? found : h('p', { class: 'hint' }, t('Nothing matches.'));
}

export function manualPanel(): Panel {
  const body = h('div', { class: 'stack padded reference', tabindex: 0, lang: 'en' });
  const draw = (): void => {
    const text = PAGES[page.value];
    search.hidden = Boolean(text);
    fill(body, text ? markdown(text) : reference(search.value));
    body.scrollTop = 0;
  };
  const page = select(
    [
      ['', t('Instructions')],
      ['language', t('The language')],
      ['machine', t('The machine')],
    ],
    '',
    { 'aria-label': t('Page of the manual'), onchange: draw },
  );
  const search = input('', {
    type: 'search',
    class: 'grow',
    'aria-label': t('Search'),
    placeholder: t('Search'),
    oninput: draw,
  });
  const actions = h('div', { class: 'row actions' }, page, search);
  const element = h('div', { class: 'panel lab' }, actions, body);
  return { element, refresh: () => body.firstChild ?? draw() };
}
