// Every run, newest first.
import { getCurrent, getRuns, getUnits } from '../api.js';
import { h } from '../dom.js';
import { byName } from '../format.js';
import { LAB, runsLink } from '../links.js';
import { chooser, empty, heading, link, linkButton } from '../widgets.js';
import { runsTable } from './progress.js';

/**
 * @typedef {object} Data
 * @property {Page<Run>} page
 * @property {string[]} units
 * @property {string[]} boards
 * @property {Route['query']} filter
 * @property {string} [cursor]
 */

const PAGE_SIZE = 50;
const STATUSES = ['queued', 'running', 'done', 'failed', 'rejected', 'cancelled'];

/** @param {(string|undefined)[]} names */
const sorted = names => [...new Set(names.flatMap(name => name || []))].sort(byName);

/** @type {View<Data>} */
export const runsView = {
  async load({ query: { unit, board, status, cursor } }) {
    // Whoever looks for failures also wants the runs in which timers fired early.
    const outcome = status === 'failed' ? { failed: 1 } : { status };
    const [page, units, profiles] = await Promise.all([
      getRuns({ unit, board, ...outcome, cursor, limit: PAGE_SIZE }), getUnits(),
      getCurrent()]);
    return {
      page,
      units: sorted([unit, ...units.map(each => each.name)]),
      boards: sorted([board, ...[...units, ...profiles].map(each => each.board)]),
      filter: { unit, board, status },
      cursor,
    };
  },

  show({ page, units, boards, filter, cursor }) {
    /** @param {string} label @param {string} key @param {string[]} values */
    const filterBy = (label, key, values) => chooser(label,
      ['', ...values].map(value => [value, value || 'any']), filter[key],
      value => runsLink({ ...filter, [key]: value }));
    const filtered = Object.values(filter).some(Boolean);
    const nothing = filtered ? empty('No run matches')
      : empty('Nothing has run yet', link(LAB, 'Calibrate a unit'));
    const details = filtered ? [h('span', {}, 'Filtered.'), link(runsLink(), 'Show all runs')]
      : 'Every calibration, verification and import, newest first.';
    const content = [
      heading('Runs', details, [filterBy('Unit', 'unit', units), filterBy('Board', 'board', boards),
        filterBy('Status', 'status', STATUSES)]),
      h('section', { class: 'card' }, runsTable(page.items) || nothing),
      h('div', { class: 'actions' }, cursor && linkButton(runsLink(filter), 'Newest'),
        !!page.next && linkButton(runsLink({ ...filter, cursor: page.next }), 'Older')),
    ];
    return { title: 'Runs', content };
  },
};
