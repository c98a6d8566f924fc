// Files from the user's disk. The library decides whether each is text, a table or neither.
import { t } from '../language';
import { helper } from '../library/client';
import { labProject, labTitle } from '../model/catalogue';
import { checker } from '../model/checker';
import { addFile, bytesOf, FormatError, isProgram, newProject, safeName } from '../model/project';
import { MAX_FILE_BYTES, MAX_FILES, type Project, type ProjectFile } from '../model/project';
import { router } from '../model/router';
import { notices } from '../model/signal';
import { workspace } from '../model/workspace';
import { askText } from './dom';

const isText = (name: string): boolean => /\.(asm|ask|inc|json|md)$/i.test(name);

async function read(file: File, asData: boolean): Promise<ProjectFile> {
  const name = safeName(file.name);
  if (file.size > MAX_FILE_BYTES)
    throw new FormatError(t('{0} is larger than the limit of {1} MB.', name, MAX_FILE_BYTES >> 20));
  const buffer = await file.arrayBuffer().catch(() => {
    throw new FormatError(
      t('{0} cannot be read. If it is a folder, choose the files in it.', name),
    );
  });
  const bytes = new Uint8Array(buffer);
  if (asData || !isText(name)) return { name, content: bytes };
  const { status, text, messages } = await helper.call('decode', bytes);
  if (status !== 0) throw new FormatError(`${name}: ${messages}`);
  return { name, content: text };
}

async function checkTable(file: ProjectFile): Promise<void> {
  const { status, messages } = await helper.call('table', file.name, bytesOf(file));
  if (status !== 0) throw new FormatError(messages);
}

function checkRoom(count: number): void {
  if (count > MAX_FILES)
    throw new FormatError(t('A program can have at most {0} files.', MAX_FILES));
}

/** Takes all of the files, or none and says why. */
async function take(
  files: File[],
  use: (files: ProjectFile[]) => unknown,
  asData = false,
): Promise<void> {
  try {
    checkRoom(files.length);
    if (files.length > 0) await use(await Promise.all(files.map((file) => read(file, asData))));
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    notices.emit(error.message);
  }
}

export function setLoad(place: string, file: string | null): void {
  const { project } = workspace;
  const index = project.loads.findIndex((load) => load.place.toUpperCase() === place.toUpperCase());
  project.loads.splice(
    index < 0 ? Infinity : index,
    1,
    ...(file === null ? [] : [{ place, file }]),
  );
  workspace.change();
}

export function askWhereToLoad(file: string): void {
  const stem = file.replace(/\..*/, '').toUpperCase();
  const names = checker.symbols.filter((symbol) => symbol.kind === 'rows').map(({ name }) => name);
  const isMissing = checker.diagnostics.some(({ message }) =>
    message.toUpperCase().startsWith(`'${stem}'`),
  );
  const free = names.find((name) => !workspace.project.loads.some(({ place }) => place === name));
  const guess =
    names.find((name) => name.toUpperCase() === stem) ?? (isMissing ? stem : (free ?? stem));
  askText(t('Load {0}', file), t('Into which name of the program?'), guess, (place) => {
    setLoad(place, file);
    return undefined;
  });
}

export function openProject(project: Project): Promise<void> {
  history.pushState(null, '');
  workspace.openNew(project);
  return router.show('program');
}

async function add(files: ProjectFile[]): Promise<void> {
  const { project } = workspace;
  const tables = files.filter((file) => typeof file.content !== 'string');
  checkRoom(project.files.length + files.length);
  await Promise.all(tables.map(checkTable));
  for (const file of files) {
    const name = addFile(project, file);
    if (project.lab && isProgram(name)) project.main = name;
    if (tables.includes(file)) askWhereToLoad(name);
  }
  workspace.change();
}

/** Adds them to the open project. */
export const addFiles = (files: File[]): Promise<void> => take(files, add);

export const openLab = (files: File[]): Promise<void> =>
  take(files, (read) => openProject(labProject(read)));

/** A lab or a program becomes new work. Data, or an answer to the open lab, joins what is open. */
export function openFiles(files: File[]): Promise<void> {
  return take(files, async (read) => {
    if (read.some((file) => labTitle(file) !== null)) return openProject(labProject(read));
    const main = read.find((file) => isProgram(file.name));
    if (!main || workspace.project.lab) return add(read);
    await openProject(newProject(main.name, main.content as string));
    if (read.length > 1) await add(read.filter((file) => file !== main));
  });
}

export function loadInto(place: string, files: File[]): Promise<void> {
  const use = async ([file]: ProjectFile[]): Promise<void> => {
    if (!file) return;
    checkRoom(workspace.project.files.length + 1);
    await checkTable(file);
    setLoad(place, addFile(workspace.project, file));
  };
  return take(files.slice(0, 1), use, true);
}
