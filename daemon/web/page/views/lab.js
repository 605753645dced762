// The lab at a glance.
import { action, lockedNote, may, neededFor, role } from '../access.js';
import { getActiveRuns, getCurrent, getRuns, getUnits, startRun } from '../api.js';
import { h, redraw } from '../dom.js';
import { callbackNs, describeBuild, standing, WAITS } from '../findings.js';
import { constant, duration, MISSING, number, plural } from '../format.js';
import { currentLink, labLink, parseRoute, runLink, runsLink } from '../links.js';
import { describeJob, failure, outcomeWord } from '../outcomes.js';
import { ago, badge, card, clip, code, copyable, empty, heading, link, muted, note, table }
  from '../widgets.js';
import { cancelButton, complaints, progressBar, runBadges, runsTable } from './progress.js';

/**
 * @typedef {object} Lab
 * @property {Profile[]} profiles
 * @property {Unit[]} units
 * @property {Run[]} active
 * @property {Run[]} recent
 */

const RECENT_RUNS = 5;
const BOARD_HEADERS =
  ['Board and clock', 'Build', '>Adjust', '>Lead', '>Overhead', 'Status', 'Origin', '>Age'];

/**
 * Whether the terms have each word that was typed. "verified" must not find "unverified".
 * @param {string} search
 * @param {(string|false|undefined)[]} terms
 */
function matches(search, terms) {
  const text = terms.filter(Boolean).join(' ').toLowerCase();
  return search.toLowerCase().split(/\s+/).every(word =>
    (word === 'verified' ? text.split(' ') : text).includes(word));
}

/** @param {Lab} lab @param {string} search @returns {Lab} */
const filter = (lab, search) => ({
  ...lab,
  profiles: lab.profiles.filter(each => matches(search, [each.board, each.clock, each.origin,
    standing(each), each.pinned && 'pinned', each.build.id, ...Object.values(each.build.facts)])),
  units: lab.units.filter(each => matches(search, [each.name, each.board, each.origin, each.link,
    failure(each) && 'failing', each.last ? outcomeWord(each.last) : 'never run'])),
});

/** @param {string} search */
const searchBox = search => h('input', {
  type: 'search',
  placeholder: 'Search units and boards',
  'aria-label': 'Search',
  value: search,
  'data-value': search,
  /** @param {{target: HTMLInputElement}} event */
  oninput({ target }) {
    history.replaceState(history.state, '', labLink(target.value));
    redraw();
  },
});

/** @param {Lab} lab */
function summary({ profiles, units, active }) {
  const names = new Set([...profiles, ...units].flatMap(each => each.board || []));
  /** @param {string} word @param {number} count @param {string} text */
  const counted = (word, count, text) =>
    count > 0 && link(labLink(word), badge(word, undefined, text));
  const faults = units.filter(failure).length;
  return [
    h('span', {}, `${plural(names.size, 'board')}, ${plural(units.length, 'unit')}`),
    h('span', { class: 'row' }, ['verified', 'unverified', 'drifted', 'unsafe'].map(word => {
      const count = profiles.filter(profile => standing(profile) === word).length;
      return counted(word, count, `${count} ${word}`);
    }), counted('failing', faults, `${plural(faults, 'unit')} failing`)),
    active.length > 0 && link(runsLink(), `${plural(active.length, 'run')} under way`),
  ];
}

/** @param {Profile} profile */
function proof({ health_reason: doubt, alerts, verification: { samples, early } }) {
  const badges = alerts.length > 0 && badge('alert', undefined, plural(alerts.length, 'alert'));
  return [badges, !doubt && !badges && !!samples &&
    h('span', { class: 'muted extra' }, `${number(early)} early in ${number(samples)}`)];
}

/**
 * Of a callback and of a sleep.
 * @param {string[]} figures
 */
const pair = figures => figures.some(text => text !== MISSING) && figures.join(' / ');

/** @param {Profile} profile @param {boolean} repeated @param {Profile[]} profiles */
function profileRow(profile, repeated, profiles) {
  const { board, clock, adjust, pad, precise: { lead = {} }, clock_hz: hz } = profile;
  const siblings = profiles.filter(each => each.board === board && each.clock === clock);
  return [
    h('a', { href: currentLink(profile), class: `name ${repeated ? 'repeated' : ''}` },
      h('b', {}, board), ' ', clock),
    clip(describeBuild(profile, siblings) || profile.build.id),
    h('b', {}, pair(WAITS.map(wait =>
      (pad[wait] ? `pad ${constant(pad[wait], hz)}` : constant(adjust[wait], hz))))),
    profile.precise.lead && h('b', {}, pair(WAITS.map(wait => constant(lead[wait], hz)))),
    muted(pair([callbackNs(profile), profile.overhead_ns.user].map(ns => duration(ns)))),
    [h('div', { class: 'row' }, badge(standing(profile)), profile.pinned && badge('pinned'),
      proof(profile)), profile.health_reason && h('p', { class: 'cause' }, profile.health_reason)],
    profile.origin,
    ago(profile.created_at),
  ];
}

