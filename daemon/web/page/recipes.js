// What to paste into a build to bake a profile. Pure. docs/baking.md has the rules that it follows.
import { differingFacts } from './findings.js';

/** @typedef {{name: string, text: string, hint: string}} Recipe */

const SHARE = '/usr/share/tare';
const WIDTH = 56;
const FACTS_MAX_CHARACTERS = 160;
/** The facts that the CMake and Make files work out from the compiler and its flags. */
const DERIVED = ['compiler', 'compiler_version', 'opt', 'mcu', 'cpu_hz'];
/** A word that a shell, CMake and Make all take as it stands. */
const PLAIN = /^[\w.,:=+/-]+$/;

/** @param {string} word */
const quote = word => (PLAIN.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`);

/** @param {string[]} phrases @param {string} [newline] */
function wrap(phrases, newline = ' \\\n  ') {
  const lines = [phrases[0]];
  for (const phrase of phrases.slice(1)) {
    const last = lines.length - 1;
    if (lines[last].length + phrase.length < WIDTH) lines[last] += ` ${phrase}`;
    else lines.push(phrase);
  }
  return lines.join(newline);
}

/** @param {Profile} profile */
const allowances = ({ origin, status }) =>
  [origin, status].filter(word => ['simulator', 'emulator', 'unverified'].includes(word));

/**
 * The profile that these recipes bake: a newer or better one may stand in the way of this one.
 * @param {Profile} profile
 * @param {Profile[]} current of its clock, best first
 */
export const bakedInstead = (profile, current) => current.find(each =>
  each.build.id === profile.build.id &&
  allowances(each).every(word => allowances(profile).includes(word)));

/**
 * Facts say what a build is; its id serves where they are many, or unfit for a terminal.
 * @param {Profile} profile
 */
function buildFlags({ build }) {
  const facts = Object.entries(build.facts).map(([key, value]) => `${key}=${value}`);
  const text = facts.join(' ');
  if (build.id === 'unknown' || text.length > FACTS_MAX_CHARACTERS || /[^ -~]/.test(text))
    return [`--build ${quote(build.id)}`];
  return facts.map(fact => `--fact ${quote(fact)}`);
}

/** @param {Profile} profile @param {string} url @param {string[]} output */
function gen(profile, url, output) {
  const allow = allowances(profile).map(word => `--allow ${word}`);
  return wrap([`tare gen ${quote(profile.board)} --clock ${quote(profile.clock)}`, ...output,
    ...allow, ...buildFlags(profile), `--url ${quote(url)}`]);
}

/** @param {Profile} profile @param {Profile[]} current @returns {Recipe[]} */
function buildSystems(profile, current) {
  const { board, clock, build: { facts } } = profile;
  const known = 'compiler' in facts;
  const allow = [...allowances(profile), ...known ? [] : ['other-build']].join(' ');
  const stated = differingFacts(current).filter(key => key in facts && !DERIVED.includes(key))
    .map(key => `${key}=${facts[key]}`).filter(fact => PLAIN.test(fact)).join(' ');
  const hint = known ? "A build whose flags are not this profile's stops, and says which differ."
    : 'This profile names no compiler, so no build matches it: hence other-build.';
  const cmake = [`tare_bake(app BOARD ${board} CLOCK ${clock}`, 'LOCK tare.lock',
    allow && `ALLOW ${allow}`, stated && `FACTS ${stated}`];
  const make = [`TARE_BOARD = ${board}`, `TARE_CLOCK = ${clock}`, 'TARE_LOCK = tare.lock',
    allow && `TARE_ALLOW = ${allow}`, stated && `TARE_FACTS = ${stated}`,
    `include ${SHARE}/tare.mk`];
  return [
    { name: 'CMake', hint,
      text: `find_package(Tare REQUIRED)\n${wrap(cmake.filter(Boolean), '\n          ')})` },
    { name: 'Make', text: make.filter(Boolean).join('\n'),
      hint: `Depend on $(TARE_HEADER) and compile with $(TARE_INCLUDES). ${hint}` },
  ];
}

/** @param {Profile} profile @param {string} url @returns {Recipe} */
function riot(profile, url) {
  if (profile.build.facts.os !== 'riot') {
    return { name: 'RIOT', text: gen(profile, url, ['--format riot', `-o tare/${profile.board}`]),
      hint: `Then include tare/${profile.board}/adjust.mk before RIOT's Makefile.include.` };
  }
  const flags = allowances(profile).map(word => `--allow ${word}`).join(' ');
  return {
    name: 'RIOT',
    text: `${flags && `TARE_GEN_FLAGS = ${flags}\n`}include ${SHARE}/firmware/ports/riot/tare.mk`,
    hint: `Put this before Makefile.include, then run "make BOARD=${profile.board} tare-gen".`,
  };
}

/**
 * The likeliest first.
 * @param {Profile} profile
 * @param {Profile[]} current of its clock
 * @param {string} url the daemon's
 * @returns {Recipe[]}
 */
export function recipes(profile, current, url) {
  const { adjust, clock, clock_hz: hz, overhead_ns: overhead, build: { facts } } = profile;
  const host = profile.origin === 'host';
  const found = [];
  if (adjust.set !== undefined || adjust.sleep !== undefined) {
    const prefix = `TARE_${clock.toUpperCase().replace(/\W/g, '_')}_ADJUST`;
    found.push({ name: 'Shell', text: gen(profile, url, ['--format c', '-o tare_constants.h']),
      hint: `The header defines ${prefix}_SET and _SLEEP.` });
    if (facts.os !== 'riot') found.push(...buildSystems(profile, current));
    const usec = clock === 'usec' && hz === 1e6;
    if (usec && facts.os === 'riot') found.unshift(riot(profile, url));
    else if (usec && !facts.compiler && !host) found.push(riot(profile, url));
  }
  const gravities = Object.values(overhead).map(ns => ns - (profile.guard_ns || 0));
  if (gravities.length && gravities.every(ns => ns > 0) && (!facts.compiler || host)) {
    found.push(...['Xenomai', 'EVL'].map(name => ({
      name,
      text: gen(profile, url, [`--format ${name.toLowerCase()}`, '-o tare.config']),
      hint: "A Kconfig fragment with the kernel's gravities, from the best-case overheads.",
    })));
  }
  return found;
}
