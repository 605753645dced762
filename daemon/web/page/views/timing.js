// How a clock behaves: lateness, where the time goes, and periodic drift.
import { legend } from '../charts.js';
import { h } from '../dom.js';
import { callbackNs, CONDITION_NAMES, takenOffNs, WAIT_NAMES, WAITS, wasTried }
  from '../findings.js';
import { duration, number, plural, signed } from '../format.js';
import { curvePlot, histogramPlot } from '../plots.js';
import { bar, card, columns, muted, note, pairs, table } from '../widgets.js';

/** @type {Record<string, string|undefined>} */
const COST_NAMES =
  { read: 'Read the clock', set: 'Set a timer', cancel: 'Cancel it', expiry: 'Serve it' };

/** @param {Profile} profile @param {Wait} wait */
function curveCard(profile, wait) {
  const { before, after } = profile.curve[wait] || {};
  const { good, text } = profile.model[wait] || {};
  const curves = [
    { label: 'before', colour: 'before', points: before || [] },
    { label: 'with constants', colour: 'after', points: after || [] },
  ].filter(curve => curve.points.length);
  const title = `${WAIT_NAMES[wait]} lateness`;
  const plot = curvePlot(`${title} against the request`, curves, profile.floor_ns[wait]);
  return plot && card([title, legend(curves.map(curve => [curve.colour, curve.label]))], plot,
    note('The median, in a band from least to greatest. ',
      good && `Without constants it is ${text}.`));
}

/** @param {Profile} profile @param {Wait} wait */
function histogramCard(profile, wait) {
  const histogram = profile.histogram[wait];
  const summary = profile.lateness_ns[wait] || {};
  const tried = wasTried(profile);
  const title = `${WAIT_NAMES[wait]}s ${tried ? 'with the constants' : 'as recorded'}`;
  /** @type {['min'|'p50'|'p99'|'max', string][]} */
  const figures = [['min', 'least'], ['p50', 'median'], ['p99', '99 %'], ['max', 'greatest']];
  const given = figures.filter(([key]) => summary[key] !== undefined);
  const { units = 1 } = profile.spread;
  const source = units > 1 ? `the slowest of ${number(units)} units`
    : !!summary.count && plural(summary.count, 'sample');
  return card([title, source && muted(source)],
    histogram && histogramPlot(`${title}: a histogram`, histogram, tried ? 'after' : 'before'),
    given.length > 0 && h('p', { class: 'summary' }, units > 1 && muted('All units:'),
      given.map(([key, label]) => h('span', {}, muted(`${label} `),
        h('b', {}, duration(summary[key], key === 'max' ? Math.ceil : Math.round))))),
    histogram && !!histogram.above &&
      note(`Beyond the chart: ${plural(histogram.above, 'later sample')}.`));
}

/**
 * A quick calibration does not tell arming from entry.
 * @param {Profile} profile
 */
function stagesOf(profile) {
  const { breakdown_ns: { arm, entry, wake }, condition_ns: { lone } } = profile;
  if (entry === undefined && callbackNs(profile) === undefined) return [];
  const toCallback = entry === undefined
    ? [{ key: 'entry', label: 'arming and entry', ns: lone || callbackNs(profile) || 0 }]
    : [{ key: 'arm', label: 'arming', ns: arm || 0 },
      { key: 'entry', label: 'interrupt entry', ns: entry }];
  return [...toCallback, { key: 'wake', label: 'waking the thread', ns: wake || 0 }]
    .filter(stage => stage.ns > 0);
}

/**
 * The overhead's parts, above the share of it that the constants take off.
 * @param {Profile} profile
 */
