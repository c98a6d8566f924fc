// A short tour, from the matrix add to masks and routes. It covers nothing, and waits for nothing.
import { t, type Phrase } from '../language';
import { FIRST_EXAMPLE } from '../model/catalogue';
import { router } from '../model/router';
import { Signal } from '../model/signal';
import { stepper } from '../model/stepper';
import { recall, remember } from '../model/storage';
import { isEmbedded, workspace } from '../model/workspace';
import masks from '../tour/masks.asm';
import routes from '../tour/routes.asm';
import { button, fill, h, iconButton } from './dom';

const source = (text: string): string => `source=${encodeURIComponent(text)}`;

/** A stop may open a program, and go to a step of it. */
const STOPS: { title: Phrase; text: Phrase; address?: string; step?: number }[] = [
  {
    title: 'Add two matrices',
    text: 'Type in A or B, or paste from a spreadsheet. Then press Run: 64 processing elements (PEs) each add one pair.',
  },
  {
    title: 'One instruction, every PE',
    text: 'Press Step to watch each instruction, and click a PE to look inside it. You can also step back.',
    step: 1,
  },
  {
    title: 'Masks',
    text: 'All PEs obey the same instruction, so “if” works by switching some off. Keep stepping: hatched PEs sit still.',
    address: source(masks),
    step: 3,
  },
  {
    title: 'Routes',
    text: 'A PE sees only its own memory. Keep stepping to watch words travel to other PEs over the network.',
    address: source(routes),
    step: 1,
  },
  {
    title: 'Your turn',
    text: 'Open has more examples, Labs has tasks that mark themselves, and Networks has figures and quizzes.',
  },
];

let stop = recall('tour') || recall('last') || isEmbedded || location.hash ? -1 : 0;
const moved = new Signal<{ isStepping: boolean }>();

async function goTo(next: number): Promise<void> {
  const { title, address, step } = STOPS[next] ?? {};
  if (address && title) {
    await router.go(address);
    workspace.project.title = t(title);
  }
  stop = next;
  moved.emit({ isStepping: step !== undefined });
  if (step !== undefined) await stepper.obey(`goto ${step}`);
  if (next > 0) remember('tour', 'seen');
}

export function startTour(): void {
  void router.go(`example=${FIRST_EXAMPLE}`).then(() => goTo(0));
}

/** `onStep` brings the array into sight. */
export function tour(onStep: () => void): HTMLElement {
  const element = h('aside', { class: 'tour', 'aria-label': t('Tour') });
  const draw = (): void => {
    const { title, text } = STOPS[stop] ?? {};
    element.hidden = !title;
    if (!title || !text) return;
    const onwards = stop + 1 < STOPS.length ? t('Next') : t('Done');
    fill(
      element,
      h(
        'p',
        { 'aria-live': 'polite' },
        h('strong', {}, `${stop + 1}/${STOPS.length} ${t(title)}`),
        ' ',
        t(text),
      ),
      button(onwards, () => goTo(stop + 1), { 'data-key': 'next' }),
      iconButton('close', t('Dismiss the tour'), () => goTo(STOPS.length)),
    );
  };
  moved.on(({ isStepping }) => {
    draw();
    if (isStepping) onStep();
    if (stop > 0) element.querySelector('button')?.focus();
  });
  // Opening something else ends the tour.
  workspace.opened.on(() => {
    stop = -1;
    draw();
  });
  draw();
  return element;
}
