// The run: a debugger and a view in a worker of their own.
//
// A worker cannot be interrupted from outside, so the debugger breaks off any long move after a
// slice of time, and `move` resumes it until it ends or another takes its place. That is all that
// Stop needs, and the machine keeps its state.
import { errorsOf, type Answer, type Diagnostic, type Point, type Reply } from '../library/answers';
import type { Scene } from '../library/answers';
import type { Canvas, Frame, Gesture } from '../library/bridge';
import { Library } from '../library/client';
import { checker } from './checker';
import type { Edit, Moment } from './links';
import { filesOf } from './project';
import { Signal } from './signal';
import { workspace } from './workspace';

const REOPEN_DELAY = 200;

/** After an edit, the run returns to its step only if that takes no longer than this. */
const RETURN_MILLISECONDS = 500;

const AT_START: Partial<Reply> = { step: 0, status: 'paused' };

function commandFor({ file, line, watch, condition }: Point): string {
  const where = watch === undefined ? `break ${file}:${line}` : `watch ${watch}`;
  return condition ? `${where} if ${condition}` : where;
}

class Stepper {
  /** False while the program does not assemble or load. */
  isOpen = false;
  isMoving = false;
  /** From opening the program, or from a move that ran out of memory. */
  diagnostics: Diagnostic[] = [];
  position = AT_START;
  /** Why the last move ended. */
  reason = '';
  scene: Scene | null = null;
  /** Set by the interface: where the next frame is to be drawn, if anywhere. */
  canvas: () => Canvas | null = () => null;
  /** The view's settings, which outlast a run. */
  readonly choices = new Map<string, string>([['layout', 'stage']]);

  readonly reopened = new Signal();
  /** The position, a word or the state of moving has changed. */
  readonly moved = new Signal();
  readonly drawn = new Signal<Frame & { canvas: Canvas | null }>();
  readonly pointsChanged = new Signal();

  private readonly library = new Library();
  private edits: Edit[] = [];
  private opening = Promise.resolve();
  private timer: number | null = null;
  private moves = 0;
  private isDrawing = false;
  private wantsFrame = false;

  constructor() {
    // Its worker starts while the first program is being checked.
    this.library.call('sync').catch(() => undefined);
    workspace.opened.always((moment) => {
      for (const key of ['show', 'pe']) this.choices.delete(key);
      this.choices.set('scene', 'auto').set('zoom', '100');
      this.position = AT_START;
      this.reopen();
      if (moment) void this.visit(moment);
    });
    workspace.changed.always(() => {
      this.stop();
      clearTimeout(this.timer ?? undefined);
      this.timer = window.setTimeout(() => this.reopen(), REOPEN_DELAY);
    });
  }

  get step(): number {
    return this.position.step ?? 0;
  }

  get isOver(): boolean {
    return ['halted', 'fault', 'limit'].includes(this.position.status ?? '');
  }

  get isBusy(): boolean {
    return this.isMoving || Boolean(this.scene?.playing);
  }

  get moment(): Moment {
    return { step: this.step, edits: this.edits };
  }

  /** Waits until the run is of the project as it is now. */
  async ready(): Promise<boolean> {
    if (this.timer !== null) this.reopen();
    for (let waited; waited !== this.opening; await waited) waited = this.opening;
    return this.isOpen;
  }

  /** A command that only looks. */
  ask(line: string): Promise<Answer<Reply>> {
    return this.library.call('debug', line);
  }

  complete(line: string): Promise<string[]> {
    return this.library.call('complete', line);
  }

  /** Any command. Null if there is no run, or if another command or Stop cut it short. */
  async obey(line: string): Promise<Answer<Reply> | null> {
    if (!(await this.ready())) return null;
    const answer = await this.move(line);
    const assignment = /^\s*set\s+(.*)/i.exec(line)?.[1];
    if (assignment && answer && !errorsOf(answer)) {
      const { step } = this;
      this.edits = [...this.edits.filter((edit) => edit.step <= step), { step, assignment }];
    }
    return answer;
  }

  /** From the start if the run is over, and else onwards. */
  async run(): Promise<void> {
    if (await this.ready()) await this.move(this.isOver || this.step === 0 ? 'run' : 'continue');
  }

  async play(): Promise<void> {
    if (!(await this.ready())) return;
    this.stop();
    this.reason = '';
    await this.library.call('play', true);
    this.redraw();
  }

  stop(): void {
    this.moves++;
    if (this.scene?.playing) void this.library.call('play', false).then(() => this.redraw());
  }

  async choose(key: string, value: string): Promise<string> {
    this.choices.set(key, value);
    const refusal = this.isOpen ? await this.library.call('set', key, value) : '';
    this.redraw();
    return refusal;
  }

  gesture(gesture: Gesture, x = 0, y = 0): void {
    void this.library.call('gesture', gesture, x, y).then(() => this.redraw());
  }

