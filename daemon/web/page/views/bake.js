// The daemon's recipes for a profile, a tab for each kind of build.
import { h, redraw } from '../dom.js';
import { WAITS } from '../findings.js';
import { sentence } from '../format.js';
import { card, copyable, note } from '../widgets.js';

const TITLE = 'Bake it';

/**
 * Radio buttons, for the arrow keys. The choice is kept for other profiles.
 * @param {string} label
 * @param {string[]} names
 * @param {string} usual
 */
function tabs(label, names, usual) {
  const key = `tare.${label}`;
  const chosen = [sessionStorage.getItem(key), usual].find(name => names.includes(name || '')) ||
    names[0];
  /** @param {string} name */
  const tab = name => h('label', { 'data-key': name }, h('input', {
    type: 'radio',
    name: label,
    checked: name === chosen,
    onchange() {
      sessionStorage.setItem(key, name);
      redraw();
    },
  }), h('span', {}, name));
  const strip = names.length > 1 && h('span',
    { class: 'tabs', role: 'radiogroup', 'aria-label': label, 'data-key': label }, names.map(tab));
  return { chosen, strip };
}

/** @param {{why_not?: string, cure?: string}} refusal */
const whyNot = ({ why_not: why, cure }) =>
  h('div', { class: 'refusal' }, h('p', {}, sentence(why)), cure && copyable(cure));

/** @param {Profile} profile @param {Baking} baking */
export function bakeCard(profile, { leads, constants }) {
  const fixed = WAITS.some(wait => profile.pad[wait]) ? 'Pad' : 'Adjust'; // As the table has them.
  const groups = new Map(Object.entries({ Precise: leads, [fixed]: constants }));
  const kind = tabs('What to bake', [...groups.keys()].filter(name => groups.get(name)),
    profile.advice.take === 'precise' ? 'Precise' : fixed);
  const group = groups.get(kind.chosen);
  if (!group) return card(TITLE, h('p', {}, 'This profile has no figure to bake.'));
  const { recipes = [] } = group;
  const build = tabs('Kind of build', recipes.map(recipe => recipe.name),
    (recipes.find(each => each.usual) || { name: 'Shell' }).name);
  const recipe = recipes.find(each => each.name === build.chosen);
  return card([TITLE, h('span', { class: 'strips' }, kind.strip, build.strip)],
    recipe && recipe.text
      ? [h('div', { class: 'recipe' }, copyable(recipe.text), note(recipe.hint)),
        recipe.call && h('div', { class: 'call' }, copyable(recipe.call),
          note('In the application: call tare_precise_init() once, before the first wait.'))]
      : whyNot(recipe || group));
}
