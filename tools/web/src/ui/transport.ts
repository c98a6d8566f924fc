// The bar that runs and steps the program, with its timeline.
import { t } from '../language';
import { stepper } from '../model/stepper';
import {
  button,
  fill,
  h,
  iconButton,
  input,
  select,
  form,
  dialog,
  field,
  submitButton,
} from './dom';
import { icon } from './icons';

/** In steps a second, as the view names them. */
const SPEEDS = ['0.5', '1', '2', '4', '8', '30', '300'];

export interface Transport {
  element: HTMLElement;
  /** False if the key is not one of its own. */
  press(event: KeyboardEvent): boolean;
}

function stateName(): string {
  const { status } = stepper.position;
  if (!stepper.isOpen) return stepper.diagnostics.length > 0 ? t('Cannot run') : '';
  if (stepper.isBusy) return t('Running');
  if (status === 'halted') return t('Finished');
  if (status === 'fault') return t('Fault');
  const reasons: Record<string, string> = {
    breakpoint: t('At a breakpoint'),
    watchpoint: t('A watch fired'),
    interrupted: t('Stopped'),
    memory: t('Out of memory'),
  };
  return reasons[stepper.reason] ?? (stepper.step === 0 ? t('Ready') : t('Paused'));
}

/** The share of PEs enabled along the run, as the outline of a bar chart. */
function outline(shares: number[]): string {
  const corners = shares.flatMap((share, i) =>
    [i, i + 1].map((edge) => `${(100 * edge) / shares.length}% ${96 - 96 * share}%`),
  );
  return `polygon(0 100%, ${[...corners, '100% 100%'].join()})`;
}

function askStep(go: (command: string) => void): void {
  const box = input(String(stepper.step), { type: 'number', min: 0, required: true });
  const submit = (): void => {
    shown.close();
    go(`goto ${box.valueAsNumber}`);
  };
  const parts = [field(t('Step number'), box), submitButton(t('OK'))];
  const shown = dialog(t('Go to a step'), form(submit, { class: 'stack' }, parts));
  box.select();
}

/** The callbacks bring the right tab into sight. */
export function transport(onRun: () => void, onStep: () => void): Transport {
  const go = (command: string): void => {
    onStep();
    void stepper.obey(command);
  };
  const runOrStop = (): void => {
    if (stepper.isBusy) stepper.stop();
    else void stepper.run().then(onRun);
  };
  const play = (): void => {
    onStep();
    if (stepper.scene?.playing) stepper.stop();
    else void stepper.play();
  };
  const run = button('', runOrStop, { class: 'primary run', title: 'Ctrl+Enter' });
  const animate = iconButton('play', t('Animate'), play);
  const speed = select(
    SPEEDS.map((value) => [value, t('{0}/s', value)]),
    stepper.choices.get('speed') ?? '1',
    { 'aria-label': t('Steps a second'), onchange: () => stepper.choose('speed', speed.value) },
  );
  const slider: HTMLInputElement = h('input', {
    type: 'range',
    min: 0,
    'aria-label': t('Timeline'),
    title: t('The bars show the share of PEs that are enabled.'),
    oninput: () => void stepper.obey(`goto ${slider.value}`),
  });
  const bars = h('div', { class: 'bars' });
  const place = button('', () => askStep(go), { class: 'place', title: t('Go to a step') });
  const state = h('span', { class: 'state', role: 'status' });
  const step = button([icon('step'), t('Step')], () => go('step'), { class: 'step', title: 'F8' });

  const element = h(
    'div',
    { class: 'transport', role: 'group', 'aria-label': t('Run and step') },
    run,
    h(
      'div',
      { class: 'moves' },
      iconButton('restart', t('Restart'), () => void stepper.obey('goto 0')),
      iconButton('reverse', t('Back to a breakpoint'), () => go('reverse-continue')),
      iconButton('back', t('Back'), () => go('back')),
      step,
      iconButton('over', t('Step over a macro or call'), () => go('next')),
    ),
    h('div', { class: 'moves playing' }, animate, speed),
    h('div', { class: 'timeline' }, bars, slider),
    h('div', { class: 'where' }, place, state),
  );

  const draw = (): void => {
    const { scene, isBusy, isOver } = stepper;
    const goesOn = stepper.step > 0 && !isOver;
    const label = isBusy ? t('Stop') : goesOn ? t('Continue') : t('Run');
    if (run.textContent !== label) fill(run, icon(isBusy ? 'stop' : 'run'), label);
    animate.setAttribute('aria-pressed', String(Boolean(scene?.playing)));
    const length = Math.max(scene?.length ?? 0, stepper.step);
    slider.max = String(length);
    if (!slider.matches(':active')) slider.value = String(stepper.step);
    slider.parentElement?.style.setProperty('--done', `${(100 * stepper.step) / (length || 1)}%`);
    bars.style.clipPath = outline(scene?.timeline ?? []);
    place.textContent = scene?.measured
      ? t('Step {0} of {1}', stepper.step, length)
      : t('Step {0}', stepper.step);
    if (state.textContent !== stateName()) state.textContent = stateName();
    state.dataset.state = stepper.isOpen ? stepper.position.status : 'fault';
  };
  stepper.moved.on(draw);
  stepper.drawn.on(draw);
  draw();

  const press = ({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): boolean => {
    if (key === 'Enter' && (ctrlKey || metaKey)) runOrStop();
    else if (key === 'F8') go(shiftKey ? 'next' : 'step');
    else if (key === 'F7') go(shiftKey ? 'reverse-continue' : 'back');
    else return false;
    return true;
  };
  return { element, press };
}
