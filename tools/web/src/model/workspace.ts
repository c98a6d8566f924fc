// The project that is open, and keeping it safe.
//
// An example or a link opens as a draft, which is not stored. The first change makes it a new piece
// of work, so nothing that is opened can replace anything. Two tabs on the same work follow each
// other; if both have changed it, the later one goes on as a copy.
import { t } from '../language';
import type { Moment } from './links';
import { newProject, type Project } from './project';
import { notices, Signal } from './signal';
import { idOfKey, loadWork, remember, saveWork, type Work } from './storage';

const SAVE_DELAY = 250;

export const isEmbedded = new URLSearchParams(location.search).has('embed');

const newId = (): string => Date.now().toString(36) + Math.random().toString(36).slice(2, 8);

class Workspace {
  project = newProject('program.asm', '');
  /** Null for a draft. */
  id: string | null = null;
  /** The address that opens it again, without the "#". */
  address = '';
  state: 'draft' | 'saved' | 'refused' = 'draft';

  /** Another project is open; the value is where to go in it. */
  readonly opened = new Signal<Moment | null>();
  /** The program, its data or its settings are different. */
  readonly changed = new Signal();
  readonly stored = new Signal();

  private revision = 0;
  private timer: number | null = null;

  constructor() {
    addEventListener('pagehide', () => this.flush());
    document.addEventListener('visibilitychange', () => this.flush());
    addEventListener('storage', (event) => {
      if (this.id && idOfKey(event.key) === this.id) this.follow(this.id);
    });
    addEventListener('beforeunload', (event) => {
      this.flush();
      if (this.state === 'refused') event.preventDefault();
    });
  }

  openDraft(project: Project, address: string, moment: Moment | null = null): void {
    if (!this.leave()) return;
    Object.assign(this, { project, address, id: null, state: 'draft' });
    this.opened.emit(moment);
  }

  openWork({ id, project, saved }: Work): void {
    if (!this.leave()) return;
    Object.assign(this, { project, id, address: `work=${id}`, state: 'saved', revision: saved });
    remember('last', id);
    this.opened.emit(null);
  }

  /** Opens something that exists nowhere else, such as a new file. */
  openNew(project: Project): void {
    this.openDraft(project, '');
    if (this.project === project) this.save();
  }

  /** Call this after changing the project. */
  change(): void {
    this.saveSoon();
    // A draft needs its own address at once, in case the page is reloaded.
    if (this.state === 'draft') this.flush();
    this.changed.emit();
  }

  /** For a change, such as a breakpoint, that is not worth turning a draft into work. */
  touch(): void {
    if (this.id) this.saveSoon();
  }

  saveSoon(): void {
    this.timer ??= window.setTimeout(() => this.flush(), SAVE_DELAY);
  }

  flush(): void {
    if (this.timer === null) return;
    clearTimeout(this.timer);
    this.timer = null;
    this.save();
  }

  /** False if the user would rather keep work that could not be saved. */
  private leave(): boolean {
    this.flush();
    if (this.state === 'refused') this.save();
    return (
      this.state !== 'refused' ||
      confirm(t('Your changes could not be saved. Leave them and open something else?'))
    );
  }

  private storedRevision(id: string): number | undefined {
    try {
      return loadWork(id)?.saved;
    } catch {
      return NaN;
    }
  }

  private save(): void {
    if (isEmbedded) return;
    if (this.id && (this.storedRevision(this.id) ?? this.revision) !== this.revision) {
      this.id = null;
      this.project.title = t('{0} (copy)', this.project.title);
      notices.emit(t('Another tab changed this work too, so yours was saved as a copy.'));
    }
    const id = this.id ?? newId();
    const saved = Math.max(Date.now(), this.revision + 1);
    if (saveWork({ id, project: this.project, saved })) {
      Object.assign(this, { id, address: `work=${id}`, state: 'saved', revision: saved });
      remember('last', id);
    } else {
      this.state = 'refused';
    }
    this.stored.emit();
  }

  private follow(id: string): void {
    if (this.timer !== null || this.state === 'refused') return;
    const work = loadWork(id);
    if (work && work.saved !== this.revision) this.openWork(work);
  }
}

export const workspace = new Workspace();
