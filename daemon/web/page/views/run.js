// One run: its progress, or what it found.
import { mayWrite } from '../access.js';
import { apiUrl, getRun, isActive } from '../api.js';
import { h } from '../dom.js';
import { sentence } from '../format.js';
import { revisionLink, runsLink } from '../links.js';
import { ago, banner, card, code, columns, heading, link, linkButton, note } from '../widgets.js';
import { constantsCard, verdictBanner, verificationCard, warningList } from './constants.js';
import { cancelButton, describeJob, progressBar, runBadge, took } from './progress.js';
import { timingCards } from './timing.js';

/** @param {Run} run */
export function downloads(run) {
  const { id, kind, results = [], request: { name = `run-${id}` } } = run;
  // An imported summary has no samples, and so no curve.
  const sampled = results.some(result => kind !== 'import' || Object.keys(result.curve).length);
  const csv = apiUrl(['runs', id, 'samples'], { format: 'csv' });
  return [
    sampled && !run.samples_pruned && linkButton(csv, 'Samples CSV', `run-${id}.csv`),
    kind === 'import' && linkButton(apiUrl(['runs', id, 'original']), 'Original file', name),
  ];
}

/** @param {Run} run */
function outcome(run) {
  if (isActive(run)) return card('Progress', progressBar(run));
  if (run.retracted_by)
    return banner('plain', `Retracted by ${run.retracted_by}`, 'It has no part in any profile.');
  if (run.request.trial && run.status === 'done')
    return banner('plain', 'A trial', 'No profile was changed.');
  if (run.status === 'cancelled') return banner('plain', 'Cancelled', 'No profile was changed.');
  if (run.status === 'rejected' && !(run.results || []).length)
    return banner('bad', 'Rejected', sentence(run.error));
  return run.status === 'failed' && banner('bad', 'The run failed, and no profile was changed',
    h('span', { class: 'error' }, sentence(run.error)), ' On the daemon\'s machine, ',
    code('tare doctor'), " checks the unit's port and baud rate.");
}

/** @param {Profile} result */
const showResult = result => [
  h('h2', { class: 'result' }, `${result.board} ${result.clock}`,
    !!result.revision && link(revisionLink(result), `Open revision ${result.revision}`)),
  verdictBanner(result),
  columns(constantsCard(result, result.revision ? 'Constants' : 'Constants that were tried'),
    verificationCard(result)),
  !result.revision && timingCards(result), // A revision's own view has these.
];

/** @type {View<Run & {results: Profile[]}>} */
export const runView = {
  load: ({ path: [id] }) => getRun(id),

  show(run) {
    const details = [
      runBadge(run),
      run.unit ? link(runsLink({ unit: run.unit }), run.unit) : h('span', {}, run.request.name),
      h('span', {}, run.origin),
      run.requested_by && h('span', {}, `asked by ${run.requested_by}`),
      run.attempts > 1 && h('span', {}, `${run.attempts} attempts`),
      took(run) && h('span', {}, `took ${took(run)}`),
      ago(run.finished_at || run.created_at),
    ];
    const content = [
      heading([`Run #${run.id} `, h('small', {}, describeJob(run))], details,
        [downloads(run), cancelButton(run)]),
      outcome(run),
      card('Warnings', warningList((run.warnings || []).filter(text =>
        !run.results.some(result => result.warnings.includes(text))))),
      run.results.map(showResult),
      card('What the hooks printed', run.log && h('pre', { class: 'log', tabindex: '0' }, run.log)),
      run.status === 'failed' && !mayWrite() && note('Unlock this page to see what hooks printed.'),
    ];
    return { title: `Run #${run.id}`, content };
  },
};
