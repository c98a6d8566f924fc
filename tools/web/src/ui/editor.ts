// The source editor, which shows one text file of the project at a time.
import { acceptCompletion } from '@codemirror/autocomplete';
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
} from '@codemirror/commands';
import { indentUnit } from '@codemirror/language';
import { setDiagnostics, type Diagnostic as Underline } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { countColumn, EditorState, StateEffect, StateField, type Text } from '@codemirror/state';
import { drawSelection, EditorView, keymap, placeholder, showTooltip } from '@codemirror/view';
import type { Tooltip, ViewUpdate } from '@codemirror/view';
import { editorPhrases } from '../chinese';
import { language, t } from '../language';
import type { Diagnostic } from '../library/answers';
import { checker } from '../model/checker';
import { findFile, type ProjectFile } from '../model/project';
import { Signal } from '../model/signal';
import { stepper } from '../model/stepper';
import { workspace } from '../model/workspace';
import { marks, readBreakpoints, showBreakpoints, showClocks, showPosition } from './marks';
import { findSymbol, helpAt, syntax, wordAt } from './syntax';

const TAB = 8;

const askHelp = StateEffect.define();
const askedHelp = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, { effects, selection, docChanged, state }) {
    if (effects.some((effect) => effect.is(askHelp)))
      return helpAt(state, state.selection.main.head);
    return selection || docChanged ? null : tooltip;
  },
  provide: (field) => showTooltip.from(field),
});

/** The library counts characters from 1, and JavaScript UTF-16 units from 0. */
function offsetOf(doc: Text, line: number, column: number): number {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return from + [...text].slice(0, Math.max(column - 1, 0)).join('').length;
}

function underline(
  doc: Text,
  { severity, line, column, end_column, message }: Diagnostic,
): Underline {
  const from = offsetOf(doc, line ?? 1, column ?? 1);
  const to = offsetOf(doc, line ?? 1, end_column ?? Infinity);
  return {
    from,
    to: Math.max(from, to),
    severity: severity === 'note' ? 'info' : severity,
    message,
  };
}

function toNextTabStop(view: EditorView): boolean {
  const { state } = view;
  const { empty, head } = state.selection.main;
  if (!empty) return indentMore(view);
  const line = state.doc.lineAt(head);
  const column = countColumn(line.text, TAB, head - line.from);
  view.dispatch(state.replaceSelection(' '.repeat(TAB - (column % TAB))));
  return true;
}

export interface LineClocks {
  file: string;
  line: number;
  clocks: number;
}

export class Editor {
  readonly view = new EditorView();
  readonly switched = new Signal();
  /** The cursor has been sent to a line. */
  readonly jumped = new Signal();
  file: ProjectFile | undefined;
  private readonly states = new WeakMap<ProjectFile, EditorState>();
  private clocks: LineClocks[] = [];
  private revealed = '';

  constructor() {
    workspace.opened.on(() => this.show(workspace.project.main));
    workspace.changed.on(() => this.follow());
    checker.checked.on(() => this.underline());
    stepper.pointsChanged.on(() => this.mark());
    stepper.moved.on(() => this.mark());
    stepper.drawn.on(() => this.mark());
    this.show(workspace.project.main);
  }

  /** With a line, puts the cursor there. */
  show(name: string, line = 0, column = 1): void {
    const file = findFile(workspace.project, name);
    if (!file) return;
    if (this.file) this.states.set(this.file, this.view.state);
    this.file = file;
    const doc = typeof file.content === 'string' ? file.content : '';
    const kept = this.states.get(file);
    const state = kept?.doc.toString() === doc ? kept : this.createState(file.name, doc);
    if (state !== this.view.state) {
      this.view.setState(state);
      this.view.dispatch({
        effects: EditorView.scrollIntoView(state.selection.main, { y: 'center' }),
      });
    }
    this.underline();
    this.mark();
    this.switched.emit();
    if (line === 0) return;
    this.jumped.emit();
    const anchor = offsetOf(state.doc, line, column);
    const effects = EditorView.scrollIntoView(anchor, { y: 'center' });
    this.view.dispatch({ selection: { anchor }, effects });
    this.view.focus();
  }

  setClocks(clocks: LineClocks[]): void {
    this.clocks = clocks;
    this.mark();
  }