  /** Gives the debugger the project's breakpoints and watches, and keeps those that it takes. */
  async setPoints(points: Point[]): Promise<void> {
    workspace.project.points = points;
    workspace.touch();
    this.pointsChanged.emit();
    if (!(await this.ready())) return;
    await this.sendPoints();
    if (workspace.project.points === points) await this.readPoints();
  }

  async readPoints(): Promise<void> {
    const { project } = workspace;
    const { breakpoints } = (await this.ask('info breakpoints')).json;
    if (!breakpoints) return;
    project.points = breakpoints.map(({ file, line, watch, condition }) =>
      watch === undefined ? { file, line, condition } : { watch, condition },
    );
    workspace.touch();
    this.pointsChanged.emit();
  }

  /** Draws at the next chance, and goes on drawing while anything moves. */
  redraw(): void {
    this.wantsFrame = true;
    if (this.isDrawing) return;
    this.isDrawing = true;
    void this.animate().finally(() => (this.isDrawing = false));
  }

  private async animate(): Promise<void> {
    let last: number | null = null;
    while (this.wantsFrame) {
      const now = await new Promise<number>(requestAnimationFrame);
      const canvas = this.canvas();
      this.wantsFrame = false;
      const frame = await this.library.call(
        'frame',
        Math.min(now - (last ?? now), 100) / 1e3,
        canvas,
      );
      last = now;
      if (!frame) continue;
      const before = this.scene;
      const { scene } = frame;
      this.scene = scene;
      this.choices.set('pe', String(scene.pe));
      this.wantsFrame ||= scene.busy && !this.isMoving;
      this.drawn.emit({ ...frame, canvas });
      const hasPlayed = scene.playing || before?.playing;
      if (hasPlayed && (scene.step !== this.step || scene.playing !== before?.playing))
        void this.ask('stats').then((answer) => this.arrive(answer));
    }
  }

  private async sendPoints(): Promise<void> {
    const commands = ['delete', ...workspace.project.points.map(commandFor)];
    await Promise.all(commands.map((command) => this.ask(command)));
  }

  private arrive(answer: Answer<Reply>): void {
    if (answer.json.status !== 'error' && answer.json.step !== undefined)
      this.position = answer.json;
    this.moved.emit();
  }

  private async move(line: string, deadline = Infinity): Promise<Answer<Reply> | null> {
    this.stop();
    const turn = this.moves;
    try {
      let answer = await this.ask(line);
      while (answer.json.reason === 'interrupted') {
        if (turn !== this.moves || performance.now() > deadline) {
          this.reason = 'interrupted';
          this.position = answer.json;
          return null;
        }
        this.isMoving = true;
        this.arrive(answer);
        answer = await this.ask('resume');
      }
      this.reason = answer.json.reason ?? this.reason;
      if (answer.json.reason)
        this.diagnostics = this.reason === 'memory' ? (answer.json.diagnostics ?? []) : [];
      if (answer.json.status !== 'error' || this.reason === 'memory') this.position = answer.json;
      return answer;
    } catch (error) {
      this.position = AT_START;
      this.reopen();
      throw error;
    } finally {
      this.isMoving = false;
      void this.library.call('sync').then(() => this.redraw());
      this.moved.emit();
    }
  }

  private async visit({ step, edits }: Moment): Promise<void> {
    for (const edit of edits)
      if (!(await this.obey(`goto ${edit.step}`)) || !(await this.obey(`set ${edit.assignment}`)))
        return;
    await this.obey(`goto ${step}`);
  }

  private reopen(): void {
    clearTimeout(this.timer ?? undefined);
    this.timer = null;
    this.stop();
    const open = (): Promise<void> => this.open();
    this.opening = this.opening.then(open, open);
  }

  private async open(): Promise<void> {
    const words = ['debug', ...(await checker.words()), '--max-steps', '0'];
    const { project } = workspace;
    const place = this.position;
    const answer = await this.library.request<Reply>(words, filesOf(project));
    this.isOpen = answer.status === 0;
    const refusal: Diagnostic = {
      severity: 'error',
      file: null,
      line: null,
      column: null,
      message: answer.messages,
    };
    this.diagnostics = answer.json.diagnostics ?? (this.isOpen ? [] : [refusal]);
    this.edits = [];
    this.reason = '';
    this.scene = null;
    if (this.isOpen) {
      const hasPicture = project.loads.some(({ file }) => /\.(png|pgm)$/i.test(file));
      this.choices.set('palette', hasPicture ? 'grey' : 'heat');
      for (const [key, value] of this.choices) void this.library.call('set', key, value);
      const goal = place.status === 'halted' ? Number.MAX_SAFE_INTEGER : (place.step ?? 0);
      if (!(await this.move(`goto ${goal}`, performance.now() + RETURN_MILLISECONDS)))
        await this.move('goto 0');
      await this.sendPoints();
    }
    this.reopened.emit();
    this.moved.emit();
  }
}

export const stepper = new Stepper();
