// What periodic work costs, for each way to wait.
import { WAIT_NAMES, WAITS } from './findings.js';
import { duration, MISSING, number } from './format.js';

/** @param {Figure} share */
const percent = share => (share === undefined ? MISSING : `${number(100 * share, 1)}\u00a0%`);

/** @type {{key: keyof Load, name: string, format: (value: Figure) => string}[]} */
export const COSTS = [
  { key: 'cpu_share', name: 'CPU at 1 kHz', format: percent },
  { key: 'masked_ns', name: 'Interrupts wait', format: duration },
  { key: 'shortest_period_ns', name: 'Shortest period', format: duration },
];

export const PACES = ['stock', 'precise'].flatMap(calls => WAITS.map(wait => ({
  name: `${calls} ${WAIT_NAMES[wait].toLowerCase()}s`,
  /** @param {Profile} profile @param {keyof Load} key */
  cost: (profile, key) => ((profile.load[calls] || {})[key] || {})[wait],
})));
