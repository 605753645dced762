// Every run, newest first.
import { getRuns, getUnits } from '../api.js';
import { h } from '../dom.js';
import { LAB, runsLink } from '../links.js';
import { chooser, empty, heading, link, linkButton } from '../widgets.js';
import { runsTable } from './progress.js';

/** @typedef {{page: Page<Run>, units: string[], filter: Route['query'], cursor?: string}} Data */

const PAGE_SIZE = 50;
const STATUSES = ['queued', 'running', 'done', 'failed', 'rejected', 'cancelled'];

/** @type {View<Data>} */
export const runsView = {
  async load({ query: { unit, board, status, cursor } }) {
    const filter = { unit, board, status };
    const [page, units] = await Promise.all(
      [getRuns({ ...filter, cursor, limit: PAGE_SIZE }), getUnits()]);
    const names = new Set([...units.map(each => each.name), ...unit ? [unit] : []]);
    return { page, units: [...names], filter, cursor };
  },

  show({ page, units, filter, cursor }) {
    /** @param {string} label @param {string} key @param {string[]} values */
    const filterBy = (label, key, values) => chooser(label,
      ['', ...values].map(value => [value, value || 'any']), filter[key],
      value => runsLink({ ...filter, [key]: value }));
    const nothing = Object.values(filter).some(Boolean)
      ? empty('No run matches', link(runsLink(), 'Show all runs'))
      : empty('Nothing has run yet', link(LAB, 'Calibrate a unit'));
    const content = [
      heading('Runs', 'Every calibration, verification and import, newest first.',
        [filterBy('Unit', 'unit', units), filterBy('Status', 'status', STATUSES)]),
      h('section', { class: 'card' }, runsTable(page.items) || nothing),
      h('div', { class: 'actions' }, cursor && linkButton(runsLink(filter), 'Newest'),
        !!page.next && linkButton(runsLink({ ...filter, cursor: page.next }), 'Older')),
    ];
    return { title: 'Runs', content };
  },
};
