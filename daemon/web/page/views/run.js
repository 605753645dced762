// One run: its progress, or what it found.
import { action, lockedNote, neededFor } from '../access.js';
import { apiUrl, getCurrentOf, getOriginal, getRun, hasSamples, retractRun, startRun,
  undoRetraction } from '../api.js';
import { h } from '../dom.js';
import { toneOf } from '../findings.js';
import { sentence } from '../format.js';
import { revisionLink, runLink, runsLink } from '../links.js';
import { byCaller, describeCaller, describeJob, hookFault, isActive, warningOf }
  from '../outcomes.js';
import { ago, banner, card, code, columns, heading, link, linkButton, note } from '../widgets.js';
import { choicesCard } from './choices.js';
import { constantsCard, verdictBanner, verificationCard, warningList } from './constants.js';
import { gateBanner, gateCards } from './gate.js';
import { cancelButton, progressBar, runBadges, took } from './progress.js';
import { timingCards } from './timing.js';

/** @typedef {Run & {results: Profile[], sampled: boolean}} WholeRun */

/** @param {string|number} id @returns {Promise<WholeRun>} */
export async function loadRun(id) {
  const run = await getRun(id);
  return { ...run, sampled: await hasSamples(run) };
}

/**
 * A plain link would not bear the token.
 * @param {Run} run
 */
async function saveOriginal(run) {
  const href = URL.createObjectURL(await getOriginal(run));
  h('a', { href, download: run.request.name || `run-${run.id}` }).click();
  URL.revokeObjectURL(href);
}

/** @param {WholeRun} run */
export function downloads(run) {
  const { id, kind, sampled } = run;
  const csv = apiUrl(['runs', id, 'samples'], { format: 'csv' });
  const label = warningOf(run, 'samples_cut') ? 'Samples CSV, in part' : 'Samples CSV';
  return [
    sampled && linkButton(csv, label, `run-${id}.csv`),
    kind === 'import' && action('Original file', `of run ${id}`, () => saveOriginal(run)),
  ];
}

/**
 * Whether it came with an image, which the page cannot send. A schedule's is the unit's own.
 * @param {Run} run
 */
const flashed = ({ request }) => !!request.upload || (!!request.flash && !request.scheduled);

/** @param {Run} run */
function againButton(run) {
  const { unit, kind, request: { clock, quick, trial, marker, rate_seconds, adjust } } = run;
  const job = { kind, clock, quick, trial, marker, rate_seconds, adjust };
  return !!unit && !isActive(run) && !flashed(run) && action('Run again', `on ${unit}`,
    async () => location.assign(runLink((await startRun(unit, job)).id)), neededFor(job));
}

/** @param {WholeRun} run */
function retractButton(run) {
  const subject = `run ${run.id}`;
  if (run.retracted_at)
    return action('Undo the retraction', `of ${subject}`, () => undoRetraction(run));
  const question = `Retract ${subject}? It stays on record, and has no part in any profile.`;
  return run.results.length > 0 && !run.request.trial &&
    action('Retract', subject, async () => confirm(question) && retractRun(run));
}

/** @param {WholeRun} run */
function outcome(run) {
  if (isActive(run)) return card('Progress', progressBar(run));
  if (run.status === 'cancelled') return banner('plain', 'Cancelled', 'No profile was changed.');
  if (run.status === 'rejected' && !run.results.length)
    return banner('bad', 'Rejected', sentence(run.error));
  return run.status === 'failed' && banner('bad', 'The run failed, and no profile was changed',
    h('span', { class: 'error' }, sentence(run.error)), sentence(run.hint));
}

/** @param {Run} run */
const notices = run => [
  hookFault(run) && banner('bad', 'A hook failed, so the unit may still be held or powered',
    h('span', { class: 'error' }, sentence(hookFault(run)))),
  run.retracted_at && banner('plain', `Retracted${byCaller(run.retracted_by)}`,
    'It has no part in any profile, nor in their health.'),
  run.request.trial && banner('plain', 'A trial', 'It changes no profile and no health.'),
];

/** @param {Profile} result */
const showResult = result => [
  h('h2', { class: 'result' }, `${result.board} ${result.clock}`,
    !!result.revision && link(revisionLink(result), `Open revision ${result.revision}`)),
  verdictBanner(result),
  columns(choicesCard(result),
    constantsCard(result, result.revision ? 'Constants' : 'Constants that were tried'),
    verificationCard(result)),
  !result.revision && timingCards(result), // A revision's own view has these.
];

/**
 * The current profiles that are not healthy because of this run.
 * @param {WholeRun} run
 */
async function loadAffected({ id, kind, results }) {
  const current = kind === 'verify' ? (await Promise.all(results.map(getCurrentOf))).flat() : [];
  return current.filter(({ health_reason: reason = '' }) => reason.includes(`(run ${id})`));
}

/** @param {Profile} profile */
const affectedBanner = ({ health = '', ...profile }) => banner(toneOf(health),
  `It found ${profile.board} ${profile.clock} to be ${health}`,
  link(revisionLink(profile), `Revision ${profile.revision}`),
  health === 'unsafe'
    ? ' is now refused to builds. Calibrate the unit, and rebuild whatever has its constants. '
    : ' is still given to builds, with a warning. Calibrate the unit, or accept the drift there. ',
  'If the run was of the wrong image or a faulty board, retract it.');

/** @type {View<WholeRun & {affected: Profile[]}>} */
export const runView = {
  async load({ path: [id] }) {
    const run = await loadRun(id);
    return { ...run, affected: await loadAffected(run) };
  },

  show(run) {
    const file = run.request.name || run.request.flash;
    const details = [
      h('span', { class: 'row' }, runBadges(run)),
      run.unit && link(runsLink({ unit: run.unit }), run.unit),
      file && h('span', {}, file),
      h('span', {}, run.origin),
      run.requested_by && h('span', {}, `asked by ${describeCaller(run.requested_by)}`),
      run.attempts > 1 && h('span', {}, `${run.attempts} attempts`),
      took(run) && h('span', {}, `took ${took(run)}`),
      ago(run.finished_at || run.created_at),
    ];
    const content = [
      heading([`Run #${run.id} `, h('small', {}, describeJob(run))], details,
        [downloads(run), againButton(run), retractButton(run), cancelButton(run)]),
      outcome(run),
      gateBanner(run),
      run.affected.map(affectedBanner),
      notices(run),
      gateCards(run),
      card('Warnings', warningList((run.warnings || []).filter(text => text !== hookFault(run) &&
        !run.results.some(result => result.warnings.includes(text))))),
      run.results.map(showResult),
      card('Log', run.log && h('pre', { class: 'log', tabindex: '0' }, run.log)),
      lockedNote(run.kind === 'import' ? 'who imported this, the file, and all its warnings'
        : 'who asked, errors and warnings in full, and what hooks printed'),
      flashed(run) && !isActive(run) &&
        note('This run flashed an image, so repeat it from a shell, with ',
          code(`tare ${run.kind} ${run.unit}${run.request.trial ? ' --trial' : ''} --flash IMAGE`),
          '.'),
    ];
    return { title: `Run #${run.id}`, content };
  },
};
