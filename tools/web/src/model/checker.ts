// Assembles the program after every change, for its errors and its names.
import type { Assembly, Diagnostic, Machine, ProgramSymbol } from '../library/answers';
import { helper } from '../library/client';
import { filesOf, wordsOf, type Settings } from './project';
import { coalesce, Signal } from './signal';
import { workspace } from './workspace';

class Checker {
  diagnostics: Diagnostic[] = [];
  symbols: ProgramSymbol[] = [];
  machine: Machine | null = null;
  readonly checked = new Signal();

  private edition = 0;
  private names: string[] | undefined;
  /** Those who wait for the check in progress; null if there is none. */
  private waiting: (() => void)[] | null = null;

  constructor() {
    const run = coalesce(async () => {
      const { edition } = this;
      await this.check().finally(() => edition === this.edition && this.release());
    });
    const start = (): void => {
      this.edition++;
      this.waiting ??= [];
      run();
    };
    workspace.changed.always(start);
    workspace.opened.always(() => {
      Object.assign(this, { diagnostics: [], symbols: [], machine: null });
      start();
    });
  }

  /** False if the place is a name that the program does not have, as after a new one is pasted in. */
  uses(place: string): boolean {
    const name = /^(?!RG.\b)[\p{L}_][\p{L}\p{N}_]*/iu.exec(place)?.[0].toUpperCase();
    return !name || (this.names?.includes(name) ?? true);
  }

  /** What follows "run" or "debug". A table that the program does not use is kept, but not loaded. */
  async words(changes?: Partial<Settings>): Promise<string[]> {
    if (this.waiting) await new Promise<void>((resolve) => this.waiting?.push(resolve));
    const { project } = workspace;
    const loads = project.loads.filter(({ place }) => this.uses(place));
    // A trial fixes the machine, so another machine runs on the sample data.
    const lab = changes ? null : project.lab;
    return wordsOf({ ...project, lab, loads, settings: { ...project.settings, ...changes } });
  }

  private release(): void {
    for (const resolve of this.waiting ?? []) resolve();
    this.waiting = null;
  }

  private async check(): Promise<void> {
    const { edition } = this;
    const { project } = workspace;
    const words = ['asm', ...wordsOf(project), '--no-image'];
    const { json } = await helper.request<Assembly>(words, filesOf(project));
    if (edition !== this.edition) return;
    this.names = json.symbols?.map(({ name }) => name.toUpperCase());
    this.diagnostics = json.diagnostics ?? [];
    this.symbols = json.definitions ?? this.symbols;
    this.machine = json.machine ?? this.machine;
    this.checked.emit();
  }
}

export const checker = new Checker();
