// One profile: can it be trusted, what are its constants, and how is it baked?
import { action } from '../access.js';
import { apiUrl, clockPath, getCurrentOf, getHistory, getProfile, getRun, pin, unpin }
  from '../api.js';
import { h } from '../dom.js';
import { compareLink, historyLink, profileKey, revisionLink, runLink } from '../links.js';
import { ago, badge, banner, code, columns, heading, link, linkButton } from '../widgets.js';
import { bakeCard } from './bake.js';
import { constantsCard, evidenceCards, verdictBanner } from './constants.js';
import { downloads } from './run.js';
import { timingCards } from './timing.js';

/** @typedef {{profile: Profile, current: Profile[], history: Profile[], run?: Run}} Data */

/** @param {Profile} profile */
export function pinButton(profile) {
  const subject = `revision ${profile.revision}`;
  if (profile.pinned) return action('Unpin', subject, () => unpin(profile));
  return profile.status !== 'rejected' && profile.health !== 'unsafe' &&
    action('Pin', subject, () => pin(profile));
}

/** @param {Data} data */
function top({ profile, history, run }) {
  const { board, clock, revision = 0 } = profile;
  const previous = history.find(each => (each.revision || 0) < revision);
  const details = [
    h('span', {}, `revision ${revision}`),
    h('span', {}, 'build ', code(profile.build.id)),
    h('span', {}, profile.origin),
    run && link(runLink(run.id), `run #${run.id}`),
    ago(profile.created_at),
    profile.pinned && badge('pinned'),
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
function supersededBanner({ profile, current }) {
  const successor = current.find(each =>
    each.build.id === profile.build.id && each.origin === profile.origin);
  return successor && successor.revision !== profile.revision &&
    banner('plain', 'This is not the current profile of its build', 'Builds take ',
      link(revisionLink(successor), `revision ${successor.revision}`), '. ',
      link(compareLink(profileKey(profile), profileKey(successor)), 'See what differs'), '.');
}

/** @type {View<Data>} */
export const profileView = {
  async load({ path: [board, clock], query: { build, origin, revision } }) {
    const profile = await getProfile({ board, clock }, { build, origin, revision });
    const [current, history, run] = await Promise.all([getCurrentOf(profile), getHistory(profile),
      profile.run ? getRun(profile.run) : undefined]);
    return { profile, current, history, run };
  },

  show(data) {
    const { profile, current } = data;
    const content = [
      top(data),
      supersededBanner(data),
      verdictBanner(profile),
      columns(constantsCard(profile), bakeCard(profile, current)),
      timingCards(profile),
      evidenceCards(profile),
    ];
    return { title: `${profile.board} ${profile.clock}`, content };
  },
};
