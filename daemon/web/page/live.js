// Follows the lab through stream.js, and says when the page may be out of date.
import { byId } from './dom.js';

/** Longer than the worker waits for a heartbeat, so this is for a worker that has died. */
const SILENCE_MS = 25000;

/** @type {{streaming?: boolean, answering?: boolean}} */
const state = {};

/** @param {typeof state} change */
export function noteContact(change) {
  const { streaming, answering } = Object.assign(state, change);
  const lost = streaming === false || answering === false;
  if (!lost && !streaming) return;
  const word = lost ? 'offline' : 'live';
  if (byId('live').textContent !== word) byId('live').textContent = word;
  byId('live').className = `live ${lost ? 'bad' : 'good'}`;
  byId('offline').hidden = !lost;
}

/**
 * @param {() => void} onChange something in the lab has changed, or may have
 * @param {(run: Run) => void} onProgress
 */
export function watch(onChange, onProgress) {
  const running = new Set();
  let watchdog = 0;

  /** @param {string} text */
  function onEvent(text) {
    const [, name, data] = /^event: (\w+)\ndata: (.*)$/s.exec(text) || [];
    if (name !== 'run') return name && onChange();
    /** @type {Run} */
    const run = JSON.parse(data);
    if (run.status === 'running' && running.has(run.id)) return onProgress(run);
    if (run.status === 'running') running.add(run.id);
    else running.delete(run.id);
    return onChange();
  }

  /** @param {{live: boolean, events: string[]}} report */
  function onReport({ live, events }) {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => noteContact({ streaming: false }), SILENCE_MS);
    if (live && !state.streaming) { // Events were missed, and a restore may have reused ids.
      running.clear();
      onChange();
    }
    noteContact({ streaming: live });
    events.forEach(onEvent);
  }

  const script = new URL('stream.js', location.href).href;
  new BroadcastChannel(script).addEventListener('message', event => onReport(event.data));
  new (window.SharedWorker || Worker)(script); // Chrome on Android has no shared ones.
}
