// A figure that the library has drawn, with buttons to download it and what came with it.
import { t } from '../language';
import type { NamedBytes } from '../library/answers';
import { fromUtf8 } from '../model/bytes';
import { button, download, h, type Child } from './dom';
import { icon } from './icons';

/** A larger one is only offered for download, as it would hold up the page. */
const MAX_SHOWN_BYTES = 2 << 20;

export function downloadButton({ name, bytes }: NamedBytes): HTMLElement {
  const naming = { 'aria-label': t('Download {0}', name), 'data-key': name };
  return button([icon('download'), name], () => download(name, bytes), naming);
}

export function figure(files: NamedBytes[], description: string): Child {
  const svg = files.find((file) => file.name.endsWith('.svg'));
  const drawing =
    svg &&
    svg.bytes.length <= MAX_SHOWN_BYTES &&
    new DOMParser().parseFromString(fromUtf8(svg.bytes), 'image/svg+xml').documentElement;
  const naming = { role: 'group', 'aria-label': description, tabindex: 0 };
  return (
    files.length > 0 &&
    h(
      'figure',
      {},
      drawing && h('div', { class: 'paper', ...naming }, drawing),
      drawing === false && h('p', {}, t('The figure is too large to show here.')),
      h('div', { class: 'row' }, files.map(downloadButton)),
    )
  );
}
