// The lab at a glance.
import { action, mayWrite } from '../access.js';
import { getActiveRuns, getCurrent, getRunOnce, getRuns, getUnits, startRun } from '../api.js';
import { h } from '../dom.js';
import { describeBuild, standing } from '../findings.js';
import { constant, duration, MISSING, number, plural } from '../format.js';
import { currentLink, runLink, runsLink } from '../links.js';
import { ago, badge, card, code, copyable, empty, heading, link, muted, note, table }
  from '../widgets.js';
import { cancelButton, describeJob, progressBar, runBadge, runsTable } from './progress.js';

/**
 * @typedef {object} Lab
 * @property {Profile[]} profiles
 * @property {Unit[]} units
 * @property {Run[]} active
 * @property {Run[]} last of each unit
 * @property {Run[]} recent
 */

const RECENT_RUNS = 5;

/** @param {Lab} lab */
function summary({ profiles, units, active }) {
  const names = new Set([...profiles, ...units].flatMap(each => each.board || []));
  const counts = ['verified', 'unverified', 'drifted', 'unsafe'].flatMap(word => {
    const count = profiles.filter(profile => standing(profile) === word).length;
    return count ? [badge(word, undefined, `${count} ${word}`)] : [];
  });
  return [
    h('span', {}, `${plural(names.size, 'board')}, ${plural(units.length, 'unit')}`),
    counts.length > 0 && h('span', { class: 'row' }, counts),
    active.length > 0 && link(runsLink(), `${plural(active.length, 'run')} under way`),
  ];
}

/** @param {Profile} profile */
function proof(profile) {
  const { samples, early } = profile.verification;
  if (profile.health_reason)
    return h('span', { class: 'clip', title: profile.health_reason }, profile.health_reason);
  return samples ? `${number(early)} early in ${number(samples)}` : undefined;
}

/** @param {Profile} profile @param {number} index @param {Profile[]} profiles */
function profileRow(profile, index, profiles) {
  const { board, clock, adjust, clock_hz: hz, overhead_ns: overhead } = profile;
  const siblings = profiles.filter(each => each.board === board && each.clock === clock);
  const repeated = index > 0 && profiles[index - 1].board === board;
  const build = describeBuild(profile, siblings);
  const overheads = [overhead.irq, overhead.user].map(ns => duration(ns));
  return [
    h('a', { href: currentLink(profile), class: `name ${repeated ? 'repeated' : ''}` },
      h('b', {}, board), ' ', clock),
    h('span', { class: 'clip', title: `${profile.build.id}: ${build}` },
      build || muted(profile.build.id)),
    h('b', {}, constant(adjust.set, hz)),
    h('b', {}, constant(adjust.sleep, hz)),
    muted(overheads.every(text => text === MISSING) ? MISSING : overheads.join(' / ')),
    h('div', { class: 'row' }, badge(standing(profile)), profile.pinned && badge('pinned'),
      h('span', { class: 'muted extra' }, proof(profile))),
    profile.origin,
    ago(profile.created_at),
  ];
}

/** @param {Lab} lab */
function boards({ profiles, units }) {
  const bare = [...new Set(units.map(unit => unit.board))]
    .filter(board => board && !profiles.some(profile => profile.board === board));
  const rows = [...profiles.map(profileRow), ...bare.map(board =>
    [h('b', {}, board), '', '', '', '', badge('not calibrated'), '', ''])];
  const advice = mayWrite() ? 'Press Calibrate beside a unit below, or run:'
    : 'Unlock this page to calibrate a unit from here, or run:';
  return [
    table(['Board and clock', 'Build', '>Set', '>Sleep', '>Overhead', 'Status', 'Origin', '>Age'],
      rows, 'stack boards'),
    !profiles.length && empty('No board is calibrated yet', h('p', {}, advice),
      copyable('tare calibrate --all')),
  ];
}

/** @param {Unit} unit @param {Run} [last] */
function idleCells(unit, last) {
  /** @param {string} label @param {object} job */
  const starter = (label, job) => action(label, unit.name, () => startRun(unit.name, job));
  return [
    last ? h('div', { class: 'row' }, runBadge(last),
      link(runLink(last.id), `#${last.id} ${describeJob(last)}`),
      h('span', { class: 'muted extra' }, ago(last.finished_at)))
      : muted('never run'),
    mayWrite() && h('div', { class: 'actions' }, starter('Calibrate', {}),
      starter('Quick', { quick: true }), starter('Verify', { kind: 'verify' })),
  ];
}

/** @param {Unit} unit @param {Lab} lab */
function unitRow(unit, { active, last }) {
  const [run, ...waiting] = active.filter(each => each.unit === unit.name);
  const before = last.find(each => each.unit === unit.name);
  return [
    [h('a', { href: runsLink({ unit: unit.name }), class: 'name' }, h('b', {}, unit.name)),
      h('span', { class: 'clip link extra', title: unit.link }, unit.link)],
    unit.board || before && before.board,
    unit.origin,
    ...run ? [
      h('div', { class: 'row' }, progressBar(run), link(runLink(run.id), `#${run.id}`),
        waiting.length > 0 && muted(`and ${waiting.length} queued`)),
      cancelButton(run),
    ] : idleCells(unit, before),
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
      await Promise.all([getCurrent(), getUnits(), getRuns({ limit: RECENT_RUNS })]);
    const last = await Promise.all(units.flatMap(({ last_run: id }) => (id ? getRunOnce(id) : [])));
    return { profiles, units, active, last, recent: items };
  },

  show(lab) {
    const { profiles, units, recent } = lab;
    const content = [
      heading('Lab', summary(lab)),
      profiles.length + units.length > 0 && card('Boards', boards(lab), profiles.length > 0 &&
        note('Set and sleep are the constants to take off; sleep comes on top of set. ',
          h('span', { class: 'extra' }, 'Overhead is the best case of a callback / of a sleep.'))),
      card('Units', table(['Unit', 'Board', 'Origin', 'Latest run', '>'],
        units.map(unit => unitRow(unit, lab)), 'stack') || firstSteps()),
      recent.length > 0 && card(['Recent runs', link(runsLink(), 'All runs')], runsTable(recent)),
    ];
    return { title: 'Lab', content };
  },
};
