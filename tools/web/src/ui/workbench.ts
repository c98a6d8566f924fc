// The main screen: the source on one side, the run on the other, and the controls beneath.
import { t } from '../language';
import { checker } from '../model/checker';
import { stepper } from '../model/stepper';
import { isEmbedded, workspace } from '../model/workspace';
import { consolePanel } from './console';
import { costPanel } from './cost';
import { dataPanel } from './data';
import { shareLink, showMachine, showOpen, showShare } from './dialogs';
import { askText, button, fill, h, isShown } from './dom';
import { Editor } from './editor';
import { icon } from './icons';
import { labPanel, useTrial } from './labs';
import { manualPanel } from './manual';
import { sourcePanel } from './source';
import { splitter } from './splitter';
import { stagePanel } from './stage';
import { Tabs, type Panel } from './tabs';
import { tour } from './tour';
import { transport } from './transport';

type TabName = 'code' | 'lab' | 'data' | 'array' | 'cost' | 'console' | 'manual';

/** As in narrow.css. A narrow screen has the source in a tab, like the rest. */
const narrow = matchMedia('(max-width: 860px)');

function retitle(): void {
  askText(t('Rename'), t('Name'), workspace.project.title, (title) => {
    workspace.project.title = title;
    workspace.change();
    return undefined;
  });
}

function projectBar(): HTMLElement {
  const element = h('div', { class: 'project-bar' });
  const draw = (): void => {
    const { machine } = checker;
    const { title, lab } = workspace.project;
    const label = (text: string): HTMLElement => h('span', { class: 'label' }, text);
    const summary = machine ? t('{0} PEs · {1}', machine.pes, machine.network) : t('Machine');
    const openWhole = async (): Promise<unknown> => open(await shareLink(), '_blank', 'noopener');
    document.title = `${title} · illiac`;
    fill(
      element,
      !isEmbedded && [
        button([icon('open'), t('Open')], showOpen, { 'data-key': 'open' }),
        button(title, retitle, { class: 'title', title: t('Rename'), 'data-key': 'title' }),
        h(
          'span',
          { class: 'quiet saved' },
          workspace.state === 'saved' && t('Saved in this browser'),
        ),
      ],
      h('span', { class: 'grow' }),
      lab?.trial
        ? button([t('Inputs of trial {0}', lab.trial), icon('close')], () => useTrial(0), {
            class: 'trial',
            title: t('Go back to the sample data'),
          })
        : button([icon('machine'), label(summary)], showMachine, {
            title: t('Machine'),
            'data-key': 'machine',
          }),
      isEmbedded
        ? button(t('Open in the playground'), openWhole)
        : button([icon('share'), label(t('Share'))], showShare, { 'data-key': 'share' }),
    );
  };
  for (const signal of [checker.checked, workspace.stored, workspace.changed]) signal.on(draw);
  workspace.opened.on(draw);
  draw();
  return element;
}

export function workbench(lifetime: AbortSignal): Panel {
  const editor = new Editor();
  const tabs = new Tabs<TabName>(t('Views of the run'));
  const source = sourcePanel(editor);
  const data = dataPanel();
  const showArray = (): void => {
    if (tabs.current !== 'console') tabs.show('array');
  };
  const showResult = (): void => {
    if (!stepper.isOpen) return;
    const isPaused = !stepper.isOver && stepper.reason !== 'interrupted';
    if (isPaused) showArray();
    else if (['code', 'lab', 'manual'].includes(tabs.current ?? '')) tabs.show('data');
    data.reveal();
  };
  const panels: [TabName, string, Panel][] = [
    ['code', t('Code'), source],
    ['lab', t('Lab'), labPanel(() => tabs.show('data'))],
    ['data', t('Data'), data],
    ['array', t('Array'), stagePanel()],
    ['cost', t('Cost'), costPanel(editor)],
    ['console', t('Console'), consolePanel()],
    ['manual', t('Manual'), manualPanel()],
  ];
  const [, labTab] = panels.map((panel) => tabs.add(...panel));
  const panes = h('div', { class: 'panes' });
  const others = panels.slice(1).map(([, , panel]) => panel.element);
  const left = [source.element, source.problems];
  fill(panes, left, splitter(panes), tabs.list, others);
  const controls = transport(showResult, showArray);
  const element = h(
    'div',
    { class: 'screen workbench' },
    projectBar(),
    tour(() => tabs.show('array')),
    panes,
    controls.element,
  );

  const open = (isStepping: boolean): void => {
    const { lab, loads } = workspace.project;
    if (labTab) labTab.hidden = !lab;
    const first = narrow.matches && loads.length === 0 ? 'code' : 'data';
    tabs.show(isStepping ? 'array' : lab ? 'lab' : first);
  };
  workspace.opened.on((moment) => open(Boolean(moment?.step)));
  open(stepper.step > 0 && !stepper.isOver);
  editor.jumped.on(() => narrow.matches && tabs.show('code'));

  const onKey = (event: KeyboardEvent): void => {
    if (!isShown(element) || document.querySelector('dialog') || !controls.press(event)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener('keydown', onKey, { capture: true, signal: lifetime });
  narrow.addEventListener('change', () => tabs.current === 'code' && tabs.show('data'), {
    signal: lifetime,
  });
  lifetime.addEventListener('abort', () => editor.view.destroy());
  return { element, refresh: () => tabs.refresh() };
}
