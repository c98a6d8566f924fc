// The examples and labs that the library carries, as projects.
import { t } from '../language';
import { errorsOf } from '../library/answers';
import { helper } from '../library/client';
import firstSource from '../tour/matrix_add.asm';
import { fromUtf8, utf8 } from './bytes';
import {
  addFile,
  FormatError,
  newProject,
  SETTINGS,
  type Project,
  type ProjectFile,
} from './project';

export interface Catalogue {
  examples: { name: string; summary: string }[];
  labs: { name: string; title: string }[];
}

/** The page has its own, shorter text of this example, whose data is in the two grids. */
export const FIRST_EXAMPLE = 'matrix_add';
const FIRST_OPTIONS = '--load A=programs/data/a.csv --load B=programs/data/b.csv';

export async function catalogue(): Promise<Catalogue> {
  const { examples = [], labs = [] } = (await helper.request<Catalogue>(['examples'])).json;
  return { examples, labs };
}

async function copyOut(name: string) {
  const answer = await helper.request<{ source: string; sources: Record<string, string> }>([
    'examples',
    '-o',
    '-',
    '--',
    name,
  ]);
  if (answer.status !== 0) throw new FormatError(errorsOf(answer));
  return answer.json;
}

/** With the tables and settings of the command that the example suggests in a "Try:" comment. */
export async function exampleProject(name: string): Promise<Project> {
  const isFirst = name === FIRST_EXAMPLE;
  const source = isFirst ? firstSource : ((await copyOut(name)).source ?? '');
  const project = newProject(`${name}.asm`, source, name);
  const suggested = isFirst ? FIRST_OPTIONS : (/^; Try:.*/m.exec(source)?.[0] ?? '');
  for (const [, option, value = ''] of suggested.matchAll(/--(\w+) (\S+)/g)) {
    const [place = '', file] = value.split('=programs/data/');
    const setting = SETTINGS.find((key) => key === option);
    if (setting) project.settings[setting] = value;
    if (option !== 'load' || !file) continue;
    const { bytes = utf8('') } = (await helper.request(['examples', file])).files[0] ?? {};
    const content = file.endsWith('.csv') ? fromUtf8(bytes) : bytes;
    project.loads.push({ place, file: addFile(project, { name: file, content }) });
  }
  return project;
}

/** The title in a lab file; null if the file is not one. */
export function labTitle({ name, content }: ProjectFile): string | null {
  if (!/\.json$/i.test(name) || typeof content !== 'string' || !content.includes('"reference"'))
    return null;
  try {
    const { title } = JSON.parse(content) as { title?: unknown };
    return typeof title === 'string' ? title : name;
  } catch {
    return name;
  }
}

/** The student's file begins as the starter. Beside it go the files that the starter or the sheet
 * names, such as an include or a baseline, but not those that the lab file names. */
export function labProject(files: ProjectFile[], name = ''): Project {
  const labFile = files.find((file) => labTitle(file) !== null);
  if (!labFile)
    throw new FormatError(
      t('Choose the lab file, such as lab.json, with all the files beside it.'),
    );
  const starter = files.find((file) => /^starter\.as[mk]$/i.test(file.name));
  const source = typeof starter?.content === 'string' ? starter.content : '';
  const main = `answer${starter?.name.slice(-4) ?? '.asm'}`;
  const project = newProject(main, source, labTitle(labFile) ?? '');
  const mentions = files.filter((file) => file === starter || /\.md$/i.test(file.name));
  const isWanted = ({ name }: ProjectFile): boolean =>
    /\.(asm|ask|inc|csv)$/i.test(name) &&
    !String(labFile.content).includes(`"${name}"`) &&
    mentions.some(({ content }) => String(content).includes(name));
  for (const file of files) if (file !== starter && isWanted(file)) addFile(project, file);
  project.lab = { name, files: [labFile, ...files.filter((file) => file !== labFile)], trial: 0 };
  return project;
}

export async function builtInLab(name: string): Promise<Project> {
  const { sources = {} } = await copyOut(name);
  const files = Object.entries(sources).map(([name, content]) => ({ name, content }));
  return labProject(files, name);
}
