// Elements from values. A string always becomes a text node, never markup.

/** @type {['onclick', 'onchange', 'oninput']} */
const HANDLERS = ['onclick', 'onchange', 'oninput'];

/** @param {Content} content @returns {(Node|string)[]} */
export function nodes(content) {
  if (Array.isArray(content)) return content.flatMap(nodes);
  return content ? [content] : [];
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string|boolean|undefined|((event: any) => unknown)>} [attributes]
 *   a function is one of the HANDLERS. It must find elements through its event, since patch() may
 *   hand it to an older element.
 * @param {Content[]} content
 */
export function h(tag, attributes = {}, ...content) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') Object.assign(element, { [name]: value });
    else if (value) element.setAttribute(name, value === true ? '' : value);
  }
  element.append(...nodes(content));
  return element;
}

/**
 * What a node is, across redraws.
 * @param {Node} node
 */
const identity = node => (node instanceof HTMLElement
  ? `${node.tagName} ${node.dataset.key || node.classList[0]}` : node.nodeName);

/** @param {HTMLElement} old @param {HTMLElement} fresh */
function update(old, fresh) {
  const chosen = old.dataset.value !== fresh.dataset.value;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (name === 'style') old.style.cssText = value; // The CSP forbids the attribute.
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
  for (const name of HANDLERS) Object.assign(old, { [name]: fresh[name] });
  patch(old, [...fresh.childNodes]);
  if (old instanceof HTMLInputElement) old.checked = fresh.hasAttribute('checked');
  if (chosen) Object.assign(old, { value: fresh.dataset.value || '' });
}

/**
 * Gives `parent` this content, and keeps the elements that it has: so focus, typing, an open list,
 * a selection and scrolling all outlast a live update. `data-key` tells siblings apart, and a
 * control's value is set only when its `data-value` changes. A canvas is always replaced.
 * @param {HTMLElement} parent
 * @param {Content} content
 */
export function patch(parent, content) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const child of [...parent.childNodes].reverse()) {
    const alike = spare.get(identity(child)) || [];
    alike.push(child);
    spare.set(identity(child), alike);
  }
  const children = nodes(content).map(each => {
    const fresh = typeof each === 'string' ? new Text(each) : each;
    const old = fresh.nodeName !== 'CANVAS' && (spare.get(identity(fresh)) || []).pop();
    if (old instanceof HTMLElement) update(old, /** @type {HTMLElement} */ (fresh));
    else if (old && old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return old || fresh;
  });
  for (const child of [...spare.values()].flat()) child.remove();
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = child.nextSibling;
    else parent.insertBefore(child, next);
  }
}

/** Draws the view again from the data in hand, after a choice that needs no other. */
export const redraw = () => dispatchEvent(new Event('redraw'));

/**
 * An element of index.html.
 * @param {string} id
 */
export const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} selector @returns {HTMLElement[]} */
export const all = selector => Array.from(document.querySelectorAll(selector));
