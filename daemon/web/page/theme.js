// Light or dark: as the system says, until the user chooses the other.
import { byId } from './dom.js';

const KEY = 'tare.theme';
const prefersDark = matchMedia('(prefers-color-scheme: dark)');

const systemTheme = () => (prefersDark.matches ? 'dark' : 'light');
const otherTheme = () => (document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark');

function apply() {
  document.documentElement.dataset.theme = localStorage.getItem(KEY) || systemTheme();
  byId('theme').setAttribute('aria-label', `Use the ${otherTheme()} theme`);
  byId('theme').title = `Use the ${otherTheme()} theme`;
}

/** @param {() => void} onChange */
export function initTheme(onChange) {
  const update = () => {
    apply();
    onChange();
  };
  prefersDark.addEventListener('change', update);
  byId('theme').addEventListener('click', () => {
    if (otherTheme() === systemTheme()) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, otherTheme());
    update();
  });
  apply();
}

/**
 * A colour of theme.css, for a canvas.
 * @param {string} name
 */
export const colour = name =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
