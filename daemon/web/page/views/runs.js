// Every run, newest first.
import { may } from '../access.js';
import { getCurrent, getRuns, getUnits } from '../api.js';
import { h } from '../dom.js';
import { byName } from '../format.js';
import { LAB, runsLink } from '../links.js';
import { describeCaller } from '../outcomes.js';
import { chooser, empty, heading, link, linkButton } from '../widgets.js';
import { runsTable } from './progress.js';

/**
 * @typedef {object} Data
 * @property {Page<Run>} page
 * @property {string[]} units
 * @property {string[]} boards
 * @property {string[]} callers of the runs on this page
 * @property {Route['query']} filter
 * @property {string} [cursor]
 */

const PAGE_SIZE = 50;
const STATUSES = ['queued', 'running', 'done', 'failed', 'rejected', 'cancelled'];

/** @param {(string|undefined)[]} names */
const sorted = names => [...new Set(names.flatMap(name => name || []))].sort(byName);

/** @type {View<Data>} */
export const runsView = {
  async load({ query: { unit, board, status, trial, by: caller, cursor } }) {
    const by = may('write') ? caller : undefined;
    // Whoever looks for failures also wants the runs in which timers fired early.
    const outcome = status === 'failed' ? { failed: 1 } : { status };
    const [page, units, profiles] = await Promise.all([
      getRuns({ unit, board, trial, by, ...outcome, cursor, limit: PAGE_SIZE }), getUnits(),
      getCurrent()]);
    return {
      page,
      units: sorted([unit, ...units.map(each => each.name)]),
      boards: sorted([board, ...[...units, ...profiles].map(each => each.board)]),
      callers: sorted([by, ...page.items.map(run => run.requested_by)]),
      filter: { unit, board, status, trial, by },
      cursor,
    };
  },

  show({ page, units, boards, callers, filter, cursor }) {
    /** @param {string} label @param {string} key @param {string[]} values */
    const filterBy = (label, key, values, name = (value = '') => value) => chooser(label,
      ['', ...values].map(value => [value, value ? name(value) : 'any']), filter[key],
      value => runsLink({ ...filter, [key]: value }));
    const filtered = Object.values(filter).some(Boolean);
    const nothing = filtered ? empty('No run matches')
      : empty('Nothing has run yet', link(LAB, 'Calibrate a unit'));
    const details = filtered ? [h('span', {}, 'Filtered.'), link(runsLink(), 'Show all runs')]
      : 'Every calibration, verification and import, newest first.';
    const content = [
      heading('Runs', details, [filterBy('Unit', 'unit', units), filterBy('Board', 'board', boards),
        filterBy('Status', 'status', STATUSES), filterBy('Kind', 'trial', ['1'], () => 'trials'),
        may('write') && filterBy('Asked by', 'by', callers, describeCaller)]),
      h('section', { class: 'card' }, runsTable(page.items) || nothing),
      h('div', { class: 'actions' }, cursor && linkButton(runsLink(filter), 'Newest'),
        !!page.next && linkButton(runsLink({ ...filter, cursor: page.next }), 'Older')),
    ];
    return { title: 'Runs', content };
  },
};
