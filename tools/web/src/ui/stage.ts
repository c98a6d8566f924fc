// The Array tab: the last instruction, the view's own drawing, and the inspector.
import { t } from '../language';
import type { Scene } from '../library/answers';
import type { Canvas } from '../library/bridge';
import { checker } from '../model/checker';
import { notices } from '../model/signal';
import { stepper } from '../model/stepper';
import { download, fill, h, iconButton, isShown, select, type Choice } from './dom';
import { inspector } from './inspector';
import type { Panel } from './tabs';

const REGISTERS = ['RGA', 'RGB', 'RGR', 'RGS', 'RGX', 'RGD'];
const MAX_SIDE_BY_SIDE = 4;

/** More pixels than this to a CSS pixel cost time and show nothing more. */
const MAX_DENSITY = 2;

function drawing(canvas: HTMLCanvasElement): HTMLElement {
  const frame = h('div', { class: 'drawing' }, canvas);
  const density = (): number => Math.min(devicePixelRatio, MAX_DENSITY);
  stepper.canvas = (): Canvas | null => {
    const [width, height] = [frame.clientWidth * density(), frame.clientHeight * density()];
    return isShown(frame) && width * height > 0
      ? { width: Math.round(width), height: Math.round(height), density: density() }
      : null;
  };
  stepper.drawn.on(({ pixels, canvas: size, scene }) => {
    if (!pixels || !size) return;
    if (canvas.width !== size.width || canvas.height !== size.height)
      Object.assign(canvas, { width: size.width, height: size.height });
    canvas.getContext('2d')?.putImageData(new ImageData(pixels, size.width, size.height), 0, 0);
    canvas.setAttribute('aria-label', t('{0} in each PE at step {1}', scene.show, scene.step));
  });
  stepper.reopened.on(() => (canvas.hidden = !stepper.isOpen));
  new ResizeObserver(() => stepper.redraw()).observe(frame);

  const at = (event: MouseEvent) => [event.offsetX * density(), event.offsetY * density()] as const;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    stepper.gesture('press', ...at(event));
  };
  canvas.onpointermove = (event) => event.buttons && stepper.gesture('move', ...at(event));
  canvas.onpointerup = () => stepper.gesture('release');
  canvas.onwheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    stepper.gesture('move', ...at(event));
    stepper.gesture('wheel', -Math.sign(event.deltaY));
  };
  return frame;
}

function banner(): HTMLElement {
  const element = h('div', { class: 'banner' });
  let shown = '';
  const draw = (scene: Scene | null): void => {
    const { text = '', caption = '', tag = '', colour = 0 } = scene?.instruction ?? {};
    const key = JSON.stringify([scene?.instruction, scene?.step === 0]);
    if (key === shown) return;
    shown = key;
    const hasRun = scene && (scene.step > 0 || scene.state === 'fault');
    element.style.setProperty('--kind', hasRun ? `#${colour.toString(16).padStart(6, '0')}` : '');
    const hint = scene
      ? t('Press Step to run one instruction.')
      : t('Correct the errors to run the program.');
    fill(
      element,
      hasRun && h('div', {}, h('code', {}, text), tag && h('span', { class: 'tag' }, tag)),
      h('p', {}, hasRun ? caption : hint),
    );
  };
  stepper.drawn.on(({ scene }) => draw(scene));
  stepper.reopened.on(() => stepper.isOpen || draw(null));
  return element;
}

function savePicture(canvas: HTMLCanvasElement): void {
  const name = `step-${stepper.step}.png`;
  canvas.toBlob(
    (png) => void png?.arrayBuffer().then((bytes) => download(name, new Uint8Array(bytes))),
  );
}

function choices(canvas: HTMLCanvasElement): HTMLElement {
  const element = h('div', { class: 'choices' });
  const menu = (key: string, label: string, values: Choice[]): HTMLElement => {
    const onchange = async (): Promise<void> => {
      const refusal = await stepper.choose(key, box.value);
      if (refusal) notices.emit(refusal);
    };
    const attributes = { 'aria-label': label, title: label, 'data-key': key, onchange };
    const box = select(values, stepper.choices.get(key) ?? '', attributes);
    return box;
  };
  const zoom = (factor: number) => (): unknown => {
    const percent = Number(stepper.choices.get('zoom') ?? 100) * factor;
    return stepper.choose('zoom', String(Math.min(Math.max(percent, 100), 25_600)));
  };
  const draw = (): void => {
    const names = checker.symbols
      .filter(({ kind }) => kind === 'rows' || kind === 'shared')
      .map(({ name }) => name);
    const several = names.slice(0, MAX_SIDE_BY_SIDE);
    const together: [string, string][] =
      several.length > 1 ? [[several.join(), several.join(', ')]] : [];
    fill(
      element,
      menu('show', t('What to show'), [
        ['', t('Last written')],
        ...together,
        ...names,
        ...REGISTERS,
      ]),
      menu('scene', t('Picture'), [
        ['auto', t('Automatic')],
        ['array', t('Array')],
        ['network', t('Network')],
        ['matrices', t('Matrices')],
        ['memory', t('Memory')],
      ]),
      menu('format', t('Number format'), [['auto', t('Numbers')], 'float', 'int', 'hex']),
      h('span', { class: 'grow' }),
      iconButton('less', t('Zoom out'), zoom(1 / 2)),
      iconButton('add', t('Zoom in'), zoom(2)),
      iconButton('download', t('Download the picture'), () => savePicture(canvas)),
    );
  };
  checker.checked.on(draw);
  draw();
  return element;
}

export function stagePanel(): Panel {
  const side = inspector();
  const canvas = h('canvas', { role: 'img' });
  const stage = h('div', { class: 'stage' }, banner(), drawing(canvas), choices(canvas));
  const refresh = (): void => {
    stepper.redraw();
    side.refresh?.();
  };
  return { element: h('div', { class: 'panel array' }, stage, side.element), refresh };
}
