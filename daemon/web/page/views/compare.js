// Two profiles side by side.
import { getCurrent, getHistory, getProfile, Problem } from '../api.js';
import { legend } from '../charts.js';
import { h } from '../dom.js';
import { constantAt, describeBuild, differingFacts, ownWords, standing, WAIT_NAMES,
  WAITS } from '../findings.js';
import { byName, constant, duration, list, MISSING, number, signed } from '../format.js';
import { compareLink, LAB, profileKey, revisionLink } from '../links.js';
import { COSTS, PACES } from '../load.js';
import { curvePlot } from '../plots.js';
import { badge, card, chooser, code, columns, empty, heading, link, linkButton, muted, note, table }
  from '../widgets.js';
import { describeRate } from './constants.js';

/** @typedef {{a?: Profile, b?: Profile, choices: Profile[]}} Data */

const SHARED_WORDS_MAX = 6;
/** @type {[string, (profile: Profile) => Figure, typeof Math.ceil?][]} */
const TIMES = [
  ['Arming', each => each.breakdown_ns.arm],
  ['Interrupt entry', each => each.breakdown_ns.entry],
  ['Waking the thread', each => each.breakdown_ns.wake],
  ['Worst callback lateness', each => (each.lateness_ns.set || {}).max, Math.ceil],
  ['Worst sleep lateness', each => (each.lateness_ns.sleep || {}).max, Math.ceil],
  ['Precise callback lateness', each => ((each.precise.lateness_ns || {}).set || {}).p50],
  ['Precise sleep lateness', each => ((each.precise.lateness_ns || {}).sleep || {}).p50],
  ['Hardware tick', each => each.tick_ns],
];

/** @param {string} [key] */
async function getByKey(key) {
  if (!key) return undefined;
  const [board, clock, revision] = key.split('/');
  if (!board || !clock) throw new Problem(400, `"${key}" is not BOARD/CLOCK/REVISION`);
  return getProfile({ board, clock }, { revision });
}

/** @param {Figure} a @param {Figure} b @param {(value: number) => string} format */
function difference(a, b, format) {
  if (a === undefined || b === undefined) return undefined;
  if (a === b) return muted('same');
  const percent = a > 0 && Math.round(100 * (b - a) / a);
  return [!!percent && muted(`${signed(percent, number)}\u00a0%\u2002`),
    h('b', {}, signed(b - a, format))];
}

/** @param {Profile} a @param {Profile} b @param {string} path @param {string} label */
function constantRow(a, b, path, label) {
  const [left, right] = [constantAt(a, path), constantAt(b, path)];
  const inNs = path.includes('_ns');
  /** @param {Figure} value */
  const format = (value, of = a) => (inNs ? duration(value) : constant(value, of.clock_hz));
  return !!(left || right) && [[`${label} `, code(path.replace(/.*\./, ''))], format(left),
    format(right, b),
    (inNs || a.clock_hz === b.clock_hz) && difference(left, right, format)];
}

/** @param {Profile} a @param {Profile} b */
function figureRows(a, b) {
  const labels = new Map([...a.labels, ...b.labels].map(each => [each.constant, each.label]));
  const rows = [
    ...[...labels].filter(([path]) => path.includes('.')).map(each => constantRow(a, b, ...each)),
    ...TIMES.map(([name, read, round]) => [name, duration(read(a), round), duration(read(b), round),
      difference(read(a), read(b), duration)]),
    ...COSTS.flatMap(({ key, name, format }) => PACES.map(pace => {
      const [left, right] = [pace.cost(a, key), pace.cost(b, key)];
      return [`${name}: ${pace.name}`, format(left), format(right),
        difference(left, right, format)];
    })),
    ['Rate error', describeRate(a.rate), describeRate(b.rate), ''],
    ['Early', ...[a, b].map(({ verification: { early, samples } }) =>
      (samples ? `${number(early)} of ${number(samples)}` : MISSING)), ''],
  ];
  return rows.flatMap(row => (row && (row[1] !== MISSING || row[2] !== MISSING) ? [row] : []));
}

/**
 * A fact, with the words that the other lacks marked.
 * @param {string|undefined} value
 * @param {string|undefined} other
 * @param {'del'|'ins'} tag
 */
