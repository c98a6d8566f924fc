// Assembles the program after every change, for its errors and its names.
import type { Assembly, Diagnostic, Machine, ProgramSymbol } from '../library/answers';
import { helper } from '../library/client';
import { filesOf, wordsOf } from './project';
import { coalesce, Signal } from './signal';
import { workspace } from './workspace';

class Checker {
  diagnostics: Diagnostic[] = [];
  symbols: ProgramSymbol[] = [];
  machine: Machine | null = null;
  readonly checked = new Signal();

  private edition = 0;

  constructor() {
    const run = coalesce(() => this.check());
    const start = (): void => {
      this.edition++;
      run();
    };
    workspace.changed.always(start);
    workspace.opened.always(() => {
      Object.assign(this, { diagnostics: [], symbols: [], machine: null });
      start();
    });
  }

  private async check(): Promise<void> {
    const { edition } = this;
    const { project } = workspace;
    const words = ['asm', ...wordsOf(project), '--no-image'];
    const { json } = await helper.request<Assembly>(words, filesOf(project));
    if (edition !== this.edition) return;
    this.diagnostics = json.diagnostics ?? [];
    this.symbols = json.definitions ?? this.symbols;
    this.machine = json.machine ?? this.machine;
    this.checked.emit();
  }
}

export const checker = new Checker();
