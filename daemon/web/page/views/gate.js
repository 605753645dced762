// A gate's verdict on a run: each check, with its baseline and its limit.
import { duration, sentence } from '../format.js';
import { badge, banner, card, code, muted, table } from '../widgets.js';

const HEADERS = ['Check', 'Outcome', '>Baseline', '>Measured', '>Limit'];

/** @param {Run} run */
const clocksOf = ({ gate_report: report }) => (report ? report.clocks : []);

/** @param {Run} run */
export const gateBanner = run => run.gate === 'failed' && banner('bad', 'It failed its gate',
  clocksOf(run).flatMap(({ clock, checks }) => checks.filter(check => check.outcome === 'failed')
    .map(check => `${clock}, ${check.name}: ${sentence(check.message)} `)));

/** @param {GateCheck} check */
const row = check => [code(check.name), badge(check.outcome, check.message),
  duration(check.baseline_ns), duration(check.measured_ns), duration(check.limit_ns)];

/** @param {GateClock} gated */
function gateCard({ board, clock, baseline_build: build, baseline_revision: revision, checks }) {
  const baseline = build ? `against revision ${revision}, build ${build}` : 'no baseline';
  return card([`Gate of ${board} ${clock}`, muted(baseline)],
    table(HEADERS, checks.map(row), 'stack gate'));
}

/** @param {Run} run */
export const gateCards = run => clocksOf(run).map(gateCard);