function timeline(profile) {
  const stages = stagesOf(profile);
  if (!stages.length) return undefined;
  const set = takenOffNs(profile, 'set') || 0;
  const total = profile.breakdown_ns.wake && takenOffNs(profile, 'sleep') || set;
  const room = Math.max(total, stages.reduce((sum, stage) => sum + stage.ns, 0));
  /** @param {number} ns @param {string} kind @param {string} [label] */
  const part = (ns, kind, label) => ns > 0 && bar(ns / room, kind, ns > 0.07 * room && label);
  return [
    h('div', { class: 'timeline' },
      muted('Overhead'),
      h('div', {}, stages.map(({ key, ns }) => part(ns, key, ns > room / 9 ? duration(ns) : ''))),
      total > 0 && [muted('Taken off'),
        h('div', {}, part(set, 'taken', 'set'), part(total - set, 'taken', 'sleep'))]),
    h('p', {}, legend(stages.map(({ key, label, ns }) => [key, `${label} ${duration(ns)}`]))),
  ];
}

/** @param {string} title @param {[string, Figure][]} figuresNs */
const figureList = (title, figuresNs) => figuresNs.length > 0 && h('div', {}, h('h3', {}, title),
  pairs(figuresNs.map(([key, ns]) =>
    [COST_NAMES[key] || CONDITION_NAMES[key] || key, duration(ns)])));

/**
 * A condition's best case is of one series, and the overhead is the least of the whole run.
 * @param {Profile} profile
 * @returns {[string, Figure][]}
 */
function bestCases(profile) {
  const { condition_ns: conditions, overhead_ns: { user }, tick_ns: tick = 0 } = profile;
  const rows = Object.entries(conditions);
  const least = callbackNs(profile) === undefined ? user : callbackNs(profile);
  const lower = least !== undefined && rows.length > 0 && rows.every(([, ns]) => ns - least > tick);
  return lower ? [...rows, ['In the rest of the run', least]] : rows;
}

/** @param {Profile} profile */
function timeCard(profile) {
  const lists = [
    figureList('Processor time', Object.entries(profile.cost_ns)),
    figureList('Least overhead', bestCases(profile)),
  ];
  return card('Where the time goes', wasTried(profile) && timeline(profile),
    lists.some(Boolean) && h('div', { class: 'tiles' }, lists));
}

/** @param {Periodic} check @param {number} worstNs the greatest drift of all checks */
function periodicRow(check, worstNs) {
  const { drift_ns: drift, periods } = check;
  const kind = check.adjusted ? 'after' : 'before';
  const outcome = drift === undefined ? muted('no runaway') : h('div', { class: 'drift' },
    h('span', {}, signed(drift, duration)),
    h('div', {}, bar(Math.abs(drift) / worstNs, drift < 0 ? 'early' : kind)));
  return [
    [check.mode, muted(check.adjusted ? ' with constants' : ' before')],
    check.runaway ? h('b', { class: 'bad' }, `ran away: all in ${duration(check.elapsed_ns)}`)
      : outcome,
    muted(`${number(periods)} × ${duration(check.period_ns)}`),
  ];
}

/** @param {Profile} profile */
function periodicCard({ periodic, wait_ns: { absolute, relative } }) {
  const worst = Math.max(1, ...periodic.map(check => Math.abs(check.drift_ns || 0)));
  const checks = [...periodic].sort((a, b) => a.mode.localeCompare(b.mode));
  return card('Periodic drift',
    table(['Re-armed', 'Drift per period', '>Periods'],
      checks.map(check => periodicRow(check, worst)), 'tight'),
    checks.length > 0 && note(checks.some(check => check.drift_ns !== undefined)
      ? 'A relative timer is re-armed from now, so its lateness adds up. ' +
        'An absolute one is re-armed from its last deadline.'
      : 'A full calibration also measures the drift of absolute and relative timers.'),
    absolute && relative && note('Without constants, the median sleep until a deadline is ' +
      `${duration(absolute.p50)} late, and for a duration ${duration(relative.p50)}.`));
}

/** @param {Profile} profile */
export const timingCards = profile => [
  columns(WAITS.map(wait => curveCard(profile, wait))),
  columns(WAITS.map(wait => histogramCard(profile, wait))),
  columns(timeCard(profile), periodicCard(profile)),
];
