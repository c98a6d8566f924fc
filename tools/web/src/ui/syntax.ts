// Colours, completion and help for the assembly language, from the library's own tables.
import { autocompletion, type Completion, type CompletionContext } from '@codemirror/autocomplete';
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import type { EditorState, Extension } from '@codemirror/state';
import { hoverTooltip, type Tooltip } from '@codemirror/view';
import { Tag } from '@lezer/highlight';
import { t } from '../language';
import type { ProgramSymbol } from '../library/answers';
import { helper } from '../library/client';
import { checker } from '../model/checker';
import { h } from './dom';

const KINDS = [
  'work',
  'mask',
  'route',
  'control',
  'directive',
  'builtin',
  'literal',
  'note',
  'name',
];
const TAGS = Object.fromEntries(KINDS.map((kind) => [kind, Tag.define()]));
const NAME = /[$@]?[\p{L}_][\p{L}\p{N}_]*/u;

export interface Entry {
  name: string;
  syntax: string;
  meaning: string;
  help: string;
  class?: string;
  file?: string;
  group?: string;
}

type Tables = Record<'instructions' | 'directives' | 'macros' | 'builtins' | 'registers', Entry[]>;

/** By their names in capitals. */
const statements = new Map<string, Entry & { kind: string }>();
const builtIns = new Map<string, Entry>();

export const tables: Partial<Tables> = {};

export async function loadLanguage(): Promise<void> {
  const { json } = await helper.request<Tables>(['explain']);
  Object.assign(tables, json);
  const kinds: Record<string, string> = {
    mode: 'mask',
    hop: 'route',
    cu: 'control',
    wait: 'control',
  };
  for (const entry of [...(json.macros ?? []), ...(json.directives ?? [])])
    statements.set(entry.name.toUpperCase(), { ...entry, kind: 'directive' });
  for (const entry of json.instructions ?? [])
    statements.set(entry.name.toUpperCase(), {
      ...entry,
      kind: kinds[entry.class ?? ''] ?? 'work',
    });
  for (const entry of [...(json.builtins ?? []), ...(json.registers ?? [])]) {
    builtIns.set(entry.name.toUpperCase(), entry);
    if (/^\$\w+$/.test(entry.syntax)) builtIns.set(entry.syntax, { ...entry, name: entry.syntax });
  }
}

function tokens(isAsk: boolean): Extension {
  return StreamLanguage.define<{ inOperands: boolean }>({
    startState: () => ({ inOperands: false }),
    tokenTable: TAGS,
    languageData: { commentTokens: { line: isAsk ? '%' : ';' }, wordChars: '$@' },
    token(stream, state) {
      const opensLine = stream.string.slice(0, stream.pos).trim() === '';
      if (opensLine) state.inOperands = false;
      if (stream.eatSpace()) return null;
      if (stream.match(isAsk ? /^%.*/ : /^[;；].*/) || (opensLine && stream.match(/^(%|\/\/|#).*/)))
        return 'note';
      if (stream.match(/^("(\\.|[^"\\])*"?|\.?\d[\w.]*)/)) return 'literal';
      if (!stream.match(new RegExp(`^${NAME.source}`, 'u'))) {
        if (stream.next() === ';') state.inOperands = false;
        return null;
      }
      const word = stream.current().toUpperCase();
      if (state.inOperands) return word.startsWith('$') || builtIns.has(word) ? 'builtin' : null;
      if (stream.match(/^\s*:|^\s+(EQU|MACRO)\b/i, false)) return 'name';
      state.inOperands = true;
      return statements.get(word)?.kind ?? null;
    },
  });
}

export function wordAt(state: EditorState, position: number) {
  const line = state.doc.lineAt(position);
  for (const { 0: text, index } of line.text.matchAll(new RegExp(NAME, 'gu'))) {
    const from = line.from + index;
    if (from <= position && position <= from + text.length)
      return { text, from, to: from + text.length, before: line.text.slice(0, index) };
  }
  return null;
}

/** Whether a mnemonic, and not an operand, would follow this start of a line. */
const opensStatement = (before: string): boolean => /^\s*([^\s:;]+\s*:)?\s*$/.test(before);

export function findSymbol(name: string): ProgramSymbol | undefined {
  return checker.symbols.find((symbol) => symbol.name.toUpperCase() === name.toUpperCase());
}

function describe({ kind, size = 0, shape, value, line }: ProgramSymbol): string {
  if (shape) return t('a matrix of {0} × {1}', ...shape);
  if (kind === 'rows') return size === 1 ? t('one row of memory') : t('{0} rows of memory', size);
  if (kind === 'shared') return t('{0} shared words', size);
  return value === undefined || value === null ? t('defined on line {0}', line ?? 0) : `= ${value}`;
}

const meaningOf = ({ meaning, file }: Entry): string =>
  file ? `${meaning} (INCLUDE "${file}")` : meaning;

function complete(context: CompletionContext) {
  const word = context.matchBefore(/[$@\p{L}\p{N}_]*/u);
  const line = context.state.doc.lineAt(context.pos);
  if (!word || (!context.explicit && !/^\D/.test(word.text))) return null;
  const before = line.text.slice(0, word.from - line.from);
  if (/[;"；]|^\s*(%|\/\/|#)/.test(before)) return null;
  const isStatement = opensStatement(before);
  const own = checker.symbols.filter(({ kind }) => (kind === 'macro') === isStatement);
  const entries = [...(isStatement ? statements : builtIns).values()];
  const options: Completion[] = [
    ...own.map((symbol) => ({ label: symbol.name, detail: describe(symbol), boost: 1 })),
    ...entries
      .filter(({ name }) => !own.some((symbol) => symbol.name === name))
      .map((entry) => ({ label: entry.name, detail: meaningOf(entry) })),
  ];
  // Enter must still end a line whose last word is whole.
  const isWhole = options.some(({ label }) => label.toUpperCase() === word.text.toUpperCase());
  return isWhole && !context.explicit ? null : { from: word.from, options };
}

export function helpAt(state: EditorState, position: number): Tooltip | null {
  const word = wordAt(state, position);
  if (!word || word.before.includes(';')) return null;
  const symbol = findSymbol(word.text);
  const name = word.text.toUpperCase();
  const entry =
    opensStatement(word.before) || !symbol ? (statements.get(name) ?? builtIns.get(name)) : null;
  const help = entry?.help ?? (symbol && `${symbol.name}\n${describe(symbol)}`);
  if (!help) return null;
  const [title, ...lines] = help.trim().split('\n');
  const text = lines.map((line, i) => h('p', { class: i > 0 && 'quiet' }, line));
  const dom = h('div', { class: 'help', role: 'status' }, h('code', {}, title), text);
  return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
}

const colours = HighlightStyle.define(
  Object.entries(TAGS).map(([kind, tag]) => ({ tag, class: `token-${kind}` })),
);

export function syntax(fileName: string): Extension {
  if (!/\.(asm|ask|inc)$/i.test(fileName)) return [];
  return [
    tokens(/\.ask$/i.test(fileName)),
    syntaxHighlighting(colours),
    autocompletion({ override: [complete], icons: false }),
    hoverTooltip((view, position) => helpAt(view.state, position)),
  ];
}
