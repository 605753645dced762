// The daemon's event stream.
import { byId } from './dom.js';

const RETRY_MS = 2000;

/** @param {boolean} live */
function showState(live) {
  byId('live').textContent = live ? 'live' : 'offline';
  byId('live').className = `live ${live ? 'good' : 'bad'}`;
  byId('offline').hidden = live;
}

/**
 * @param {() => void} onChange something in the lab has changed, or may have
 * @param {(run: Run) => void} onProgress
 */
export function watch(onChange, onProgress) {
  /** @type {EventSource|undefined} */
  let source;
  let retry = 0;
  const running = new Set();

  /** @param {MessageEvent} event */
  function onRun(event) {
    /** @type {Run} */
    const run = JSON.parse(event.data);
    if (run.status === 'running' && running.has(run.id)) return onProgress(run);
    if (run.status === 'running') running.add(run.id);
    else running.delete(run.id);
    return onChange();
  }

  // A browser has six connections for a host, so hidden tabs give theirs back.
  function connect() {
    clearTimeout(retry);
    if (source) source.close();
    if (document.hidden) return;
    source = new EventSource('v1/events');
    source.addEventListener('open', () => {
      showState(true);
      onChange();
    });
    source.addEventListener('error', () => { // EventSource itself gives up at a proxy's 502.
      showState(false);
      retry = setTimeout(connect, RETRY_MS);
    });
    source.addEventListener('run', onRun);
    for (const name of ['unit', 'profile', 'health']) source.addEventListener(name, onChange);
  }

  document.addEventListener('visibilitychange', connect);
  connect();
}
