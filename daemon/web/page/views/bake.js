// The lines that bake a profile, a tab for each kind of build.
import { h } from '../dom.js';
import { standing } from '../findings.js';
import { revisionLink } from '../links.js';
import { bakedInstead, recipes } from '../recipes.js';
import { card, code, copyable, link, note } from '../widgets.js';

/** @typedef {import('../recipes.js').Recipe} Recipe */

const KEY = 'tare.recipe';
const TITLE = 'Bake it';

const daemonUrl = () => new URL('.', location.href).href.replace(/\/$/, '');

/**
 * Radio buttons, for the arrow keys.
 * @param {Recipe[]} choices
 */
function tabs(choices) {
  const panel = h('div', { class: 'recipe' });
  const remote = () => [' On another machine, export ', code(`TARE_URL=${daemonUrl()}`)];
  /** @param {Recipe} recipe */
  const show = ({ text, hint }) =>
    panel.replaceChildren(copyable(text), note(hint, !text.includes('--url') && remote()));
  const first = choices.find(recipe => recipe.name === sessionStorage.getItem(KEY)) || choices[0];
  const strip = h('span', { class: 'tabs', role: 'radiogroup', 'aria-label': 'Kind of build' },
    choices.map(recipe => h('label', {}, h('input', {
      type: 'radio',
      name: 'recipe',
      checked: recipe === first,
      'data-key': recipe.name,
      change: () => {
        sessionStorage.setItem(KEY, recipe.name);
        show(recipe);
      },
    }), h('span', {}, recipe.name))));
  show(first);
  return { strip, panel };
}

/** @param {Profile} profile @param {Profile[]} current of its clock, best first */
export function bakeCard(profile, current) {
  if (standing(profile) === 'rejected')
    return card(TITLE, h('p', {}, 'A rejected revision is kept for the record, and never baked.'));
  if (standing(profile) === 'unsafe') {
    return card(TITLE, h('p', {}, code('tare gen'), ' refuses an unsafe profile. ',
      'Calibrate the board again, then rebuild whatever has these constants in it.'));
  }
  const taken = bakedInstead(profile, current);
  if (taken && taken.revision !== profile.revision) {
    return card(TITLE, h('p', {}, 'For this build, ', code('tare gen'), ' takes ',
      link(revisionLink(taken), `revision ${taken.revision}`), '. To bake this one, pin it:'),
    copyable(`tare pin ${profile.board} ${profile.clock} ${profile.revision}`));
  }
  const choices = recipes(profile, current, daemonUrl());
  if (!choices.length) return card(TITLE, h('p', {}, 'This profile has no figure to bake.'));
  const { strip, panel } = tabs(choices);
  return card([TITLE, strip], panel);
}
