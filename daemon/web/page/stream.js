// A worker that reads the daemon's event stream for all of this browser's windows, which share six
// connections. It uses fetch, since EventSource hides the heartbeat.

const HEARTBEAT_MISSED_MS = 16000;
const RECONNECT_MS = 2000;

const windows = new BroadcastChannel(location.href);
/** @type {boolean|undefined} */
let connected;

/** @param {boolean} live @param {string[]} [events] each as it was sent */
function report(live, events = []) {
  connected = live;
  windows.postMessage({ live, events });
}

async function follow() {
  const stop = new AbortController();
  const arm = () => setTimeout(() => stop.abort(), HEARTBEAT_MISSED_MS);
  let watchdog = arm();
  const reply = await fetch('v1/events', { signal: stop.signal, cache: 'no-store' });
  if (!reply.ok || !reply.body) return;
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    clearTimeout(watchdog);
    watchdog = arm();
    const events = (rest + part.value).split('\n\n');
    rest = events.pop() || '';
    report(true, events);
  }
}

async function keepFollowing() {
  await follow().catch(() => {});
  report(false);
  setTimeout(keepFollowing, RECONNECT_MS);
}

addEventListener('connect', () => connected === undefined || report(connected));
keepFollowing();
