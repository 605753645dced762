// The parts that views are made of.
import { all, byId, h, nodes } from './dom.js';
import { toneOf } from './findings.js';
import { age, MISSING } from './format.js';

const TOAST_MS = 3000;
const TOAST_MS_PER_CHARACTER = 70;
let toastTimer = 0;

/** @param {string} href @param {Content} content */
export const link = (href, content) => h('a', { href }, content);

/** @param {string} href @param {string} label @param {string} [download] a file name */
export const linkButton = (href, label, download) =>
  h('a', { href, download, class: 'button' }, label);

/** @param {Content[]} content */
export const note = (...content) => h('p', { class: 'note' }, content);

/** @param {Content[]} content */
export const muted = (...content) => h('span', { class: 'muted' }, content);

/** @param {string} text */
export const code = text => h('code', {}, text);

/**
 * A name that may be too long for its column.
 * @param {string} [text]
 */
export const clip = text => text && h('span', { class: 'clip', title: text }, text);

/** @param {string} word @param {string} [title] @param {string} [text] */
export const badge = (word, title, text = word) =>
  h('span', { class: `badge ${toneOf(word)}`, title }, text);

/** @param {Content} title @param {Content} details @param {Content} [actions] */
export const heading = (title, details, actions) => h('div', { class: 'heading' },
  h('div', {}, h('h1', {}, title), h('p', { class: 'details' }, details)),
  h('div', { class: 'actions' }, actions));

/**
 * Nothing, if there is no content.
 * @param {Content} title
 * @param {Content[]} content
 */
export const card = (title, ...content) => nodes(content).length > 0 &&
  h('section', { class: 'card', 'data-key': String(nodes(title)[0]) }, h('h2', {}, title), content);

/**
 * Side by side, while there is room.
 * @param {Content[]} content
 */
export const columns = (...content) => nodes(content).length > 0 &&
  h('div', { class: 'columns' }, content);

/** @param {Tone} tone @param {string} title @param {Content[]} content */
export const banner = (tone, title, ...content) =>
  h('div', { class: `banner ${tone}` }, h('strong', {}, title), h('p', {}, content));

/** @param {string} title @param {Content[]} advice */
export const empty = (title, ...advice) =>
  h('div', { class: 'empty' }, h('strong', {}, title), advice);

/**
 * Rows without a value are left out.
 * @param {[Content, Content][]} rows
 */
export function pairs(rows) {
  const given = rows.filter(([, value]) => value && value !== MISSING);
  return given.length > 0 &&
    h('dl', {}, given.map(([name, value]) => [h('dt', {}, name), h('dd', {}, value)]));
}

/**
 * In a narrow window, a table of the class "stack" shows each row as a block.
 * @param {string[]} headers a leading '>' aligns the column to the right
 * @param {Content[][]} rows
 * @param {string} [kind] its class
 */
export function table(headers, rows, kind) {
  const names = headers.map(header => header.replace(/^>/, ''));
  const aligns = headers.map(header => header.startsWith('>') && 'right');
  /** @param {Content} content @param {number} i */
  const cell = (content, i) => h('td', { class: aligns[i], 'data-label': names[i] },
    nodes(content).length > 0 && h('div', {}, content));
  /** @param {Content[]} cells */
  function row(cells) {
    const element = h('tr', {}, cells.map(cell));
    element.dataset.key = element.cells[0].textContent || '';
    return element;
  }
  return rows.length > 0 && h('div', { class: 'scroll' }, h('table', { class: kind },
    h('thead', {}, h('tr', {}, names.map((name, i) =>
      h('th', { class: aligns[i], 'data-label': name }, name)))),
    h('tbody', {}, rows.map(row))));
}

/** @param {number} share of the room, 0 to 1 @param {string} kind @param {Content} [label] */
export function bar(share, kind, label) {
  const element = h('span', { class: `bar ${kind}` }, label);
  element.style.width = `${100 * share}%`;
  return element;
}

/**
 * @param {string} label
 * @param {[string, string][]} options value and text
 * @param {string|undefined} chosen
 * @param {(value: string) => string} toLink
 */
export function chooser(label, options, chosen, toLink) {
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => location.replace(toLink(target.value));
  return h('label', { class: 'chooser', 'data-key': label }, label,
    h('select', { onchange, 'data-value': chosen }, options.map(([value, text]) =>
      Object.assign(h('option', { selected: value === chosen, 'data-key': value }, text),
        { value }))));
}

/** @param {string} [time] */
export const ago = time => time &&
  h('time', { datetime: time, title: new Date(time).toLocaleString() }, age(time, Date.now()));

export function updateAges() {
  for (const element of all('time'))
    element.textContent = age(element.getAttribute('datetime') || '', Date.now());
}

/** @param {string} text */
export function toast(text) {
  byId('toast').textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { byId('toast').textContent = ''; },
    TOAST_MS + TOAST_MS_PER_CHARACTER * text.length);
}

/** @param {string} text */
export function copyable(text) {
  /** @param {{target: HTMLElement}} event */
  async function onclick({ target }) {
    try {
      await navigator.clipboard.writeText(text);
    } catch (error) { // A page served by plain HTTP has no navigator.clipboard.
      const block = /** @type {Node} */ (target.previousSibling);
      /** @type {Selection} */ (getSelection()).selectAllChildren(block);
      if (!document.execCommand('copy')) return toast('Selected: press Ctrl-C to copy.');
    }
    return toast('Copied.');
  }
  const words = text.split(/( --?[\w-]+)/) // A line must not wrap inside a flag.
    .map((part, i) => (i % 2 ? [' ', h('span', { class: 'flag' }, part.trim())] : part));
  return h('div', { class: 'copyable' }, h('pre', { tabindex: '0' }, words),
    h('button', { onclick }, 'Copy'));
}
