// How a run went, in words, and what to do about it. Pure.

/**
 * By the words of a run's error. The other errors carry their own advice.
 * @type {[RegExp, string][]}
 */
const ADVICE = [
  [/^the \w+ hook /, "Try that hook by hand, as the daemon's user; tare unit set changes it."],
  [/is busy|holds it/, 'Close the program that has the port, then run it again.'],
  [/plugged in|matches \d+ ports|cannot open|not a serial port|cannot set .* baud/,
    "On the daemon's machine, tare ports lists the ports, and tare doctor checks this unit's."],
  [/cannot connect|closed the connection/,
    "Check that the serial server is up, and that the daemon's machine can reach it."],
  [/(^|: )the command /,
    "Try the link's command by hand, as the daemon's user. Its paths must be absolute."],
  [/daemon (was )?stopped/, 'Nothing is wrong with the unit: run it again.'],
];

/** @param {Run} run */
export const adviceFor = ({ error = '' }) =>
  (ADVICE.find(([words]) => words.test(error)) || [])[1];

/** @param {Run} run */
export const isActive = run => ['queued', 'running'].includes(run.status);

/**
 * A hook that fails after the measuring does not fail the run, but may leave the unit held.
 * @param {Run} run
 */
export const hookFault = ({ warnings = [] }) => warnings.find(text => /^the \w+ hook /.test(text));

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
