// The revisions of a clock, each beside the one before it of the same build.
import { getCurrentOf, getHistory } from '../api.js';
import { legend } from '../charts.js';
import { h } from '../dom.js';
import { callbackNs, describeBuild, differingFacts, ownWords, predecessor, standing, takenOffNs }
  from '../findings.js';
import { constant, duration, number, plural, signed } from '../format.js';
import { compareLink, historyLink, profileKey, revisionLink } from '../links.js';
import { trendPlot } from '../plots.js';
import { ago, badge, card, chooser, code, heading, link, muted, note, table } from '../widgets.js';
import { lockAdvice, pinButton } from './profile.js';

/**
 * @typedef {object} Data
 * @property {string} board
 * @property {string} clock
 * @property {string} [build] the only one to show
 * @property {Profile[]} history
 * @property {Profile[]} current
 */

const HEADERS =
  ['Revision', 'Build', 'What changed', '>Set', '>Sleep', '>Overhead', 'Status', '>Age', '>', '>'];
const PLOTTED_MAX = 60;
const LABEL_MAX_CHARACTERS = 16;

/** @param {Profile} profile */
const lineOf = ({ build, origin }) => `${build.id} ${origin}`;

/** @param {Profile[]} history */
function trendCard(history) {
  const kept = history.filter(each => each.status !== 'rejected' && !each.retracted)
    .slice(0, PLOTTED_MAX).reverse();
  const lines = [...new Set(kept.map(lineOf))];
  const steps = lines.flatMap(line => kept.filter(each => lineOf(each) === line));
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
    trend('callback overhead', 'entry', true, callbackNs),
    trend('set', 'entry', false, each => takenOffNs(each, 'set')),
  ].filter(each => each.values.some(value => value !== undefined));
  const labels = steps.map(each => {
    const build = describeBuild(each, steps);
    const short = build && build.length <= LABEL_MAX_CHARACTERS;
    return [`r${each.revision}`, short ? build : each.build.id];
  });
  return steps.length > 1 && trends.length > 0 && card(
    ['By build, over time', legend([['entry', 'callback'], ['wake', 'sleep']])],
    trendPlot('Overheads and constants by revision; the table below has them too', labels, trends,
      steps.map(lineOf)),
    note('Hollow: the best-case overhead. Solid: what the constants take off.'));
}

/** @param {string} key @param {string} [was] @param {string} [now] */
function change(key, was = '', now = '') {
  const gone = ownWords(was, [now]).join(' ');
  const come = ownWords(now, [was]).join(' ');
  return h('span', { class: 'change' }, muted(`${key} `),
    gone && [h('del', {}, gone), ' '], come && h('ins', {}, come));
}

/**
 * For the first revision of a build: how that differs from the build measured before it.
 * @param {Profile} profile
 * @param {Profile} [other]
 */
function newBuild(profile, other) {
  if (!other) return muted(describeBuild(profile, [profile]));
  const changed = differingFacts([other, profile])
    .map(key => change(key, other.build.facts[key], profile.build.facts[key]));
  if (other.origin !== profile.origin) changed.push(change('origin', other.origin, profile.origin));
  return changed;
}

/** @param {Profile} profile @param {Profile|undefined} before @param {Wait} wait */
function constantCell(profile, before, wait) {
  const now = profile.adjust[wait];
  const was = before && before.clock_hz === profile.clock_hz ? before.adjust[wait] : undefined;
  const step = now !== undefined && was !== undefined && now - was;
  return [!!step && muted(`${signed(step, number)}\u2002`),
    h('b', {}, constant(now, profile.clock_hz))];
}

/** @param {Profile} profile @param {Data} data */
function row(profile, { history, current }) {
  const before = predecessor(profile, history);
  const other = before || history[history.indexOf(profile) + 1];
  return [
    h('a', { href: revisionLink(profile), class: 'name' }, h('b', {}, `r${profile.revision}`)),
    code(profile.build.id),
    before ? muted(`the build of r${before.revision}`) : newBuild(profile, other),
    constantCell(profile, before, 'set'),
    constantCell(profile, before, 'sleep'),
    muted(`${duration(callbackNs(profile))} / ${duration(profile.overhead_ns.user)}`),
    h('div', { class: 'row' }, badge(standing(profile), profile.health_reason || profile.reason),
      profile.pinned && badge('pinned'),
      profile.status !== 'rejected' && !profile.retracted &&
        !current.some(each => each.revision === profile.revision) && badge('superseded')),
    ago(profile.created_at),
    other && link(compareLink(profileKey(other), profileKey(profile)), `vs r${other.revision}`),
    pinButton(profile),
  ];
}

/** @type {View<Data>} */
export const historyView = {
  async load({ path: [board, clock], query: { build } }) {
    const of = { board, clock };
    const [history, current] = await Promise.all([getHistory(of), getCurrentOf(of)]);
    return { ...of, build, history, current };
  },

  show(data) {
    const { board, clock, build, history } = data;
    const builds = new Map(history.map(each => [each.build.id, each]));
    const shown = history.filter(each => !build || each.build.id === build);
    /** @type {[string, string][]} */
    const options = [...builds].map(([id, each]) =>
      [id, `${id} ${describeBuild(each, [...builds.values()])}`]);
    const content = [
      heading([board, ' ', h('small', {}, `${clock} history`)],
        `${plural(history.length, 'revision')} of ${plural(builds.size, 'build')}.`,
        chooser('Build', [['', 'all'], ...options], build, id => historyLink(data, id))),
      trendCard(shown),
      card('Revisions', table(HEADERS, shown.map(profile => row(profile, data)), 'stack'),
        history.some(each => each.pinned) && note('New builds take a pinned one. ', lockAdvice()),
        history.length < 2 && note('Each calibration adds a revision here.')),
    ];
    return { title: `${board} ${clock} history`, content };
  },
};
