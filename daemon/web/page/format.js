// Figures as people read them.

export const MISSING = '–';
const SPACE = '\u00a0';
/** @type {[number, string][]} */
const UNITS = [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs'], [1, 'ns']];
/** @type {[number, string][]} */
const AGES = [[86400, 'd'], [3600, 'h'], [60, 'min']];

/** @param {Figure} value @param {number} [decimals] at most */
export const number = (value, decimals = 0) => (value === undefined ? MISSING
  : (value + 0).toLocaleString('en', { maximumFractionDigits: decimals }).replace('-', '−'));

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

/**
 * To three digits.
 * @param {Figure} ns
 * @param {(value: number) => number} [round] Math.ceil for a worst case
 */
export function duration(ns, round = Math.round) {
  if (ns === undefined) return MISSING;
  if (ns === 0) return '0';
  const [size, unit] = UNITS.find(([least]) => Math.abs(ns) >= least) || [1, 'ns'];
  const step = Math.min(size, 10 ** (Math.floor(Math.log10(Math.abs(ns))) - 2));
  return number(round(ns / step) * step / size, 2) + SPACE + unit;
}

/** @param {number} value @param {(value: number) => string} format */
export const signed = (value, format) => (value > 0 ? '+' : '') + format(value);

/** @param {Figure} hz */
export function frequency(hz) {
  if (hz === undefined) return MISSING;
  if (hz % 1e6 === 0 && hz >= 1e9) return `${number(hz / 1e9, 3)}${SPACE}GHz`;
  if (hz % 1e3 === 0 && hz >= 1e6) return `${number(hz / 1e6, 3)}${SPACE}MHz`;
  return number(hz) + SPACE + 'Hz';
}

/**
 * What a clock counts in.
 * @param {Figure} hz
 */
export function clockUnit(hz) {
  const unit = UNITS.find(([size]) => hz && size * hz === 1e9);
  return unit ? unit[1] : 'ticks';
}

/**
 * A constant, exactly.
 * @param {Figure} value
 * @param {Figure} hz
 */
export const constant = (value, hz) =>
  (value === undefined ? MISSING : number(value) + SPACE + clockUnit(hz));

/** @param {number} seconds */
export function span(seconds) {
  const [size, unit] = AGES.find(([least]) => seconds >= 2 * least) || [1, 's'];
  return number(Math.round(seconds / size)) + SPACE + unit;
}

/** @param {string} time RFC 3339 @param {number} nowMs */
export function age(time, nowMs) {
  const seconds = (nowMs - Date.parse(time)) / 1000;
  const unit = AGES.find(([least]) => seconds >= least);
  return unit ? `${Math.floor(seconds / unit[0])}${SPACE}${unit[1]} ago` : 'just now';
}

/**
 * The daemon's remarks come without a capital and a full stop.
 * @param {string} [text]
 */
export const sentence = (text = '') =>
  text.replace(/^[a-z]+(?=[ :,])/, word => (/^(tare|tared|set|sleep|cyclictest|latmus)$/.test(word)
    ? word : word[0].toUpperCase() + word.slice(1))) + (/[^.?!]$/.test(text) ? '.' : '');

/** Sorts bench2 before bench10. */
export const byName = new Intl.Collator('en', { numeric: true }).compare;

/** @param {string[]} words */
export const list = words =>
  (words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} and ${words.slice(-1)}`);
