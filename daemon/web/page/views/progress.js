// A run in a line: how far it is, or how it ended.
import { action } from '../access.js';
import { cancelRun, isActive } from '../api.js';
import { all, h } from '../dom.js';
import { span } from '../format.js';
import { runLink } from '../links.js';
import { ago, badge, link, table } from '../widgets.js';

/** @param {Run} run */
const complaint = ({ error, results = [] }) =>
  error || results.map(result => result.status === 'rejected' && result.reason).find(Boolean) || '';

/** @param {Run} run */
export function runBadge(run) {
  const judged = run.kind === 'verify' && run.status === 'done';
  const word = complaint(run) ? 'did not pass' : 'passed';
  return badge(judged ? word : run.status, complaint(run));
}

/** @param {HTMLElement} element @param {Run} run */
function fill(element, { progress, status, error }) {
  const waiting = error ? `waiting to try again: ${error}` : 'waiting for its turn';
  const left = progress && progress.eta_s ? `, ${span(Math.ceil(progress.eta_s))} left` : '';
  const stage = progress && progress.stage || (status === 'queued' ? waiting : 'starting');
  const meter = h('progress', { 'aria-label': 'Progress' });
  meter.value = progress ? progress.fraction : 0;
  element.replaceChildren(meter, h('span', { class: 'muted', title: stage }, stage, left));
  return element;
}

/** @param {Run} run */
export const progressBar = run =>
  fill(h('div', { class: 'progress', 'data-run': String(run.id) }), run);

/** @param {Run} run */
export function showProgress(run) {
  for (const element of all(`[data-run="${run.id}"]`)) fill(element, run);
}

/** @param {Run} run */
export const cancelButton = run =>
  isActive(run) && action('Cancel', `run ${run.id}`, () => cancelRun(run));

/** @param {Run} run */
export const describeJob = ({ kind, request }) =>
  [request.scheduled && 'scheduled', request.quick && 'quick', request.trial ? 'trial' : kind]
    .filter(Boolean).join(' ');

/** @param {Run} run */
export const took = ({ started_at: start, finished_at: end }) =>
  start && end && span(Math.max(1, (Date.parse(end) - Date.parse(start)) / 1000));

/** @param {Run[]} runs */
export const runsTable = runs => table(
  ['Run', 'Unit or file', 'Board', 'Status', '', '>Took', '>When'],
  runs.map(run => [
    link(runLink(run.id), `#${run.id} ${describeJob(run)}`),
    h('span', { class: 'clip' }, run.unit || run.request.name),
    run.board,
    runBadge(run),
    isActive(run) ? h('div', { class: 'row' }, progressBar(run), cancelButton(run))
      : complaint(run) && h('span', { class: 'clip wide', title: complaint(run) }, complaint(run)),
    took(run),
    ago(run.finished_at || run.created_at),
  ]), 'stack');
