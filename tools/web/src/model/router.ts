// What follows "#" in the page's address says what is open.
import { t } from '../language';
import { builtInLab, exampleProject, FIRST_EXAMPLE } from './catalogue';
import { damagedLink, unpack } from './links';
import { FormatError, newProject } from './project';
import { notices, Signal } from './signal';
import { listWork, loadWork, recall } from './storage';
import { isEmbedded, workspace } from './workspace';

export type Screen = 'program' | 'labs' | 'networks';

function openStored(id: string): void {
  let work;
  try {
    work = loadWork(id);
  } catch (error) {
    throw error instanceof FormatError ? error : new FormatError(t('This saved work is damaged.'));
  }
  if (!work) throw new FormatError(t('That work is not in this browser. Use Share to send work.'));
  workspace.openWork(work);
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw damagedLink();
  }
}

async function open(address: string): Promise<void> {
  const [, kind, value = ''] = /^(\w+)=(.*)$/s.exec(address) ?? [];
  const started = kind === 'lab' && listWork().find(({ project }) => project.lab?.name === value);
  if (started && !isEmbedded) {
    workspace.openWork(started);
  } else if (kind === 'work') {
    openStored(value);
  } else if (kind === 'example') {
    workspace.openDraft(await exampleProject(decode(value)), address);
  } else if (kind === 'lab') {
    workspace.openDraft(await builtInLab(decode(value)), address);
  } else if (kind === 'source') {
    const source = decode(value).replace(/\r\n?/g, '\n');
    workspace.openDraft(newProject('program.asm', source, t('Shared program')), address);
  } else if (kind === 'share') {
    const { project, moment } = await unpack(value);
    workspace.openDraft(project, address, moment);
  } else {
    throw damagedLink();
  }
}

const PLACES = new Map<string, Screen>([
  ['labs', 'labs'],
  ['networks', 'networks'],
  ['quiz', 'networks'],
]);

class Router {
  /** One of PLACES, or empty for the open project. */
  place = '';
  readonly changed = new Signal();
  private hasProject = false;

  get screen(): Screen {
    return PLACES.get(this.place) ?? 'program';
  }

  async start(): Promise<void> {
    addEventListener('hashchange', () => void this.follow(location.hash.slice(1)));
    workspace.stored.always(() => this.writeAddress());
    workspace.opened.always(() => (this.hasProject = true));
    await this.follow(location.hash.slice(1));
  }

  /** As a link would, so that the browser's Back button returns. */
  go(address: string): Promise<void> {
    workspace.flush();
    history.pushState(null, '', `#${address}`);
    return this.follow(address);
  }

  show(screen: Screen): Promise<void> {
    return this.go(screen === 'program' ? workspace.address : screen);
  }

  private async follow(address: string): Promise<void> {
    const place = PLACES.has(address) ? address : '';
    if (!place && address && address !== workspace.address) await this.attempt(address);
    const last = isEmbedded ? null : recall('last');
    if (!this.hasProject && last) await open(`work=${last}`).catch(() => undefined);
    if (!this.hasProject) await open(`example=${FIRST_EXAMPLE}`);
    this.place = place;
    this.writeAddress();
    this.changed.emit();
  }

  private async attempt(address: string): Promise<void> {
    try {
      await open(address);
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      notices.emit(error.message);
    }
  }

  private writeAddress(): void {
    const address = this.place || workspace.address;
    if (location.hash !== `#${address}`) history.replaceState(null, '', `#${address}`);
  }
}

export const router = new Router();
