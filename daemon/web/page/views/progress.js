// A run in a line: how far it is, or how it ended.
import { action, may, neededFor } from '../access.js';
import { cancelRun } from '../api.js';
import { all, h, patch } from '../dom.js';
import { span } from '../format.js';
import { runLink } from '../links.js';
import { cause, describeCaller, describeJob, hookFault, isActive, outcomeWord }
  from '../outcomes.js';
import { ago, badge, clip, link, muted, table } from '../widgets.js';

/** @param {Run} run */
export const runBadges = run => [
  badge(outcomeWord(run)), hookFault(run) && badge('hook failed'),
  run.retracted_at && badge('retracted')];

/**
 * What went wrong, whole: an error's cause is often its last words.
 * @param {Run} run
 */
export const complaints = run => [cause(run), hookFault(run)]
  .map(text => text && h('p', { class: 'cause' }, text));

/** @param {Run} run */
function meter({ progress, status, error }) {
  const waiting = error ? `waiting to try again: ${error}` : 'waiting for its turn';
  const left = progress && progress.eta_s ? `, ${span(Math.ceil(progress.eta_s))} left` : '';
  const stage = progress && progress.stage || (status === 'queued' ? waiting : 'starting');
  return [
    h('progress', { 'aria-label': 'Progress', value: String(progress ? progress.fraction : 0) }),
    h('span', { class: error ? 'cause' : 'stage' }, stage, left),
  ];
}

/** @param {Run} run */
export const progressBar = run =>
  h('div', { class: 'progress', 'data-run': String(run.id) }, meter(run));

/** @param {Run} run */
export function showProgress(run) {
  for (const element of all(`[data-run="${run.id}"]`)) patch(element, meter(run));
}

/**
 * A token for trials is told who asked only of its own runs, which are those that it may cancel.
 * @param {Run} run
 */
export const cancelButton = run => isActive(run) && (may('write') || !!run.requested_by) &&
  action('Cancel', `run ${run.id}`, () => cancelRun(run), neededFor(run.request));

/** @param {Run} run */
export const took = ({ started_at: start, finished_at: end }) =>
  start && end && span(Math.max(1, (Date.parse(end) - Date.parse(start)) / 1000));

/** @param {Run[]} runs */
export const runsTable = runs => table(
  ['Run', 'Unit or file', 'Board', 'Status', 'Asked by', '>Took', '>When'],
  runs.map(run => [
    link(runLink(run.id), `#${run.id} ${describeJob(run)}`),
    clip(run.unit || run.request.name),
    clip(run.board),
    isActive(run) ? h('div', { class: 'row' }, runBadges(run), progressBar(run), cancelButton(run))
      : [h('div', { class: 'row' }, runBadges(run)), complaints(run)],
    run.requested_by && muted(clip(describeCaller(run.requested_by))),
    took(run),
    ago(run.finished_at || run.created_at),
  ]), 'stack runs');
