// Building elements. A string child is always text, never markup.
import { t } from '../language';
import { blobOf } from '../model/bytes';
import { icon, type IconName } from './icons';

export type Child = Node | string | null | undefined | false | Child[];

type Attributes = Record<
  string,
  string | number | boolean | undefined | ((event: never) => unknown)
>;

function flatten(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? flatten(child) : child || []));
}

/** An attribute named "on…" is a listener; one that is false or undefined is left out. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value as () => void);
    else if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? '' : String(value));
  }
  element.append(...flatten(children));
  return element;
}

/** Replaces the children. The focus passes to the new element with the same `data-key`. */
export function fill(parent: Element, ...children: Child[]): void {
  const focused = document.activeElement;
  const key = parent.contains(focused) && focused?.getAttribute('data-key');
  parent.replaceChildren(...flatten(children));
  if (key) parent.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)?.focus();
}

export const isShown = (element: HTMLElement): boolean => element.offsetParent !== null;

export function button(label: Child, onclick: () => unknown, attributes: Attributes = {}) {
  return h('button', { type: 'button', onclick, ...attributes }, label);
}

export function iconButton(
  name: IconName,
  label: string,
  onclick: () => unknown,
  attributes: Attributes = {},
): HTMLButtonElement {
  const naming = { class: 'icon', title: label, 'aria-label': label, 'data-key': label };
  return button(icon(name), onclick, { ...naming, ...attributes });
}

/** A box for names and numbers, which a phone must not capitalise or correct. */
export function input(value: string, attributes: Attributes = {}): HTMLInputElement {
  const plain = { autocomplete: 'off', autocapitalize: 'off', autocorrect: 'off' };
  return h('input', { value, ...plain, spellcheck: 'false', ...attributes });
}

/** A value, or a value and its label. */
export type Choice = string | [string, string];

export function options(choices: Choice[], chosen = ''): HTMLOptionElement[] {
  return choices.map((choice) => {
    const [value, label] = typeof choice === 'string' ? [choice, choice] : choice;
    return h('option', { value, selected: value === chosen }, label);
  });
}

export const select = (choices: Choice[], chosen: string, attributes: Attributes = {}) =>
  h('select', attributes, options(choices, chosen));

export function field(label: string, control: Child, hint?: string): HTMLElement {
  return h(
    'label',
    { class: 'field' },
    h('span', {}, label),
    control,
    hint && h('small', {}, hint),
  );
}

export function form(submit: () => unknown, attributes: Attributes, ...children: Child[]) {
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    submit();
  };
  return h('form', { onsubmit, ...attributes }, children);
}

export const submitButton = (label: string): HTMLButtonElement =>
  h('button', { type: 'submit', class: 'primary' }, label);

let lists = 0;

/** Offers these values in a box that takes any. */
export function suggestions(box: HTMLInputElement, values: Choice[] = []) {
  const list = h('datalist', { id: `list-${++lists}` }, options(values));
  box.setAttribute('list', list.id);
  return list;
}

export function table(headings: string[], rows: Child[][]): HTMLElement {
  const head = headings.map((heading) => h('th', { scope: 'col' }, heading));
  const body = rows.map((row) => h('tr', {}, ...row.map((cell) => h('td', {}, cell))));
  const whole = h('table', {}, h('thead', {}, h('tr', {}, head)), h('tbody', {}, body));
  return h('div', { class: 'table', tabindex: 0 }, whole);
}

export const preformatted = (text: string): Child =>
  text.trim() && h('pre', { tabindex: 0 }, text.trimEnd());

export const problem = (text: string): Child =>
  text.trim() && h('p', { class: 'problem', role: 'alert' }, text.trim());

export function dialog(title: string, ...children: Child[]): HTMLDialogElement {
  const close = iconButton('close', t('Close'), () => box.close());
  const box: HTMLDialogElement = h(
    'dialog',
    {
      'aria-label': title,
      onclose: () => box.remove(),
      onpointerdown: (event: Event) => event.target === box && box.close(),
    },
    h('div', {}, h('div', { class: 'heading' }, h('h2', {}, title), close), children),
  );
  document.body.append(box);
  box.showModal();
  // On a phone, that would cover the dialog with a keyboard.
  if (!matchMedia('(pointer: coarse)').matches)
    box.querySelector<HTMLElement>('input, select')?.focus();
  return box;
}

/** Asks for one line of text. `accept` may refuse it by giving a reason. */
export function askText(
  title: string,
  label: string,
  value: string,
  accept: (text: string) => string | undefined,
): void {
  const box = input(value, { required: true });
  const message = h('div');
  const submit = (): void => {
    const refusal = accept(box.value.trim());
    if (refusal) fill(message, problem(refusal));
    else shown.close();
  };
  const parts = [field(label, box), message, submitButton(t('OK'))];
  const shown = dialog(title, form(submit, { class: 'stack' }, parts));
  box.select();
}

export function download(name: string, content: string | Uint8Array): void {
  const href = URL.createObjectURL(blobOf(content, 'application/octet-stream'));
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function chooseFiles(take: (files: File[]) => unknown, multiple = true): void {
  const onchange = (): unknown => take([...(chooser.files ?? [])]);
  const chooser: HTMLInputElement = h('input', { type: 'file', multiple, onchange });
  chooser.click();
}

export function acceptDrops(target: HTMLElement, take: (files: File[]) => unknown): void {
  const handle = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === 'drop') take([...event.dataTransfer.files]);
  };
  target.addEventListener('dragover', handle);
  target.addEventListener('drop', handle);
}
