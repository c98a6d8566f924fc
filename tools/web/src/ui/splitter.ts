// The handle between the source and the run.
import { t } from '../language';
import { recall, remember } from '../model/storage';
import { h } from './dom';

/** The source's share of the width, in percent. */
const [MIN, USUAL, MAX, STEP] = [20, 45, 70, 2];

export function splitter(panes: HTMLElement): HTMLElement {
  const handle = h('div', {
    class: 'splitter',
    role: 'separator',
    tabindex: 0,
    'aria-orientation': 'vertical',
    'aria-label': t('Width of the editor'),
  });
  const place = (percent: number): void => {
    const share = String(Math.round(Math.min(Math.max(percent, MIN), MAX)));
    panes.style.setProperty('--split', `${share}%`);
    handle.setAttribute('aria-valuenow', share);
  };
  const move = (percent: number): void => {
    place(percent);
    remember('split', handle.getAttribute('aria-valuenow'));
  };
  handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
  handle.onpointermove = ({ pointerId, clientX }) => {
    const { left, width } = panes.getBoundingClientRect();
    if (handle.hasPointerCapture(pointerId)) move((100 * (clientX - left)) / width);
  };
  handle.onkeydown = ({ key }) => {
    const by = { ArrowLeft: -STEP, ArrowRight: STEP }[key];
    if (by) move(Number(handle.getAttribute('aria-valuenow')) + by);
  };
  place(Number(recall('split')) || USUAL);
  return handle;
}
