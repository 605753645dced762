// The token, and the buttons that need it.
import { getStatus, keepToken } from './api.js';
import { byId, h } from './dom.js';
import { sentence } from './format.js';
import { note, toast } from './widgets.js';

const dialog = /** @type {HTMLDialogElement} */ (byId('unlock'));
const input = /** @type {HTMLInputElement} */ (byId('token'));
/** Each may do what those before it may. */
const ROLES = ['read', 'trial', 'write', 'admin'];
const DOUBLE_CLICK_MS = 1000;
const DOUBLE_CLICK_PX = 10;
/** The names of the actions whose outcome is not on show yet. */
const acting = new Set();
let granted = 'read';
let changed = async () => {};
/** @type {MouseEvent|undefined} */
let lastAction;

export const role = () => granted;

/** @param {string} needed a role */
export const may = needed => ROLES.indexOf(granted) >= ROLES.indexOf(needed);

/** @param {Job} job */
export const neededFor = job => (job.trial ? 'trial' : 'write');

/** @param {string} what the daemon has withheld */
export const lockedNote = what =>
  !may('write') && note(`Unlock this page with a write token to see ${what}.`);

export async function checkAccess() {
  const status = await getStatus();
  granted = status.role;
  byId('access').textContent = may('trial') ? 'Lock' : 'Unlock';
  byId('mode').textContent = may('trial') ? 'trials only' : 'read-only';
  byId('mode').hidden = may('write');
  byId('version').textContent = `tare ${status.version}`;
}

/** @param {string} token @returns {Promise<string>} why it was refused, if it was */
async function tryToken(token) {
  if (/[^ -~]/.test(token)) return 'A token is plain ASCII; this is not.';
  keepToken(token);
  try {
    await checkAccess();
    if (may('trial')) return '';
    return 'That is not a token of this lab.';
  } catch (error) {
    return sentence(/** @type {Error} */ (error).message);
  } finally {
    if (!may('trial')) keepToken('');
  }
}

/** @param {Event} event */
async function unlock(event) {
  event.preventDefault();
  byId('refusal').textContent = await tryToken(input.value.trim());
  if (!may('trial')) return input.select();
  dialog.close();
  return changed();
}

function toggle() {
  if (!may('trial')) return dialog.showModal();
  keepToken('');
  return changed();
}

/**
 * An action redraws its row, so the second half of a double click would land on another control.
 * @param {MouseEvent} click
 */
function dropSecondClick(click) {
  if (!lastAction || !click.detail) return; // The keyboard's have no count.
  const near = Math.hypot(click.x - lastAction.x, click.y - lastAction.y) < DOUBLE_CLICK_PX;
  if (near && (click.detail > 1 || click.timeStamp - lastAction.timeStamp < DOUBLE_CLICK_MS)) {
    click.stopPropagation();
    click.preventDefault();
  }
}

/** @param {() => Promise<void>} onChange shows the lab again: it, or the rights, have changed */
export function initAccess(onChange) {
  changed = onChange;
  // A token goes only over TLS or to this machine.
  byId(isSecureContext ? 'plain-http' : 'token-entry').hidden = true;
  input.disabled = byId('submit-token').hidden = !isSecureContext;
  addEventListener('click', dropSecondClick, { capture: true });
  byId('access').addEventListener('click', toggle);
  byId('stay-locked').addEventListener('click', () => dialog.close());
  dialog.addEventListener('submit', unlock);
  dialog.addEventListener('close', () => {
    input.value = '';
    byId('refusal').textContent = '';
  });
}

/**
 * A button that changes the lab; none for a role that may not.
 * @param {string} label
 * @param {string} subject completes the label for a screen reader: "Calibrate" "bench"
 * @param {() => Promise<unknown>} act
 * @param {string} [needed] a role
 */
export function action(label, subject, act, needed = 'write') {
  const name = `${label} ${subject}`;
  /** @param {MouseEvent} click */
  async function onclick(click) {
    if (acting.has(name)) return;
    acting.add(name);
    lastAction = click;
    await act().catch(error => toast(sentence(error.message)));
    await changed();
    acting.delete(name);
  }
  return may(needed) && h('button', { onclick, 'aria-label': name, 'data-key': name }, label);
}
