import { t } from './language';
import { compiled } from './library/client';
import { router } from './model/router';
import { notices } from './model/signal';
import { fill, h, problem } from './ui/dom';
import { start } from './ui/shell';
import { loadLanguage } from './ui/syntax';

// A worker that fails, as when out of memory, is replaced; the work itself is in the page.
addEventListener('unhandledrejection', ({ reason }) => {
  notices.emit(
    t('That did not work: {0}', reason instanceof Error ? reason.message : String(reason)),
  );
});

async function open(): Promise<void> {
  await compiled;
  await loadLanguage();
  await router.start();
}

start(open).catch((error: unknown) => {
  const advice = t(
    'The playground cannot start. It needs Chrome or Edge 111, Firefox 121, Safari 16.4, or a later version.',
  );
  fill(document.body, h('main', { class: 'page' }, problem(advice), h('p', {}, String(error))));
});
