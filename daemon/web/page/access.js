// The token, and the buttons that need it.
import { getStatus, keepToken } from './api.js';
import { byId, h } from './dom.js';
import { sentence } from './format.js';
import { toast } from './widgets.js';

const dialog = /** @type {HTMLDialogElement} */ (byId('unlock'));
const input = /** @type {HTMLInputElement} */ (byId('token'));
let writable = false;
let changed = () => {};

export const mayWrite = () => writable;

export async function checkAccess() {
  const status = await getStatus();
  writable = status.writable;
  byId('access').textContent = writable ? 'Lock' : 'Unlock';
  byId('mode').hidden = writable;
  byId('version').textContent = `tare ${status.version}`;
}

/** @param {string} token @returns {Promise<string>} why it was refused, if it was */
async function tryToken(token) {
  if (/[^ -~]/.test(token)) return 'A token is plain ASCII; this is not.';
  keepToken(token);
  try {
    await checkAccess();
    if (writable) return '';
    return 'That is not the token, or tared was started without --token-file.';
  } catch (error) {
    return sentence(/** @type {Error} */ (error).message);
  } finally {
    if (!writable) keepToken('');
  }
}

/** @param {Event} event */
async function unlock(event) {
  event.preventDefault();
  byId('refusal').textContent = await tryToken(input.value.trim());
  if (!writable) return input.select();
  dialog.close();
  return changed();
}

function toggle() {
  if (!writable) return dialog.showModal();
  keepToken('');
  return changed();
}

/** @param {() => void} onChange called when the rights, or the lab, may have changed */
export function initAccess(onChange) {
  changed = onChange;
  byId('access').addEventListener('click', toggle);
  byId('stay-locked').addEventListener('click', () => dialog.close());
  dialog.addEventListener('submit', unlock);
  dialog.addEventListener('close', () => {
    input.value = '';
    byId('refusal').textContent = '';
  });
}

/**
 * A button that changes the lab; none while the page is read-only.
 * @param {string} label
 * @param {string} subject completes the label for a screen reader: "Calibrate" "bench"
 * @param {() => Promise<unknown>} act
 */
export function action(label, subject, act) {
  let acting = false;
  function click() {
    if (acting) return;
    acting = true;
    act().catch(error => toast(sentence(error.message))).finally(() => {
      acting = false;
      changed();
    });
  }
  const name = `${label} ${subject}`;
  return writable && h('button', { click, 'aria-label': name, 'data-key': name }, label);
}
