// What the editor shows beside and behind its lines: breakpoints, the position and clocks.
import { RangeSet, StateEffect, StateField, type EditorState } from '@codemirror/state';
import type { Extension, Range, RangeValue } from '@codemirror/state';
import { Decoration, EditorView, gutter, GutterMarker, lineNumbers } from '@codemirror/view';
import { ViewPlugin, type DecorationSet } from '@codemirror/view';
import { grouped } from '../language';
import type { Point } from '../library/answers';
import { h } from './dom';

/** Things attached to lines, which move with their text until they are next set. */
function lineField<Value extends RangeValue>() {
  const replace = StateEffect.define<RangeSet<Value>>();
  const field = StateField.define<RangeSet<Value>>({
    create: () => RangeSet.of<Value>([]),
    update: (set, { effects, changes }) =>
      effects.find((effect) => effect.is(replace))?.value ?? set.map(changes),
  });
  const set = (state: EditorState, marks: [number, Value][]): StateEffect<unknown> => {
    const inside = marks.filter(([line]) => line >= 1 && line <= state.doc.lines);
    const ranges: Range<Value>[] = inside.map(([line, mark]) =>
      mark.range(state.doc.line(line).from),
    );
    return replace.of(RangeSet.of(ranges, true));
  };
  return { field, set };
}

class Breakpoint extends GutterMarker {
  constructor(readonly place: Point) {
    super();
  }

  override toDOM(): Node {
    return h('div', { class: 'breakpoint', title: this.place.condition });
  }
}

class Clocks extends GutterMarker {
  constructor(
    private readonly clocks: number,
    private readonly share: number,
  ) {
    super();
  }

  override toDOM(): Node {
    const bar = h('div', { class: 'clocks' }, grouped(this.clocks));
    bar.style.setProperty('--share', `${100 * this.share}%`);
    return bar;
  }
}

const breakpoints = lineField<Breakpoint>();
const clocks = lineField<Clocks>();
const position = lineField<Decoration>();

export function showBreakpoints(state: EditorState, points: Point[]) {
  return breakpoints.set(
    state,
    points.map((point) => [point.line ?? 0, new Breakpoint(point)]),
  );
}

/** With the lines that they are on now. */
export function readBreakpoints(state: EditorState): Point[] {
  const points = [];
  for (const at = state.field(breakpoints.field).iter(); at.value; at.next())
    points.push({ ...at.value.place, line: state.doc.lineAt(at.from).number });
  return points;
}

export function showClocks(state: EditorState, lines: { line: number; clocks: number }[]) {
  const most = lines.reduce((a, b) => Math.max(a, b.clocks), 1);
  return clocks.set(
    state,
    lines.map((item) => [item.line, new Clocks(item.clocks, item.clocks / most)]),
  );
}

/** Each is a line and its class. */
export function showPosition(state: EditorState, lines: [number, string][]) {
  return position.set(
    state,
    lines.map(([line, kind]) => [line, Decoration.line({ class: kind })]),
  );
}

/** A long comment wraps to the right of the mnemonics, so that those can still be read down. */
function hangingIndents({ state, viewport }: EditorView): DecorationSet {
  const ranges = [];
  for (let at = viewport.from; at <= viewport.to;) {
    const { from, to, text } = state.doc.lineAt(at);
    const kind = text.includes('\t') ? null : /^[^;]{16}/.test(text) ? 'hang-far' : 'hang-near';
    if (kind) ranges.push(Decoration.line({ class: kind }).range(from));
    at = to + 1;
  }
  return Decoration.set(ranges);
}

export function marks(toggleBreakpoint: (line: number) => void): Extension {
  const domEventHandlers = {
    click(view: EditorView, block: { from: number }): boolean {
      toggleBreakpoint(view.state.doc.lineAt(block.from).number);
      return true;
    },
  };
  return [
    [breakpoints.field, clocks.field, position.field],
    EditorView.decorations.from(position.field),
    ViewPlugin.define(
      (view) => ({
        set: hangingIndents(view),
        update() {
          this.set = hangingIndents(view);
        },
      }),
      { decorations: (plugin) => plugin.set },
    ),
    gutter({ markers: (view) => view.state.field(clocks.field) }),
    gutter({
      class: 'breakpoints',
      markers: (view) => view.state.field(breakpoints.field),
      renderEmptyElements: true,
      domEventHandlers,
    }),
    lineNumbers({ domEventHandlers }),
  ];
}
