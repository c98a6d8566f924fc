// A piece of the user's work, and the form in which it is stored and shared.
import type { NamedBytes, Point } from '../library/answers';
import { t } from '../language';
import { fromBase64, toBase64, utf8 } from './bytes';

/** Of saved work and of links. A change of format needs a new number, and a way to read the old. */
export const FORMAT = 1;

export const MAX_FILES = 64;
export const MAX_FILE_BYTES = 16 << 20;

/** Text is edited; bytes are a table or a picture, kept as they came. */
export interface ProjectFile {
  name: string;
  content: string | Uint8Array;
}

/** Each is the value of the command-line option of that name, or empty for the default. */
export const SETTINGS = [
  'machine',
  'pes',
  'width',
  'memory',
  'banks',
  'net',
  'cost',
  'define',
] as const;
export type Settings = Record<(typeof SETTINGS)[number], string>;

export interface Lab {
  /** Of a lab that comes with illiac; empty for a teacher's own. */
  name: string;
  /** The lab file comes first. */
  files: ProjectFile[];
  /** The trial whose inputs the stepper uses, or 0. */
  trial: number;
}

export interface Project {
  title: string;
  /** The name of the file that runs. */
  main: string;
  files: ProjectFile[];
  loads: { place: string; file: string }[];
  settings: Settings;
  points: Point[];
  lab: Lab | null;
}

export function newProject(name: string, source: string, title = name): Project {
  const settings = Object.fromEntries(SETTINGS.map((key) => [key, ''])) as Settings;
  const files = [{ name, content: source }];
  return { title, main: name, files, loads: [], settings, points: [], lab: null };
}

export const isProgram = (name: string): boolean => /\.(asm|ask)$/i.test(name);

export function findFile(project: Project, name: string): ProjectFile | undefined {
  return project.files.find((file) => file.name === name);
}

/** A name that the command line and the debugger take for one file of this folder. */
export function safeName(name: string): string {
  return name.replace(/[\p{Cc}/\\:=]|^-/gu, '_').slice(-120) || '_';
}

/** Adds a file without replacing any, and gives the name that it got. */
export function addFile(project: Project, file: ProjectFile): string {
  const wanted = safeName(file.name);
  let name = wanted;
  for (let n = 2; findFile(project, name); n++) name = wanted.replace(/(\.[^.]*)?$/, `-${n}$1`);
  project.files.push({ name, content: file.content });
  return name;
}

export function bytesOf({ content }: ProjectFile): Uint8Array {
  return typeof content === 'string' ? utf8(content) : content;
}

export const labPath = (lab: Lab): string => `lab/${lab.files[0]?.name ?? ''}`;

/** Everything that a command may read. */
export function filesOf(project: Project): NamedBytes[] {
  const lab = project.lab?.files.map((file) => ({ ...file, name: `lab/${file.name}` })) ?? [];
  return [...project.files, ...lab].map((file) => ({ name: file.name, bytes: bytesOf(file) }));
}

/** The program and its options, as they follow "run" or "debug". */
export function wordsOf(project: Project): string[] {
  const { settings } = project;
  if (project.lab?.trial)
    return [project.main, '--lab', labPath(project.lab), '--trial', String(project.lab.trial)];
  const options = SETTINGS.flatMap((key) =>
    (key === 'define' ? settings[key].split(/\s+/) : [settings[key]])
      .filter((value) => value !== '')
      .flatMap((value) => [`--${key}`, value]),
  );
  const loads = project.loads.flatMap(({ place, file }) => ['--load', `${place}=${file}`]);
  return [project.main, ...options, ...loads];
}

/** As JSON. `extras` are stored beside the project. */
export function serialize(project: Project, extras: object): string {
  return JSON.stringify({ version: FORMAT, ...extras, ...project }, (_, value: unknown) =>
    value instanceof Uint8Array ? { base64: toBase64(value) } : value,
  );
}

/** Its message is for the user. */
export class FormatError extends Error {}

type Fields = Record<string, unknown>;

function need(holds: boolean): asserts holds {
  if (!holds) throw new TypeError();
}

function fields(value: unknown): Fields {
  need(typeof value === 'object' && value !== null);
  return value as Fields;
}

function text(value: unknown): string {
  need(typeof value === 'string');
  return value;
}

export function count(value: unknown): number {
  need(Number.isSafeInteger(value) && (value as number) >= 0);
  return value as number;
}

function list<Item>(value: unknown, read: (item: Fields) => Item, limit = MAX_FILES): Item[] {
  need(Array.isArray(value) && value.length <= limit);
  return value.map((item) => read(fields(item)));
}

function readFile({ name, content }: Fields): ProjectFile {
  need(name === safeName(text(name)));
  return {
    name,
    content: typeof content === 'string' ? content : fromBase64(text(fields(content).base64)),
  };
}

function readPoint({ file, line, watch, condition }: Fields): Point {
  const where =
    watch === undefined ? { file: text(file), line: count(line) } : { watch: text(watch) };
  return condition === undefined ? where : { ...where, condition: text(condition) };
}

function readLab({ name, files, trial }: Fields): Lab {
  return { name: text(name), files: list(files, readFile), trial: count(trial) };
}

/** Trusts nothing: throws unless the text is a whole project. */
export function parse(json: string): { project: Project; extras: Fields } {
  const stored = fields(JSON.parse(json));
  if (count(stored.version) > FORMAT)
    throw new FormatError(t('This was made by a newer version of the playground.'));
  const settings = fields(stored.settings);
  const project: Project = {
    title: text(stored.title),
    main: text(stored.main),
    files: list(stored.files, readFile),
    loads: list(stored.loads, ({ place, file }) => ({ place: text(place), file: text(file) })),
    settings: Object.fromEntries(
      SETTINGS.map((key) => [key, text(settings[key] ?? '')]),
    ) as Settings,
    points: list(stored.points, readPoint, 10_000),
    lab: stored.lab === null ? null : readLab(fields(stored.lab)),
  };
  need(typeof findFile(project, project.main)?.content === 'string');
  return { project, extras: stored };
}