  private createState(name: string, doc: string): EditorState {
    const lineOfCursor = ({ state }: EditorView): number =>
      state.doc.lineAt(state.selection.main.head).number;
    const keys = [
      { key: 'Tab', run: acceptCompletion },
      { key: 'Tab', run: toNextTabStop, shift: indentLess },
      { key: 'F9', run: (view: EditorView) => this.toggleBreakpoint(lineOfCursor(view)) },
      {
        key: 'F12',
        run: (view: EditorView) => this.goToDefinition(view.state.selection.main.head),
      },
      {
        key: 'Mod-i',
        run: (view: EditorView) => (view.dispatch({ effects: askHelp.of(null) }), true),
      },
    ];
    const extensions = [
      [
        history(),
        drawSelection(),
        askedHelp,
        syntax(name),
        marks((line) => this.toggleBreakpoint(line)),
      ],
      [EditorView.lineWrapping, EditorState.tabSize.of(TAB), indentUnit.of(' '.repeat(TAB))],
      EditorState.phrases.of(language() === 'zh' ? editorPhrases : {}),
      placeholder(t('Write a program here. Ctrl+Space lists the instructions.')),
      keymap.of([...keys, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ 'aria-label': t('Text of {0}', name), tabindex: '0' }),
      EditorView.updateListener.of((update) => this.save(update)),
      EditorView.domEventHandlers({
        mousedown: (event, view) =>
          (event.ctrlKey || event.metaKey) && this.goToDefinition(view.posAtCoords(event, false)),
        drop: (event) => Boolean(event.dataTransfer?.files.length),
      }),
    ];
    return EditorState.create({ doc, extensions });
  }

  private save({ docChanged, state }: ViewUpdate): void {
    const { file } = this;
    const { project } = workspace;
    if (!docChanged || !file) return;
    file.content = state.doc.toString();
    const others = project.points.filter((point) => point.file !== file.name);
    project.points = [...others, ...readBreakpoints(state)];
    workspace.change();
  }

  /** The file may have been removed, or changed in its grid. */
  private follow(): void {
    const { file } = this;
    const { files, main } = workspace.project;
    if (!file || !files.includes(file)) this.show(main);
    else if (typeof file.content === 'string' && file.content !== this.view.state.doc.toString())
      this.show(file.name);
  }

  private toggleBreakpoint(line: number): boolean {
    const file = this.file?.name;
    const { points } = workspace.project;
    const others = points.filter((point) => point.file !== file || point.line !== line);
    void stepper.setPoints(others.length < points.length ? others : [...points, { file, line }]);
    return true;
  }

  private goToDefinition(position: number): boolean {
    const { file, line, column } = findSymbol(wordAt(this.view.state, position)?.text ?? '') ?? {};
    if (file && line) this.show(file, line, column ?? 1);
    return true;
  }

  private underline(): void {
    const { state } = this.view;
    const here = checker.diagnostics.filter(({ file, line }) => file === this.file?.name && line);
    this.view.dispatch(
      setDiagnostics(
        state,
        here.map((item) => underline(state.doc, item)),
      ),
    );
  }

  /** In the main file, a macro or an include is marked at the line that uses it. */
  private positionLines(): [number, string][] {
    const { file, line = 0, outer_line, status } = stepper.position;
    const isMain = this.file?.name === workspace.project.main;
    const next = isMain ? (outer_line ?? line) : file === this.file?.name ? line : 0;
    const last =
      isMain && stepper.scene?.step === stepper.step ? stepper.scene.instruction.line : 0;
    if (!stepper.isOpen) return [];
    return [
      [last, 'line-last'],
      [status === 'halted' ? 0 : next, status === 'fault' ? 'line-fault' : 'line-next'],
    ];
  }

  private mark(): void {
    const { state } = this.view;
    const name = this.file?.name;
    const lines = this.positionLines();
    const effects = [
      showBreakpoints(
        state,
        workspace.project.points.filter(({ file }) => file === name),
      ),
      showClocks(
        state,
        this.clocks.filter(({ file }) => file === name),
      ),
      showPosition(state, lines),
    ];
    const next = lines[1]?.[0];
    const place = `${stepper.step} ${stepper.reason}`;
    if (next && place !== this.revealed && stepper.step > 0 && !stepper.isMoving)
      effects.push(EditorView.scrollIntoView(offsetOf(state.doc, next, 1), { yMargin: 60 }));
    this.revealed = `${stepper.step} ${stepper.reason}`;
    this.view.dispatch({ effects });
  }
}
