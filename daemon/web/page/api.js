// The daemon's HTTP API. URLs are relative, so a proxy may serve the page under a prefix.
import { callbackNs, wasTried } from './findings.js';
import { byName } from './format.js';
import { encodePath } from './links.js';

const TOKEN_KEY = 'tare.token';
const TIMEOUT_MS = 20000;
const GROUPS = ['adjust', 'adjust_lone', 'overhead_ns', 'floor_ns', 'lateness_ns', 'histogram',
  'curve', 'model', 'verification', 'rate', 'breakdown_ns', 'cost_ns', 'condition_ns', 'wait_ns',
  'advice', 'spread', 'pad', 'precise', 'load'];

export class Problem extends Error {
  /** @param {number} status 0 if there was no reply @param {string} detail */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** @param {string} token empty to forget it */
export const keepToken = token => sessionStorage.setItem(TOKEN_KEY, token);

const away = () => { throw new Problem(0, 'tared does not answer'); };

/** @param {string} url @param {RequestInit} [request] */
async function send(url, request = {}) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = new Headers(request.body ? { 'Content-Type': 'application/json' } : {});
  if (token) headers.set('Authorization', `Bearer ${token}`);
  const reply = await fetch(url, { ...request, headers, cache: 'no-cache' }).catch(away);
  if (reply.ok) return reply;
  const problem = await reply.json().catch(() => ({})); // A proxy's error is not JSON.
  throw new Problem(reply.status, problem.detail || `the reply was HTTP ${reply.status}`);
}

/** @param {string} method @param {string} url @param {object} [body] @returns {Promise<any>} */
async function call(method, url, body) {
  const stop = new AbortController();
  setTimeout(() => stop.abort(), TIMEOUT_MS);
  const reply = await send(url, { method, body: JSON.stringify(body), signal: stop.signal });
  return reply.json().catch(away);
}

/** @param {(string|number)[]} path @param {Query} [query] */
export const apiUrl = (path, query) => `v1/${encodePath(path, query)}`;

/** @param {(string|number)[]} path @param {Query} [query] */
const get = (path, query) => call('GET', apiUrl(path, query));

/** @param {string[]} path @param {Query} [query] @returns {Promise<any[]>} */
async function getAll(path, query) {
  const items = [];
  let cursor;
  do {
    /** @type {Page<any>} */
    const page = await get(path, { ...query, cursor });
    items.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return items;
}

/**
 * Figures from 10^15 up arrive as strings.
 * @param {string} _
 * @param {unknown} value
 */
const revive = (_, value) => (typeof value === 'string' && /^-?\d+$/.test(value) ? +value : value);

/** @param {any} json @returns {Profile} */
export function toProfile(json) {
  const profile = { periodic: [], warnings: [], alerts: [], labels: [], ...json,
    build: { facts: {}, ...json.build } };
  for (const group of GROUPS)
    profile[group] = JSON.parse(JSON.stringify(json[group] || {}), revive);
  // A clock with no callbacks has a `set` of 0, for `sleep` to come on top of.
  if (callbackNs(profile) === undefined && profile.overhead_ns.user !== undefined) {
    for (const constants of [profile.adjust, profile.adjust_lone])
      if (!constants.set) delete constants.set;
  }
  return profile;
}

/** @param {Board} board */
const profilesOf = board => board.clocks.flatMap(clock => clock.profiles.map(toProfile));

/** @param {{board: string, clock: string}} of @param {string} leaf */
export const clockPath = (of, leaf) => ['boards', of.board, 'clocks', of.clock, leaf];

/** @returns {Promise<{version: string, role: string}>} */
export const getStatus = () => get(['status']);

/** @param {Query} [query] @returns {Promise<Unit[]>} */
export const getUnits = async query =>
  (await getAll(['units'], query)).sort((a, b) => byName(a.name, b.name));

/** The current profile of each board, clock, build and origin; those of a clock best first. */
export const getCurrent = async () =>
  (await getAll(['boards'])).sort((a, b) => byName(a.name, b.name)).flatMap(profilesOf);

/**
 * There are none if every revision was rejected.
 * @param {{board: string, clock: string}} of
 */
export async function getCurrentOf({ board, clock }) {
  const found = await get(['boards', board]).catch(error => {
    if (error.status !== 404) throw error;
    return { clocks: [] };
  });
  return profilesOf(found).filter(each => each.clock === clock);
}

/** @param {{board: string, clock: string}} of @param {Query} query */
export const getProfile = async (of, query) =>
  toProfile(await get(clockPath(of, 'profile'), query));

/**
 * Newest first.
 * @param {{board: string, clock: string}} of
 */
export const getHistory = async of => (await getAll(clockPath(of, 'history'))).map(toProfile);

/** @param {Profile} profile @returns {Promise<Baking>} */
export const getBaking = profile => get(clockPath(profile, 'recipes'),
  { revision: profile.revision, url: new URL('.', location.href).href.replace(/\/$/, '') });

/** @param {Query} query @returns {Promise<Page<Run>>} */
export const getRuns = query => get(['runs'], query);

/** @returns {Promise<Run[]>} those that are running, then those that wait, oldest first */
export async function getActiveRuns() {
  // In the order of a run's life, so one that starts meanwhile is not missed.
  const queued = await getAll(['runs'], { status: 'queued' });
  const running = await getAll(['runs'], { status: 'running' });
  return [...running, ...queued.reverse().filter(run => !running.some(it => it.id === run.id))];
}

/** @param {string|number} id @returns {Promise<Run & {results: Profile[]}>} */
export async function getRun(id) {
  const run = await get(['runs', id]);
  return { ...run, results: (run.results || []).map(toProfile) };
}

/**
 * Our probe always sends samples. A file, or other firmware, may have only a summary.
 * @param {Run & {results: Profile[]}} run
 */
export const hasSamples = async ({ id, results, samples_pruned: pruned }) =>
  !pruned && results.length > 0 && (results.some(result => !result.source && wasTried(result)) ||
    (await get(['runs', id, 'samples'], { limit: 1 })).items.length > 0);

/** @param {Run} run an import @returns {Promise<Blob>} */
export const getOriginal = async run =>
  (await send(apiUrl(['runs', run.id, 'original']))).blob().catch(away);

/** @param {string} unit @param {Job} job @returns {Promise<Run>} */
export const startRun = (unit, job) => call('POST', apiUrl(['units', unit, 'runs']), job);

/** @param {Run} run */
export const cancelRun = run => call('POST', apiUrl(['runs', run.id, 'cancel']), {});

/** @param {Run} run */
export const retractRun = run => call('PUT', apiUrl(['runs', run.id, 'retraction']), {});

/** @param {Run} run */
export const undoRetraction = run => call('DELETE', apiUrl(['runs', run.id, 'retraction']));

/** @param {Profile} profile */
export const acceptDrift = ({ board, clock, build }) =>
  call('POST', apiUrl(['boards', board, 'accept']), { clock, build: build.id });

/** @param {Profile} profile */
export const pin = profile =>
  call('PUT', apiUrl(clockPath(profile, 'pin')), { revision: profile.revision });

/** @param {Profile} profile */
export const unpin = profile =>
  call('DELETE', apiUrl(clockPath(profile, 'pin'), { build: profile.build.id }));