function factCell(value, other, tag) {
  if (value === undefined) return muted('not stated');
  const own = ownWords(value, [other]);
  const words = value.split(' ');
  const shared = words.length - own.length;
  const brief = shared > SHARED_WORDS_MAX;
  return [
    (brief ? own : words).map(word => [own.includes(word) ? h(tag, {}, word) : code(word), ' ']),
    brief && muted(`${own.length ? 'and ' : ''}${shared} that both have`),
  ];
}

/** @param {Profile} a @param {Profile} b */
function factsCard(a, b) {
  const keys = differingFacts([a, b]);
  const same = Object.keys(a.build.facts).filter(key => !keys.includes(key));
  const rows = keys.map(key => {
    const [left, right] = [a, b].map(each => each.build.facts[key]);
    return [code(key), factCell(left, right, 'del'), factCell(right, left, 'ins')];
  });
  return card('Facts that differ',
    table(['Fact', 'A', 'B'], rows, 'tight facts') || h('p', {}, 'None.'),
    same.length > 0 && note(`The same in both: ${list(same)}.`));
}

/** @param {Profile} a @param {Profile} b @param {Wait} wait */
function curveCard(a, b, wait) {
  const curves = Object.entries({ a, b }).map(([side, profile]) => ({
    label: side.toUpperCase(),
    colour: `side-${side}`,
    points: (profile.curve[wait] || {}).before || [],
  })).filter(curve => curve.points.length);
  const title = `${WAIT_NAMES[wait]} lateness without constants`;
  const plot = curvePlot(title, curves);
  return plot && card([title, legend(curves.map(curve => [curve.colour, curve.label]))], plot);
}

/**
 * @param {'A'|'B'} side
 * @param {Profile|undefined} profile
 * @param {Profile[]} choices
 * @param {(key: string) => string} toLink
 */
function picker(side, profile, choices, toLink) {
  /** @type {[string, string][]} */
  const options = choices.map(each => {
    const siblings = choices.filter(it => it.board === each.board && it.clock === each.clock);
    const build = describeBuild(each, siblings).slice(0, 40) || each.build.id;
    return [profileKey(each), `${each.board} ${each.clock} r${each.revision} · ${build}`];
  });
  return h('section', { class: `card picker side-${side.toLowerCase()}` },
    chooser(side, [['', 'Choose a profile…'], ...options], profile && profileKey(profile), toLink),
    profile && h('p', { class: 'row' }, badge(standing(profile)), muted(profile.origin),
      muted('build ', code(profile.build.id)), link(revisionLink(profile), 'Open')));
}

/** @type {View<Data>} */
export const compareView = {
  async load({ query }) {
    const [a, b, current] = await Promise.all([getByKey(query.a), getByKey(query.b), getCurrent()]);
    const histories = await Promise.all([a, b].map(each => (each ? getHistory(each) : [])));
    const byKey = new Map([...current, ...histories.flat()].map(each => [profileKey(each), each]));
    const choices = [...byKey.values()].sort((x, y) => byName(profileKey(x), profileKey(y)));
    return { a, b, choices };
  },

  show({ a, b, choices }) {
    const [keyA, keyB] = [a, b].map(each => each && profileKey(each));
    const curves = WAITS.map(wait => a && b && curveCard(a, b, wait));
    const advice = choices.length > 1
      ? empty('Choose two profiles', h('p', {}, 'Two revisions, two builds or two boards.'))
      : empty('There are not two profiles yet', link(LAB, 'Calibrate a board or another build'));
    const content = [
      heading('Compare', 'What differs between two builds, and what it does to the timing.',
        a && b && linkButton(compareLink(keyB, keyA), 'Swap')),
      columns(picker('A', a, choices, key => compareLink(key, keyB)),
        picker('B', b, choices, key => compareLink(keyA, key))),
      a && b ? [
        factsCard(a, b),
        columns(
          card('Figures', table(['', '>A', '>B', '>B − A'], figureRows(a, b), 'tight figures')),
          curves.some(Boolean) && h('div', { class: 'pile' }, curves)),
      ] : advice,
    ];
    return { title: 'Compare', content };
  },
};
