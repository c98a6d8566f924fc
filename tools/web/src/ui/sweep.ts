// The tab that simulates a network at rising loads, and plots it.
import { t } from '../language';
import {
  field,
  fill,
  form,
  h,
  input,
  preformatted,
  problem,
  select,
  submitButton,
  suggestions,
} from './dom';
import { figure } from './figure';
import { Job } from './job';
import { networkFields } from './networks';
import { remembered } from './remembered';
import type { Panel } from './tabs';

const PATTERNS = [
  'uniform',
  'transpose',
  'bitcomp',
  'tornado',
  'neighbor',
  'hotspot',
  'next-group',
];
const ROUTINGS = ['min', 'min,valiant', 'min,adaptive', 'min,ugal-l,ugal-g'];
const SWITCHINGS = ['wormhole', 'cut-through', 'store-and-forward', 'circuit'];

export function sweepPanel(): Panel {
  const job = new Job('sim');
  const box = (key: string, value: string) => remembered(key, input(value, { required: true }));
  const network = box('sim-network', 'mesh:8x8');
  const options = {
    traffic: box('traffic', 'uniform'),
    routing: box('routing', 'min,valiant'),
    switching: remembered('switching', select(SWITCHINGS, 'wormhole')),
    load: box('load', '0.05:0.45:0.05'),
  };
  const result = h(
    'div',
    { class: 'stack' },
    h('p', { class: 'hint' }, t('Press Simulate to plot latency against load, flit by flit.')),
  );
  const simulate = async (): Promise<void> => {
    const given = Object.entries(options).flatMap(([name, { value }]) => [
      `--${name}`,
      value.trim(),
    ]);
    const outputs = ['--plot', 'sweep.svg', '--csv', 'sweep.csv'];
    const answer = await job.request([
      'net',
      'sim',
      ...given,
      ...outputs,
      '--',
      network.value.trim(),
    ]);
    if (answer)
      fill(
        result,
        problem(answer.messages),
        figure(answer.files, t('Latency against load')),
        preformatted(answer.text),
      );
  };
  const controls = form(
    simulate,
    { class: 'controls' },
    networkFields(network),
    field(t('Traffic'), [options.traffic, suggestions(options.traffic, PATTERNS)]),
    field(t('Routing'), [options.routing, suggestions(options.routing, ROUTINGS)]),
    field(t('Switching'), options.switching),
    field(t('Loads'), options.load, t('from:to:step')),
    submitButton(t('Simulate')),
  );
  return { element: h('div', { class: 'panel stack padded' }, controls, job.element, result) };
}
