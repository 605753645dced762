// One profile: can it be trusted, what are its constants, and how is it baked?
import { action } from '../access.js';
import { acceptDrift, apiUrl, clockPath, getBaking, getHistory, getProfile, pin, unpin }
  from '../api.js';
import { h } from '../dom.js';
import { predecessor, standing } from '../findings.js';
import { compareLink, historyLink, profileKey, revisionLink, runLink } from '../links.js';
import { byCaller } from '../outcomes.js';
import { ago, badge, banner, code, columns, heading, link, linkButton } from '../widgets.js';
import { bakeCard } from './bake.js';
import { choicesCard } from './choices.js';
import { constantsCard, evidenceCards, verdictBanner } from './constants.js';
import { downloads, loadRun } from './run.js';
import { timingCards } from './timing.js';

/**
 * @typedef {object} Data
 * @property {Profile} profile
 * @property {Profile[]} history
 * @property {Baking} baking
 * @property {import('./run.js').WholeRun} [run]
 */

export const lockAdvice = () => ['A build with a lock file keeps what it has locked, until ',
  code('tare gen --update'), ', ', code('make tare-update'), ' or the CMake target ',
  code('tare_update'), '.'];

/** @param {Profile} profile */
export function pinButton(profile) {
  const subject = `revision ${profile.revision}`;
  if (profile.pinned) return action('Unpin', subject, () => unpin(profile));
  return !['rejected', 'unsafe', 'retracted'].includes(standing(profile)) &&
    action('Pin', subject, () => pin(profile));
}

/** @param {Data} data */
function top({ profile, history, run }) {
  const { board, clock, revision = 0, pinned_by: pinner, source = {} } = profile;
  const previous = predecessor(profile, history);
  const details = [
    h('span', {}, `revision ${revision}`),
    h('span', {}, 'build ', code(profile.build.id)),
    h('span', {}, profile.origin),
    run && link(runLink(run.id), `run #${run.id}`),
    ago(profile.created_at),
    source.lab && h('span', {}, `measured in the lab on ${source.lab}`),
    profile.pinned && badge('pinned', undefined, `pinned${byCaller(pinner)}`),
    profile.accepted_at && h('span', {},
      `drift accepted${byCaller(profile.accepted_by)} `, ago(profile.accepted_at)),
  ];
  return heading([board, ' ', h('small', {}, clock)], details, [
    linkButton(historyLink(profile), 'History'),
    linkButton(compareLink(profileKey(previous || profile), previous && profileKey(profile)),
      'Compare'),
    run && downloads(run),
    linkButton(apiUrl(clockPath(profile, 'profile'), { revision }), 'JSON',
      `${board}-${clock}-${revision}.json`),
    pinButton(profile),
  ]);
}

/** @param {Data} data */
function currencyBanner({ profile, history, baking }) {
  if (profile.pinned && profile.health !== 'unsafe')
    return banner('plain', 'Pinned: new builds take this revision', lockAdvice());
  const successor = history.find(each => each.revision === baking.taken);
  return successor && successor.revision !== profile.revision &&
    banner('plain', 'This is not the current profile of its build', 'New builds take ',
      link(revisionLink(successor), `revision ${successor.revision}`),
      successor.origin !== profile.origin && `, of the origin ${successor.origin}`, ' (',
      link(compareLink(profileKey(profile), profileKey(successor)), 'see what differs'), '). ',
      lockAdvice());
}

/** @param {Profile} profile */
const acceptance = profile => profile.health === 'drifted' && [' ',
  action('Accept', 'the drift', () => acceptDrift(profile)) ||
    code(`tare accept ${profile.board} ${profile.clock} --build ${profile.build.id}`)];

/** @type {View<Data>} */
export const profileView = {
  async load({ path: [board, clock], query: { build, origin, revision } }) {
    const profile = await getProfile({ board, clock }, { build, origin, revision });
    const [history, baking, run] = await Promise.all([getHistory(profile), getBaking(profile),
      profile.run ? loadRun(profile.run) : undefined]);
    return { profile, history, baking, run };
  },

  show(data) {
    const { profile, baking } = data;
    const content = [
      top(data),
      currencyBanner(data),
      verdictBanner(profile, acceptance(profile)),
      columns(choicesCard(profile), constantsCard(profile)),
      bakeCard(profile, baking),
      timingCards(profile),
      evidenceCards(profile),
    ];
    return { title: `${profile.board} ${profile.clock}`, content };
  },
};
