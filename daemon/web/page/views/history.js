// The revisions of a clock, and what changed from each to the next.
import { getCurrentOf, getHistory } from '../api.js';
import { legend } from '../charts.js';
import { h } from '../dom.js';
import { describeBuild, differingFacts, ownWords, standing, takenOffNs } from '../findings.js';
import { constant, duration, number, plural, signed } from '../format.js';
import { compareLink, profileKey, revisionLink } from '../links.js';
import { trendPlot } from '../plots.js';
import { ago, badge, card, code, heading, link, muted, note, table } from '../widgets.js';
import { pinButton } from './profile.js';

/** @typedef {{board: string, clock: string, history: Profile[], current: Profile[]}} Data */

const HEADERS =
  ['Revision', 'Build', 'What changed', '>Set', '>Sleep', '>Overhead', 'Status', '>Age', '>', '>'];
const PLOTTED_MAX = 60;
const LABEL_MAX_CHARACTERS = 16;

/** @param {Profile[]} history */
function trendCard(history) {
  const steps = history.filter(each => each.status !== 'rejected').slice(0, PLOTTED_MAX).reverse();
  /**
   * @param {string} label
   * @param {string} colour
   * @param {boolean} dashed
   * @param {(profile: Profile) => Figure} read
   */
  const trend = (label, colour, dashed, read) =>
    ({ label, colour, dashed, values: steps.map(read) });
  const trends = [
    trend('sleep overhead', 'wake', true, each => each.overhead_ns.user),
    trend('set + sleep', 'wake', false, each => takenOffNs(each, 'sleep')),
    trend('callback overhead', 'entry', true, each => each.overhead_ns.irq),
    trend('set', 'entry', false, each => takenOffNs(each, 'set')),
  ].filter(each => each.values.some(value => value !== undefined));
  const labels = steps.map(each => {
    const build = describeBuild(each, steps);
    const short = build && build.length <= LABEL_MAX_CHARACTERS;
    return [`r${each.revision}`, short ? build : each.build.id];
  });
  return steps.length > 1 && trends.length > 0 && card(
    ['Over builds', legend([['entry', 'callback'], ['wake', 'sleep']])],
    trendPlot('Overheads and constants by revision; the table below has them too', labels, trends),
    note('Dashed: the best-case overhead. Solid: what the constants take off.'));
}

/** @param {string} key @param {string} [was] @param {string} [now] */
function change(key, was = '', now = '') {
  const gone = ownWords(was, [now]).join(' ');
  const come = ownWords(now, [was]).join(' ');
  return h('span', { class: 'change' }, muted(`${key} `),
    gone && [h('del', {}, gone), ' '], come && h('ins', {}, come));
}

/** @param {Profile} profile @param {Profile} [before] */
function changes(profile, before) {
  if (!before) return muted(describeBuild(profile, [profile]));
  const changed = differingFacts([before, profile])
    .map(key => change(key, before.build.facts[key], profile.build.facts[key]));
  if (before.origin !== profile.origin)
    changed.push(change('origin', before.origin, profile.origin));
  return changed.length ? changed : muted('the same build');
}

/** @param {Profile} profile @param {Profile|undefined} before @param {Wait} wait */
function constantCell(profile, before, wait) {
  const now = profile.adjust[wait];
  const was = before && before.clock_hz === profile.clock_hz ? before.adjust[wait] : undefined;
  const step = now !== undefined && was !== undefined && now - was;
  return [!!step && muted(`${signed(step, number)}\u2002`),
    h('b', {}, constant(now, profile.clock_hz))];
}

/** @param {Profile} profile @param {Profile|undefined} before @param {Profile[]} current */
const row = (profile, before, current) => [
  h('a', { href: revisionLink(profile), class: 'name' }, h('b', {}, `r${profile.revision}`)),
  code(profile.build.id),
  changes(profile, before),
  constantCell(profile, before, 'set'),
  constantCell(profile, before, 'sleep'),
  muted(`${duration(profile.overhead_ns.irq)} / ${duration(profile.overhead_ns.user)}`),
  h('div', { class: 'row' }, badge(standing(profile), profile.health_reason || profile.reason),
    profile.pinned && badge('pinned'),
    profile.status !== 'rejected' && !current.some(each => each.revision === profile.revision) &&
      badge('superseded')),
  ago(profile.created_at),
  before && link(compareLink(profileKey(before), profileKey(profile)), `vs r${before.revision}`),
  pinButton(profile),
];

/** @type {View<Data>} */
export const historyView = {
  async load({ path: [board, clock] }) {
    const of = { board, clock };
    const [history, current] = await Promise.all([getHistory(of), getCurrentOf(of)]);
    return { ...of, history, current };
  },

  show({ board, clock, history, current }) {
    const builds = new Set(history.map(each => each.build.id));
    const content = [
      heading([board, ' ', h('small', {}, `${clock} history`)],
        `${plural(history.length, 'revision')} of ${plural(builds.size, 'build')}.`),
      trendCard(history),
      card('Revisions', table(HEADERS,
        history.map((profile, i) => row(profile, history[i + 1], current)), 'stack'),
      history.length < 2 && note('A calibration that finds other figures, or one of another ' +
        'build, adds a revision here.')),
    ];
    return { title: `${board} ${clock} history`, content };
  },
};
