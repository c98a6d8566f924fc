// The Console tab: the debugger's own commands, on the same run.
import { t } from '../language';
import { stepper } from '../model/stepper';
import { workspace } from '../model/workspace';
import { download, fill, form, h, input, submitButton, suggestions } from './dom';
import type { Panel } from './tabs';

const MAX_ENTRIES = 200;
const MAX_REPLY = 50_000;

export function consolePanel(): Panel {
  const welcome = (): HTMLElement =>
    h(
      'p',
      { class: 'quiet' },
      t('Type a debugger command, such as “step 3” or “print RGA”. “help” lists them all.'),
    );
  const log = h(
    'div',
    { class: 'log', role: 'log', tabindex: 0, 'aria-label': t('Console') },
    welcome(),
  );
  const typed: string[] = [];
  let recalled = 0;

  const onkeydown = (event: KeyboardEvent): void => {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by || (box.value !== '' && box.value !== typed[recalled])) return;
    event.preventDefault();
    recalled = Math.min(Math.max(recalled + by, 0), typed.length);
    box.value = typed[recalled] ?? '';
  };
  const oninput = async (): Promise<void> => {
    const lines = stepper.isOpen ? await stepper.complete(box.value) : [];
    fill(
      list,
      lines.map((value) => h('option', { value })),
    );
  };
  const box: HTMLInputElement = input('', {
    'aria-label': t('Debugger command'),
    onkeydown,
    oninput,
  });
  const list = suggestions(box);

  const submit = async (): Promise<void> => {
    const line = box.value.trim() || (typed.at(-1) ?? 'help');
    if (line !== typed.at(-1)) typed.push(line);
    recalled = typed.length;
    box.value = '';
    const entry = log.appendChild(h('pre', {}, h('strong', {}, `> ${line}\n`)));
    const answer = await stepper.obey(line);
    const silence = stepper.isOpen ? t('Stopped') : t('Correct the errors to run the program.');
    const text = answer?.text ?? silence;
    entry.append(text.length > MAX_REPLY ? `${text.slice(0, MAX_REPLY)}…` : text);
    entry.append(h('span', { class: 'error' }, answer?.messages));
    if (log.children.length > MAX_ENTRIES) log.firstChild?.remove();
    log.scrollTop = log.scrollHeight;
    for (const file of answer?.files ?? []) download(file.name, file.bytes);
    if (answer) await stepper.readPoints();
  };
  workspace.opened.on(() => fill(log, welcome()));
  const line = form(submit, { class: 'row' }, box, list, submitButton(t('Send')));
  return { element: h('div', { class: 'panel console' }, log, line) };
}
