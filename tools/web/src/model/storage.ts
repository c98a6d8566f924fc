// The browser's local storage, which may be full or forbidden. Each project has a key of its own.
import { count, parse, serialize, type Project } from './project';

const PREFIX = 'illiac.';
const WORK = 'work.';

export function recall(key: string): string | null {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** Null removes the key. False if the browser refused. */
export function remember(key: string, value: string | null): boolean {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, value);
    return true;
  } catch {
    return false;
  }
}

export interface Work {
  id: string;
  project: Project;
  /** In milliseconds since 1970. It also tells one revision from another. */
  saved: number;
}

/** Null if there is none. Throws if it cannot be read. */
export function loadWork(id: string): Work | null {
  const stored = recall(WORK + id);
  if (stored === null) return null;
  const { project, extras } = parse(stored);
  return { id, project, saved: count(extras.saved) };
}

export function saveWork({ id, project, saved }: Work): boolean {
  return remember(WORK + id, serialize(project, { saved }));
}

export function deleteWork(id: string): void {
  remember(WORK + id, null);
}

function keys(): string[] {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

export function idOfKey(key: string | null): string | null {
  return key?.startsWith(PREFIX + WORK) ? key.slice((PREFIX + WORK).length) : null;
}

/** The latest first. What cannot be read is left out, and left alone. */
export function listWork(): Work[] {
  const found = keys().flatMap((key) => {
    try {
      return loadWork(idOfKey(key) ?? '') ?? [];
    } catch {
      return [];
    }
  });
  return found.sort((a, b) => b.saved - a.saved);
}
