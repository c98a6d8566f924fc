// What is round every screen: the header, the notices, the theme and the language.
import { language, setLanguage, t } from '../language';
import { router, type Screen } from '../model/router';
import { forgetListeners, notices } from '../model/signal';
import { stepper } from '../model/stepper';
import { recall, remember } from '../model/storage';
import { isEmbedded, workspace } from '../model/workspace';
import { showHelp } from './dialogs';
import { acceptDrops, button, download, fill, h, iconButton } from './dom';
import { openFiles } from './files';
import { labsScreen } from './labs';
import { networksScreen } from './networks';
import type { Panel } from './tabs';
import { workbench } from './workbench';

const MAX_NOTICES = 3;

const root = document.documentElement;
const shelf = h('div', { class: 'notices', role: 'alert' });
let lifetime = new AbortController();

function setTheme(theme: string): void {
  root.dataset.theme = theme === 'dark' ? 'dark' : 'light';
  void stepper.choose('theme', root.dataset.theme);
}

function switchTheme(): void {
  setTheme(root.dataset.theme === 'dark' ? 'light' : 'dark');
  remember('theme', root.dataset.theme ?? null);
}

function switchLanguage(): void {
  setLanguage(language() === 'zh' ? 'en' : 'zh');
  remember('language', language());
  build();
  document.getElementById('language')?.focus();
}

function showNotice(text: string): void {
  const notice: HTMLElement = h(
    'div',
    {},
    h('p', {}, text),
    iconButton('close', t('Close'), () => notice.remove()),
  );
  const others = [...shelf.children].filter((other) => other.textContent !== text);
  fill(shelf, others.slice(1 - MAX_NOTICES), notice);
}

function storageWarning(): HTMLElement {
  const { project } = workspace;
  const rescue = (): void => project.files.forEach(({ name, content }) => download(name, content));
  return h(
    'div',
    { class: 'warning-bar', role: 'alert' },
    h('p', {}, t('This browser refused to save your work: its storage is full or switched off.')),
    button(t('Download the files'), rescue),
  );
}

function build(): void {
  lifetime.abort();
  lifetime = new AbortController();
  forgetListeners();
  root.lang = language() === 'zh' ? 'zh-Hans' : 'en';
  const screens: [Screen, string, Panel][] = [
    ['program', t('Program'), workbench(lifetime.signal)],
    ['labs', t('Labs'), labsScreen()],
    ['networks', t('Networks'), networksScreen()],
  ];
  const links = screens.map(([name, label]) => button(label, () => router.show(name)));
  const other = language() === 'zh' ? ['EN', 'en'] : ['中文', 'zh-Hans'];
  const warning = h('div');
  const header = h(
    'header',
    {},
    h('h1', {}, h('span', { class: 'logo' }), h('span', { class: 'label' }, 'illiac')),
    h('nav', {}, links),
    button(other[0], switchLanguage, { id: 'language', lang: other[1], class: 'plain' }),
    iconButton('theme', t('Light or dark'), switchTheme),
    iconButton('help', t('Help'), showHelp),
  );
  const main = h(
    'main',
    {},
    warning,
    screens.map(([, , screen]) => screen.element),
    shelf,
  );
  fill(document.getElementById('page') ?? document.body, !isEmbedded && header, main);

  const show = (): void =>
    screens.forEach(([name, , screen], i) => {
      screen.element.hidden = name !== router.screen;
      links[i]?.setAttribute('aria-current', String(name === router.screen));
      if (name === router.screen) screen.refresh?.();
    });
  const warn = (): void => fill(warning, workspace.state === 'refused' && storageWarning());
  router.changed.on(show);
  workspace.stored.on(warn);
  workspace.opened.on(warn);
  show();
  warn();
  stepper.redraw();
}

/** `opening` opens the first project; its notices are kept for the interface. */
export async function start(opening: () => Promise<unknown>): Promise<void> {
  const preferred = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  setTheme(new URLSearchParams(location.search).get('theme') ?? recall('theme') ?? preferred);
  root.classList.toggle('embedded', isEmbedded);
  notices.always(showNotice);
  addEventListener('hashchange', () => document.querySelector('dialog')?.close());
  await opening();
  if (!isEmbedded) acceptDrops(document.body, openFiles);
  build();
}
