// The ways to wait, side by side, and which to take. The shell's is libclient/cli/show/choices.c.
import { h } from '../dom.js';
import { WAIT_NAMES, waitsOf } from '../findings.js';
import { duration, number } from '../format.js';
import { card, muted, note, table } from '../widgets.js';

/**
 * The greater of the waits' medians.
 * @param {ByWait<Summary>} [summaries]
 */
function medianNs(summaries = {}) {
  const medians = Object.values(summaries).flatMap(({ p50 }) => (p50 === undefined ? [] : p50));
  return medians.length ? Math.max(...medians) : undefined;
}

/**
 * A verification only glances at some of the choices, and has no figures for them.
 * @param {Profile} profile
 * @param {string} of
 */
const checkOf = (profile, of) => profile.checks.find(check =>
  check.of === of && (check.early || Object.keys(check.lateness_ns || {}).length));

/** @param {Profile} profile */
const hasConstants = ({ adjust, pad }) => !!(pad.set || pad.sleep || adjust.set || adjust.sleep);

/** @param {Profile} profile */
const fixedName = ({ pad }) => (pad.set || pad.sleep ? 'pad' : 'adjust');

/**
 * @param {Profile} profile
 * @returns {{take?: string, text: string}}
 */
export function advise(profile) {
  const { precise } = profile;
  const { samples, early } = precise.verification || {};
  const fixed = fixedName(profile);
  const fixedNs = medianNs((checkOf(profile, 'adjust') || {}).lateness_ns) || 0;
  const safe = profile.status === 'verified' && profile.health !== 'unsafe';
  const helps = safe && hasConstants(profile);
  const better = !!samples && !early &&
    (!safe || (medianNs(precise.lateness_ns) || 0) < fixedNs / 2);
  const parts = [];
  if (precise.lead && !samples)
    parts.push('Precise waits cannot be early, but these leads have not been tried.');
  if (better) {
    parts.push('Take precise to be on time: it costs up to ' +
      `${duration(medianNs(precise.spin_ns))} of spinning at the median.`);
  }
  if (helps) {
    parts.push(parts.length ? `Take ${fixed} where no CPU time can be spared.`
      : `Take ${fixed}: it is never early, and costs no CPU time.`);
  } else if (safe) {
    parts.push('An adjust gains nothing here.');
  }
  return { take: better ? 'precise' : helps ? fixed : undefined, text: parts.join(' ') };
}

/** @param {Tries} tries */
function earlyCell({ samples, early, runaway }) {
  if (!samples) return muted('not tried');
  if (runaway) return h('b', { class: 'bad' }, 'runaway');
  return [early ? h('b', { class: 'bad' }, number(early)) : '0', muted(` of ${number(samples)}`)];
}

/** @param {Summary} summary */
const latenessCell = ({ p50, p99 }) =>
  [h('b', {}, duration(p50)), p99 !== undefined && h('small', {}, duration(p99))];

/** @param {Profile} profile */
export function choicesCard(profile) {
  const { precise } = profile;
  const comparable = checkOf(profile, 'baked') || precise.lateness_ns ||
    (checkOf(profile, 'none') && hasConstants(profile));
  if (!comparable) return undefined;
  const { take, text } = advise(profile);
  const waits = waitsOf(profile);
  /** @type {[string, Check|undefined][]} */
  const ways = [
    ['no constants', checkOf(profile, 'none')],
    ['as baked in', checkOf(profile, 'baked')],
    [fixedName(profile), checkOf(profile, 'adjust')],
    ['precise', precise.lead && { of: 'precise', ...precise, ...precise.verification }],
  ];
  const rows = ways.flatMap(([name, way]) => (way ? [[
    h('span', { class: name === take && 'take' }, name),
    ...waits.map(wait => latenessCell((way.lateness_ns || {})[wait] || {})),
    earlyCell(way),
    name === 'precise' ? duration(medianNs(precise.spin_ns)) : muted('none'),
  ]] : []));
  return card(['Lateness, by how you wait', muted('median, and 99 % within')],
    table(['', ...waits.map(wait => `>${WAIT_NAMES[wait]}`), '>Early', '>Spins'], rows,
      'tight choices'),
    profile.health === 'unsafe' && h('p', { class: 'bad' },
      'These are the figures of its calibration. Later evidence has made the constants unsafe.'),
    text && h('p', { class: 'advice' }, text),
    precise.lead && note('A precise wait wakes its lead sooner, and spins until the deadline.'));
}
