// How a run went, in words. Pure.

/** @param {Run} run */
export const isActive = run => ['queued', 'running'].includes(run.status);

/** @param {Run} run @param {string} kind */
export const warningOf = ({ warnings = [], warning_kinds: kinds = [] }, kind) =>
  warnings[kinds.indexOf(kind)];

/**
 * A hook that fails after the measuring does not fail the run, but may leave the unit held.
 * @param {Run} run
 */
export const hookFault = run => warningOf(run, 'release_hook');

/**
 * Why it failed, was rejected or did not pass.
 * @param {Run} run
 */
export const cause = ({ status, error }) => (status !== 'cancelled' && error) || '';

/**
 * The run for which a unit needs someone's attention, if any.
 * @param {Unit} unit
 */
export function failure({ last, last_conclusive: conclusive }) {
  if (last && hookFault(last)) return last;
  return conclusive && cause(conclusive) ? conclusive : undefined;
}

/** @param {Run} run */
export function outcomeWord(run) {
  if (run.status === 'done' && run.gate && run.gate !== 'skipped') return `gate ${run.gate}`;
  if (run.kind !== 'verify' || run.status !== 'done') return run.status;
  return cause(run) ? 'did not pass' : 'passed';
}

/** @param {Run} run */
export const describeJob = ({ kind, request: { scheduled, quick, trial } }) =>
  [scheduled && 'scheduled', quick && 'quick', trial ? 'trial' : kind].filter(Boolean).join(' ');

/**
 * @param {string} [caller] "token:NAME", "token-file", "user:NAME" or "schedule"
 */
export const describeCaller = (caller = '') => caller.replace(/^user:/, '')
  .replace(/^token:/, 'the token ').replace(/^token-file$/, "the daemon's token")
  .replace(/^schedule$/, 'the schedule');

/** @param {string} [caller] unknown to a locked page */
export const byCaller = caller => (caller ? ` by ${describeCaller(caller)}` : '');