/** @param {Lab} found @param {Lab} lab */
function boardsCard({ profiles, units }, lab) {
  const bare = [...new Set(units.map(unit => unit.board))]
    .filter(board => board && !lab.profiles.some(profile => profile.board === board));
  const rows = [
    ...profiles.map((profile, i) =>
      profileRow(profile, i > 0 && profiles[i - 1].board === profile.board, lab.profiles)),
    ...bare.map(board =>
      [h('b', { class: 'name' }, board), '', '', '', '', badge('not calibrated'), '', '']),
  ];
  const advice = may('write') ? 'Press Calibrate beside a unit below, or run:'
    : 'Unlock this page to calibrate a unit from here, or run:';
  return card('Boards', table(BOARD_HEADERS, rows, 'stack boards'),
    profiles.length > 0 && note('Each pair is of a callback / of a sleep. The adjust of a sleep ',
      'comes on top of that of a callback. Leads are for precise waits.'),
    !lab.profiles.length && units.length > 0 &&
      empty('No board is calibrated yet', h('p', {}, advice), copyable('tare calibrate --all')));
}

/** @param {Run} run */
const runLine = run => [
  h('div', { class: 'row' }, runBadges(run),
    link(runLink(run.id), `#${run.id} ${describeJob(run)}`),
    h('span', { class: 'muted extra' }, ago(run.finished_at))),
  complaints(run),
];

/** @param {Unit} unit */
function idleCells(unit) {
  const { name, dialect, last } = unit;
  const failed = failure(unit);
  /** @param {string} label @param {Job} job */
  const starter = (label, job) => action(label, name, () => startRun(name, job), neededFor(job));
  return [
    last ? [runLine(last), failed && failed.id !== last.id && runLine(failed)] : muted('never run'),
    may('trial') && h('div', { class: 'actions' }, starter('Calibrate', {}),
      dialect === 'tare' && // Other firmware has one fixed test.
        [starter('Quick', { quick: true }), starter('Verify', { kind: 'verify' })],
      role() === 'trial' && starter('Trial', { trial: true })),
  ];
}

/** @param {Unit} unit @param {Run[]} active */
function unitRow(unit, active) {
  const [run, ...waiting] = active.filter(each => each.unit === unit.name);
  return [
    [h('a', { href: runsLink({ unit: unit.name }), class: 'name' }, h('b', {}, unit.name)),
      h('span', { class: 'clip link extra', title: unit.link }, unit.link)],
    clip(unit.board),
    unit.origin,
    ...run ? [
      h('div', { class: 'row' }, progressBar(run), link(runLink(run.id), `#${run.id}`),
        waiting.length > 0 && muted(`and ${waiting.length} queued`)),
      cancelButton(run),
    ] : idleCells(unit),
  ];
}

const firstSteps = () => empty('Nothing is attached yet',
  h('p', {}, "Flash the probe to a board, then on the daemon's machine:"),
  copyable('tare ports\ntare unit add bench serial:/dev/ttyACM0\ntare calibrate bench'),
  h('p', {}, 'With no board at hand, ', code('tare import'), " reads other tools' logs."));

/** @type {View<Lab>} */
export const labView = {
  async load() {
    const active = await getActiveRuns(); // First, so a run that ends now shows with its profile.
    const [profiles, units, { items }] =
      await Promise.all([getCurrent(), getUnits({ runs: 1 }), getRuns({ limit: RECENT_RUNS })]);
    return { profiles, units, active, recent: items };
  },

  show(lab) {
    const { q: search = '' } = parseRoute(location.hash).query;
    const found = filter(lab, search);
    const content = [
      heading('Lab', summary(lab), searchBox(search)),
      boardsCard(found, lab),
      card('Units', table(['Unit', 'Board', 'Origin', 'Latest run', '>'],
        found.units.map(unit => unitRow(unit, lab.active)), 'stack units'),
      !search && !lab.units.length && firstSteps()),
      search && !found.profiles.length && !found.units.length &&
        empty('Nothing matches', link(labLink(''), 'Show the whole lab')),
      !search && card(['Recent runs', link(runsLink(), 'All runs')], runsTable(lab.recent)),
      lockedNote('whole links, who asked for each run, and errors in full'),
    ];
    return { title: 'Lab', content };
  },
};
