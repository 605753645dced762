// Shows the view that the address names, and keeps it up to date.
import { checkAccess, initAccess, role } from './access.js';
import { Problem } from './api.js';
import { drawCharts } from './charts.js';
import { all, byId, h, patch } from './dom.js';
import { sentence } from './format.js';
import { LAB, parseRoute } from './links.js';
import { noteContact, watch } from './live.js';
import { initTheme } from './theme.js';
import { compareView } from './views/compare.js';
import { historyView } from './views/history.js';
import { labView } from './views/lab.js';
import { profileView } from './views/profile.js';
import { showProgress } from './views/progress.js';
import { runView } from './views/run.js';
import { runsView } from './views/runs.js';
import { empty, link, updateAges } from './widgets.js';

const SETTLE_MS = 200;
const RETRY_MS = 2000;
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
/** `entry` is of the browser's history, and `state` is what `draw` works from. */
let shown = { entry: '', path: '', state: '', role: role(), draw: () => failure(new Error()) };
let latestLoad = 0;
let loading = false;
let stale = false;

/** @param {Error} error @returns {Drawing} */
function failure(error) {
  const missing = error instanceof Problem && [400, 404].includes(error.status);
  const title = missing ? 'Not found' : 'This view could not be loaded';
  const next = missing ? link(LAB, 'See what the lab has')
    : h('button', { onclick: load }, 'Try again');
  return { title, content: empty(title, h('p', {}, sentence(error.message)), next) };
}

/** Names this entry of the browser's history, so that Back finds its place. */
function currentEntry() {
  if (!history.state) history.replaceState(`tare.place.${Math.random()}`, '');
  return history.state;
}

const keepPlace = () => shown.entry && sessionStorage.setItem(shown.entry, String(scrollY));

function draw() {
  const { title, content } = shown.draw();
  const hadFocus = main.contains(document.activeElement);
  document.title = `${title} · tare`;
  patch(main, content);
  drawCharts();
  if (hadFocus && !main.contains(document.activeElement)) main.focus({ preventScroll: true });
}

/** @param {() => Drawing} drawing @param {string} state */
function present(drawing, state) {
  const before = shown;
  keepPlace();
  const path = parseRoute(location.hash).path.join('/');
  shown = { entry: currentEntry(), path, state, role: role(), draw: drawing };
  if (before.entry && path !== before.path) {
    main.replaceChildren();
    main.focus({ preventScroll: true });
  }
  draw();
  if (shown.entry !== before.entry) scrollTo(0, Number(sessionStorage.getItem(shown.entry)));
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
  const moved = shown.entry !== currentEntry();
  let away = false;
  loading = true;
  markMenu(section);
  main.setAttribute('aria-busy', String(moved || role() !== shown.role));
  try {
    await checkAccess();
    if (!view || words !== path.length) throw new Problem(404, 'no view has this address');
    const data = await view.load({ path, query });
    if (thisLoad !== latestLoad) return;
    const state = JSON.stringify([role(), data], withoutProgress);
    if (moved || state !== shown.state) present(() => view.show(data), state);
  } catch (error) {
    if (thisLoad !== latestLoad) return;
    if (!(error instanceof Problem)) console.error(error);
    // While the daemon is away, what is on show stays, under the notice that says so.
    away = error instanceof Problem && [0, 502, 503, 504].includes(error.status);
    if (!away || moved) present(() => failure(/** @type {Error} */ (error)), '');
  }
  main.setAttribute('aria-busy', 'false');
  noteContact({ answering: !away });
  loading = false;
  if (away || stale) setTimeout(refresh, away ? RETRY_MS : SETTLE_MS);
}

/** However many events come during a load, or while the page is hidden, one load follows. */
function refresh() {
  stale = loading || document.hidden;
  if (!stale) load();
}

history.scrollRestoration = 'manual';
initTheme(drawCharts);
initAccess(load);
addEventListener('hashchange', load);
addEventListener('pagehide', keepPlace);
addEventListener('redraw', draw);
document.addEventListener('visibilitychange', refresh);
setInterval(updateAges, AGES_MS);
watch(refresh, showProgress);
load();
