// The daemon's HTTP API. URLs are relative, so a proxy may serve the page under a prefix.
import { encodePath } from './links.js';

const TOKEN_KEY = 'tare.token';
const GROUPS = ['adjust', 'adjust_lone', 'overhead_ns', 'floor_ns', 'lateness_ns', 'histogram',
  'curve', 'model', 'verification', 'rate', 'breakdown_ns', 'cost_ns', 'condition_ns', 'wait_ns',
  'spread'];

export class Problem extends Error {
  /** @param {number} status 0 if there was no reply @param {string} detail */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** @param {string} token empty to forget it */
export const keepToken = token => sessionStorage.setItem(TOKEN_KEY, token);

/** @param {string} method @param {string} url @param {object} [body] @returns {Promise<any>} */
async function call(method, url, body) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = new Headers(body && { 'Content-Type': 'application/json' });
  if (token) headers.set('Authorization', `Bearer ${token}`);
  const reply = await fetch(url, { method, headers, body: JSON.stringify(body), cache: 'no-cache' })
    .catch(() => { throw new Problem(0, 'tared does not answer'); });
  if (reply.ok) return reply.json();
  const problem = await reply.json().catch(() => ({})); // A proxy's error is not JSON.
  throw new Problem(reply.status, problem.detail || `the reply was HTTP ${reply.status}`);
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
function toProfile(json) {
  const profile = { periodic: [], warnings: [], ...json, build: { facts: {}, ...json.build } };
  for (const group of GROUPS)
    profile[group] = JSON.parse(JSON.stringify(json[group] || {}), revive);
  return profile;
}

/** @param {Board} board */
const profilesOf = board => board.clocks.flatMap(clock => clock.profiles.map(toProfile));

/** @param {{board: string, clock: string}} of @param {string} leaf */
export const clockPath = (of, leaf) => ['boards', of.board, 'clocks', of.clock, leaf];

/** @returns {Promise<{version: string, writable: boolean}>} */
export const getStatus = () => get(['status']);

/** @returns {Promise<Unit[]>} */
export const getUnits = () => getAll(['units']);

/** The current profile of each board, clock, build and origin; those of a clock best first. */
export const getCurrent = async () => (await getAll(['boards'])).flatMap(profilesOf);

/**
 * There are none if every revision was rejected.
 * @param {{board: string, clock: string}} of
 */
export const getCurrentOf = async ({ board, clock }) =>
  (await getCurrent()).filter(each => each.board === board && each.clock === clock);

/** @param {{board: string, clock: string}} of @param {Query} query */
export const getProfile = async (of, query) =>
  toProfile(await get(clockPath(of, 'profile'), query));

/**
 * Newest first.
 * @param {{board: string, clock: string}} of
 */
export const getHistory = async of => (await getAll(clockPath(of, 'history'))).map(toProfile);

/**
 * A verification is "done" whatever it found, so those come with their results.
 * @param {Query} query
 * @returns {Promise<Page<Run>>}
 */
export async function getRuns(query) {
  /** @type {Page<Run>} */
  const { items, next } = await get(['runs'], query);
  const whole = items.map(run =>
    (run.kind === 'verify' && run.status === 'done' ? getRunOnce(run.id) : run));
  return { items: await Promise.all(whole), next };
}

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

/** @param {Run} run */
export const isActive = run => ['queued', 'running'].includes(run.status);

/** @type {Map<number, Run>} */
const endedRuns = new Map();

/**
 * A run that has ended never changes, so a list need not ask for it again.
 * @param {number} id
 */
export async function getRunOnce(id) {
  const run = endedRuns.get(id) || await getRun(id);
  if (!isActive(run)) endedRuns.set(id, run);
  return run;
}

/** @param {string} unit @param {object} job @returns {Promise<Run>} */
export const startRun = (unit, job) => call('POST', apiUrl(['units', unit, 'runs']), job);

/** @param {Run} run */
export const cancelRun = run => call('POST', apiUrl(['runs', run.id, 'cancel']), {});

/** @param {Profile} profile */
export const pin = profile =>
  call('PUT', apiUrl(clockPath(profile, 'pin')), { revision: profile.revision });

/** @param {Profile} profile */
export const unpin = profile =>
  call('DELETE', apiUrl(clockPath(profile, 'pin'), { build: profile.build.id }));
