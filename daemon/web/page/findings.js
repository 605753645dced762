// What a profile means, in words. Pure.
import { sentence } from './format.js';

/** @type {Wait[]} */
export const WAITS = ['set', 'sleep'];
export const WAIT_NAMES = { set: 'Callback', sleep: 'Sleep' };

/**
 * @param {Profile} profile
 * @param {string} path of a constant, as its `labels` have them
 * @returns {Figure}
 */
export const constantAt = (profile, path) =>
  path.split('.').reduce((group, key) => group && group[key], /** @type {any} */ (profile));

/** @type {Record<string, string|undefined>} */
export const CONDITION_NAMES = {
  lone: 'Alone', overlapping: 'Overlapping', pending: 'Others pending', loaded: 'Under load',
  cold: 'Clock stopped',
};

/** @type {Record<string, string|undefined>} */
const STAND_INS = { simulator: ', on a simulator', emulator: ', on an emulator' };

/**
 * The ways to wait that its clock has.
 * @param {Profile} profile
 */
export const waitsOf = ({ adjust, precise: { lead = {} } }) =>
  WAITS.filter(wait => adjust[wait] !== undefined || lead[wait] !== undefined);

/**
 * The best case of a callback, which some systems run in a task.
 * @param {Profile} profile
 */
export const callbackNs = ({ overhead_ns: { irq, kernel } }) => (irq === undefined ? kernel : irq);

/**
 * The revision before this one, of the same build and origin.
 * @param {Profile} profile
 * @param {Profile[]} history newest first
 */
export const predecessor = ({ revision = 0, build, origin }, history) => history.find(each =>
  (each.revision || 0) < revision && each.build.id === build.id && each.origin === origin &&
  each.status !== 'rejected' && !each.retracted);

/**
 * Whether its lateness was measured with its constants in force. An import's was not.
 * @param {Profile} profile
 */
export const wasTried = profile => !!profile.verification.samples;

/**
 * Status and health as one word, the worst first.
 * @param {Profile} profile
 */
export function standing({ status, health, retracted }) {
  if (retracted) return 'retracted';
  if (status === 'rejected') return status;
  return health && health !== 'ok' ? health : status;
}

/**
 * Of a standing, or of a run's status.
 * @param {string} word
 * @returns {Tone}
 */
export function toneOf(word) {
  if (['verified', 'done', 'passed', 'gate passed'].includes(word)) return 'good';
  if (['unverified', 'drifted', 'alert'].includes(word)) return 'warn';
  if (/^(unsafe|rejected|failing|did not pass)$|failed$/.test(word)) return 'bad';
  return word === 'running' ? 'busy' : 'plain';
}

/**
 * Can the constants be trusted?
 * @param {Profile} profile
 * @returns {[string, string]}
 */
export function verdict(profile) {
  const { finding = '', grounds } = profile.advice;
  if (profile.retracted)
    return ['Retracted', 'It rests on a run that was retracted, so no build takes it.'];
  if (profile.health === 'drifted') {
    return ['Drifted: the board has changed',
      `${sentence(profile.health_reason)} If that is intended, accept it.`];
  }
  if (profile.health !== 'unsafe')
    return [finding + (STAND_INS[profile.origin] || ''), sentence(grounds)];
  return [finding, `${sentence(grounds)} ` + (profile.pinned
    ? 'Unpin it: while it is pinned, no later calibration takes its place.'
    : 'Rebuild whatever has them in it, with those of a later calibration.')];
}

/**
 * A constant in ns.
 * @param {Profile} profile
 * @param {Wait} wait sleep includes set
 */
export function takenOffNs({ adjust, clock_hz: hz }, wait) {
  const own = adjust[wait];
  if (own === undefined || !hz) return undefined;
  return (own + (wait === 'sleep' && adjust.set || 0)) * 1e9 / hz;
}

/**
 * The keys of the facts that are not the same in all.
 * @param {Profile[]} profiles
 */
export function differingFacts(profiles) {
  const facts = profiles.map(profile => profile.build.facts);
  return [...new Set(facts.flatMap(Object.keys))].sort()
    .filter(key => facts.some(each => each[key] !== facts[0][key]));
}

/**
 * A fact's words, without those that all others have too.
 * @param {string} value
 * @param {(string|undefined)[]} others
 */
export function ownWords(value, others) {
  const words = value.split(' ');
  return words.filter(word => !others.every(other => (other || '').split(' ').includes(word)));
}

/**
 * A few words that tell a build from its siblings.
 * @param {Profile} profile
 * @param {Profile[]} siblings of the same clock, itself among them
 */
export function describeBuild({ build: { facts } }, siblings) {
  const telling = differingFacts(siblings).filter(key => key in facts).flatMap(key =>
    (facts[key].length < 20 ? facts[key]
      : ownWords(facts[key], siblings.map(each => each.build.facts[key]))));
  const [level] = (facts.opt || '').split(' ');
  const usual = [facts.os, facts.compiler, facts.compiler_version, level || facts.kernel];
  return (telling.length ? telling : usual).filter(Boolean).join(' ');
}
