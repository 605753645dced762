// The daemon's advice: the ways to wait, side by side, and which to take.
import { h } from '../dom.js';
import { WAIT_NAMES, waitsOf } from '../findings.js';
import { duration, number } from '../format.js';
import { COSTS, PACES } from '../load.js';
import { card, muted, note, table } from '../widgets.js';

/** @param {Way} way */
function earlyCell({ samples, early, runaway }) {
  if (!samples) return muted('not tried');
  if (runaway) return h('b', { class: 'bad' }, 'runaway');
  return [early ? h('b', { class: 'bad' }, number(early)) : '0', muted(` of ${number(samples)}`)];
}

/** @param {Summary} summary */
const latenessCell = ({ p50, p99 }) =>
  [h('b', {}, duration(p50)), p99 !== undefined && h('small', {}, duration(p99))];

/** @param {Profile} profile */
function loadTable(profile) {
  const rows = PACES
    .filter(({ cost }) => COSTS.some(({ key }) => cost(profile, key) !== undefined))
    .map(({ name, cost }) => [name, ...COSTS.map(({ key, format }) => format(cost(profile, key)))]);
  return table(['Periodic work', ...COSTS.map(({ name }) => `>${name}`)], rows, 'tight load');
}

/** @param {Profile} profile */
export function choicesCard(profile) {
  const { take, text, ways } = profile.advice;
  if (!ways) return card('What periodic work costs', loadTable(profile));
  const waits = waitsOf(profile);
  const rows = ways.map(way => [
    h('span', { class: way.name === take && 'take' }, way.name),
    ...waits.map(wait => latenessCell((way.lateness_ns || {})[wait] || {})),
    earlyCell(way),
    way.spin_ns === 0 ? muted('none') : duration(way.spin_ns),
  ]);
  return card(['Lateness, by how you wait', muted('median, and 99 % within')],
    table(['', ...waits.map(wait => `>${WAIT_NAMES[wait]}`), '>Early', '>Spins'], rows,
      'tight choices'),
    loadTable(profile),
    profile.health === 'unsafe' && h('p', { class: 'bad' },
      'These are the figures of its calibration. Later evidence has made the constants unsafe.'),
    text && h('p', { class: 'advice' }, text),
    profile.precise.lead &&
      note('A precise wait wakes its lead sooner, and spins until the deadline.'));
}
