// A profile's constants, and the evidence for them.
import { h } from '../dom.js';
import { callbackNs, constantAt, standing, toneOf, verdict, WAITS } from '../findings.js';
import { clockUnit, constant, duration, frequency, list, MISSING, number, sentence, signed }
  from '../format.js';
import { runLink } from '../links.js';
import { banner, card, code, columns, link, muted, note, pairs } from '../widgets.js';

const SUBJECTS = { set: 'callback', sleep: 'sleeping thread' };
/** @type {Record<string, string|undefined>} */
const REFERENCES = { pin: 'a capture of the pin', 'own-clock': "the board's own clock" };

/** @param {string[]} warnings */
export const warningList = warnings => warnings.length > 0 &&
  h('ul', { class: 'warnings' }, warnings.map(text => h('li', {}, sentence(text))));

/**
 * The daemon's reasons name their evidence as "(run 12)".
 * @param {string} text
 */
const withRunLinks = text => text.split(/(?<=\()run (\d+)(?=\))/)
  .map((part, i) => (i % 2 ? link(runLink(+part), `run ${part}`) : part));

/** @param {Profile} profile @param {Content} [cure] */
export function verdictBanner(profile, cure) {
  const [title, text] = verdict(profile);
  return [
    banner(toneOf(standing(profile)), title, withRunLinks(text), cure),
    profile.alerts.map(alert => h('p', { class: 'banner warn alert' }, sentence(alert))),
  ];
}

/**
 * Those that its banner does not show.
 * @param {Profile} profile
 */
const otherWarnings = ({ warnings, alerts }) =>
  warningList(warnings.filter(text => !alerts.includes(text)));

/** @param {Profile} profile */
function coverNote({ precise: { covers = {}, cover = '' } }) {
  const { share = 1 } = covers[cover] || {};
  return share < 0.99 && note('The lead is capped, to spare the processor. ',
    `It covers ${number(Math.floor(100 * share))} % of wakes in the worst condition.`);
}

/** @param {Profile} profile @param {Wait} wait */
function tile(profile, wait) {
  const { adjust, pad, clock_hz: hz } = profile;
  const value = pad[wait] || adjust[wait];
  const overhead = wait === 'set' ? callbackNs(profile) : profile.overhead_ns.user;
  if (value === undefined) return undefined;
  const stacked = wait === 'sleep' && adjust.set !== undefined && !pad.sleep;
  const use = pad[wait] ? ' pad, to add' : stacked ? ' on top of set' : ` for a ${SUBJECTS[wait]}`;
  /** @type {[Content, Content][]} */
  const others = profile.labels.map(({ constant: path, label }) => {
    const other = path.endsWith(`.${wait}`) && constantAt(profile, path);
    return [label, !!other && (path.includes('_ns') ? duration(other, Math.ceil)
      : other !== value && constant(other, hz))];
  });
  return h('div', { class: 'tile' },
    muted(code(wait), use),
    h('p', { class: 'figure', 'data-constant': wait }, number(value),
      h('small', {}, ` ${clockUnit(hz)}`)),
    pairs([[stacked ? 'Total overhead' : 'Overhead', duration(overhead)], ...others]));
}

/**
 * For a profile without constants, such as a kernel's gravities.
 * @param {Profile} profile
 */
function overheadsCard(profile) {
  const tiles = Object.entries(profile.overhead_ns).map(([landing, ns]) =>
    h('div', { class: 'tile' }, muted(code(landing)), h('p', { class: 'figure' }, duration(ns))));
  return card('Best-case overhead',
    tiles.length > 0 && h('div', { class: 'tiles narrow' }, tiles), otherWarnings(profile));
}

/** @param {Profile} profile @param {string} [title] */
export function constantsCard(profile, title = 'Constants') {
  const { adjust, adjust_lone: lone, overhead_ns: { kernel }, clock_hz: hz } = profile;
  const tiles = WAITS.map(wait => tile(profile, wait));
  if (!tiles.some(Boolean)) return overheadsCard(profile);
  const differs = WAITS.some(wait => lone[wait] !== undefined && lone[wait] !== adjust[wait]);
  return card(title,
    h('div', { class: 'tiles' }, tiles),
    !!adjust.clock_start && note(code('clock_start'),
      ` takes off another ${constant(adjust.clock_start, hz)} when the clock was stopped.`),
    kernel !== undefined && note(`A kernel thread's overhead is ${duration(kernel)}.`),
    differs && note('These hold when timers overlap, where the overhead is least. ',
      code('--lone'), ' takes off more, and fires early if another timer is due nearby.'),
    coverNote(profile),
    otherWarnings(profile));
}

/** @param {Profile} profile */
export function verificationCard({ verification, guard_ns: guard, spread, clock_hz: hz }) {
  const { samples, early, early_rate_bound: bound, reference, conditions = [] } = verification;
  /** @param {Figure} least @param {Figure} most */
  const range = (least, most) => (least === undefined ? MISSING
    : (least === most ? '' : `${number(least)} to `) + constant(most, hz));
  return card('Evidence', pairs([
    ['Early', !!samples && `${number(early)} of ${number(samples)} tries`],
    ['Chance of early', !early && !!bound && bound < 0.5 &&
      `below 1 in ${number(Math.floor(1 / bound))}, at 95 % confidence`],
    ['Conditions', list(conditions)],
    ['Timed by', reference && (REFERENCES[reference] || reference)],
    ['Resolution', duration(verification.resolution_ns)],
    ['Own clock', verification.own_clock_bias_ns !== undefined &&
      `has a bias of ${signed(verification.own_clock_bias_ns, duration)} against the pin`],
    ['Guard kept back', duration(guard)],
    ['Units', (spread.units || 0) > 1 && `${spread.units}, with set at ` +
      `${range(spread.set_min, spread.set_max)} and the total at ` +
      `${range(spread.total_min, spread.total_max)}; the least is taken`],
  ]));
}

/** @param {Profile['rate']} rate */
export const describeRate = ({ ppm, bound_ppm: bound }) => (ppm === undefined ? MISSING
  : `${signed(ppm, value => number(value, 1))} ± ${number(bound, 1)} ppm`);

/** @param {Profile} profile */
export const evidenceCards = profile => columns(
  verificationCard(profile),
  card('Clock and build', pairs([
    ['Counts at', frequency(profile.clock_hz)],
    ['Hardware tick', duration(profile.tick_ns)],
    ['Rate error', profile.rate.ppm !== undefined &&
      [describeRate(profile.rate), muted(' (positive is fast)')]],
    ...Object.entries(profile.build.facts).map(([key, value]) =>
      /** @type {[Content, Content]} */ ([code(key), code(value)])),
  ])));
