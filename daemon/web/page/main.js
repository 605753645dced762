// Shows the view that the address names, and keeps it up to date.
import { checkAccess, initAccess, mayWrite } from './access.js';
import { Problem } from './api.js';
import { drawCharts } from './charts.js';
import { all, byId, h, nodes } from './dom.js';
import { sentence } from './format.js';
import { LAB, parseRoute } from './links.js';
import { watch } from './live.js';
import { initTheme } from './theme.js';
import { compareView } from './views/compare.js';
import { historyView } from './views/history.js';
import { labView } from './views/lab.js';
import { profileView } from './views/profile.js';
import { showProgress } from './views/progress.js';
import { runView } from './views/run.js';
import { runsView } from './views/runs.js';
import { empty, link, updateAges } from './widgets.js';

const SETTLE_MS = 100;
const AGES_MS = 30000;

/**
 * By the first word of the path: the view, its words after that, its place in the menu.
 * @type {Map<string, [View<any>, number, string]>}
 */
const VIEWS = new Map(Object.entries({
  '': [labView, 0, 'lab'],
  profile: [profileView, 2, 'lab'],
  history: [historyView, 2, 'lab'],
  compare: [compareView, 0, 'compare'],
  runs: [runsView, 0, 'runs'],
  run: [runView, 1, 'runs'],
}));

const main = byId('view');
let shown = { hash: /** @type {string|undefined} */ (undefined), state: '' };
let latestLoad = 0;
let loading = false;
let stale = false;

/** @param {Error} error */
function failure(error) {
  const missing = error instanceof Problem && [400, 404].includes(error.status);
  const title = missing ? 'Not found' : 'This view could not be loaded';
  const next = missing ? link(LAB, 'See what the lab has')
    : h('button', { click: load }, 'Try again');
  return { title, content: empty(title, h('p', {}, sentence(error.message)), next) };
}

/**
 * What a control is, across redraws.
 * @param {Element} element
 */
const identity = element => element.getAttribute('data-key') || element.getAttribute('href');

/** @param {{title: string, content: Content}} page @param {string} state what it was made from */
function present({ title, content }, state) {
  const moved = shown.hash !== undefined && shown.hash !== location.hash;
  const focused = document.activeElement || document.body;
  const inView = main.contains(focused);
  const key = inView && identity(focused);
  const top = moved ? 0 : scrollY;
  shown = { hash: location.hash, state };
  document.title = `${title} · tare`;
  main.replaceChildren(...nodes(content));
  drawCharts();
  const twin = key && all(moved ? 'main select' : 'main *').find(each => identity(each) === key);
  if (twin || moved || inView) (twin || main).focus({ preventScroll: true });
  scrollTo(0, top);
}

/** @param {string} section */
function markMenu(section) {
  for (const item of all('nav a'))
    item.setAttribute('aria-current', String(item.dataset.section === section));
}

/**
 * Progress is drawn in place, and is no reason to draw the view again.
 * @param {string} key
 * @param {unknown} value
 */
const withoutProgress = (key, value) => (key === 'progress' ? undefined : value);

async function load() {
  const thisLoad = ++latestLoad;
  const { path: [name = '', ...path], query } = parseRoute(location.hash);
  const [view, words, section = ''] = VIEWS.get(name) || [];
  loading = true;
  markMenu(section);
  main.setAttribute('aria-busy', String(shown.hash !== location.hash));
  try {
    await checkAccess();
    if (!view || words !== path.length) throw new Problem(404, 'no view has this address');
    const data = await view.load({ path, query });
    if (thisLoad !== latestLoad) return;
    const state = JSON.stringify([location.hash, mayWrite(), data], withoutProgress);
    if (state !== shown.state) present(view.show(data), state);
  } catch (error) {
    if (thisLoad !== latestLoad) return;
    if (!(error instanceof Problem)) console.error(error);
    // While the daemon is away, what is on show stays, under the notice that says so.
    const away = error instanceof Problem && [0, 502].includes(error.status);
    if (!away || shown.hash !== location.hash) present(failure(/** @type {Error} */ (error)), '');
  }
  main.setAttribute('aria-busy', 'false');
  loading = false;
  if (stale) setTimeout(refresh, SETTLE_MS);
}

/** However many events come during a load, one more load follows it. */
function refresh() {
  stale = loading;
  if (!loading) load();
}

initTheme(drawCharts);
initAccess(refresh);
addEventListener('hashchange', load);
setInterval(updateAges, AGES_MS);
watch(refresh, showProgress);
load();
