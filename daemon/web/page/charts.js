// Chart.js: the life of a chart, and the axes and marks that the plots share.
import { h } from './dom.js';
import { duration, number } from './format.js';
import { colour } from './theme.js';

/** @typedef {{ticks: {value: number}[]}} Axis */

/** @type {Map<HTMLCanvasElement, {configure: () => object, chart?: Chart}>} */
const canvases = new Map();

/**
 * A chart, which is drawn once it is in the page.
 * @param {string} description for a screen reader
 * @param {() => object} configure called again when the theme changes
 * @param {string} [kind] its class
 */
export function chart(description, configure, kind = '') {
  const canvas = h('canvas', { role: 'img', 'aria-label': description });
  canvases.set(canvas, { configure });
  return h('div', { class: `chart ${kind}` }, canvas);
}

export function drawCharts() {
  Chart.defaults.color = colour('muted');
  Chart.defaults.borderColor = colour('grid');
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  for (const [canvas, entry] of canvases) {
    if (entry.chart) entry.chart.destroy();
    if (canvas.isConnected) entry.chart = new Chart(canvas, entry.configure());
    else canvases.delete(canvas);
  }
}

/** @param {object} scales @param {object} tooltip its callbacks */
export const options = (scales, tooltip) => ({
  scales,
  animation: false,
  maintainAspectRatio: false,
  interaction: { mode: 'nearest', axis: 'x', intersect: false },
  plugins: {
    legend: { display: false },
    tooltip: {
      callbacks: tooltip,
      displayColors: false,
      filter: (/** @type {{dataset: {label?: string}}} */ item) => item.dataset.label,
    },
  },
});

/**
 * The key to a chart.
 * @param {[string, string][]} entries a colour's name, and a label
 */
export const legend = entries => h('span', { class: 'legend' },
  entries.map(([name, label]) => h('span', {}, h('i', { class: name }), label)));

/** @param {string} text */
export const axisTitle = text => ({ display: true, text, padding: 0 });

/** Ticks on a linear axis of time. */
export const TIME_TICKS = {
  maxTicksLimit: 7,
  maxRotation: 0,
  includeBounds: false,
  callback: (/** @type {number} */ ns) => duration(ns),
};

/**
 * Powers of ten.
 * @param {number} least
 * @param {number} most
 */
function decades(least, most) {
  const found = [];
  for (let power = Math.ceil(Math.log10(least)); 10 ** power <= most; power++)
    found.push(10 ** power);
  return found;
}

/** @param {number[]} requestsNs all above 0 */
export function requestAxis(requestsNs) {
  const least = Math.min(...requestsNs);
  const most = Math.max(...requestsNs);
  const narrow = most < 30 * least; // Then widen it to the powers of ten on either side.
  const range = {
    min: narrow ? 0.9 * 10 ** Math.floor(Math.log10(least)) : least,
    max: narrow ? 10 ** Math.floor(Math.log10(most) + 1) : most,
  };
  return {
    type: 'logarithmic',
    ...range,
    title: axisTitle('request'),
    afterBuildTicks: (/** @type {Axis} */ axis) => {
      axis.ticks = decades(range.min, range.max).map(value => ({ value }));
    },
    ticks: { maxRotation: 0, callback: TIME_TICKS.callback },
  };
}

/**
 * Logarithmic where a tail of a few samples would not show beside the rest.
 * @param {number[]} counts
 */
export function countAxis(counts) {
  const most = Math.max(...counts);
  if (most < 100 * Math.min(...counts.filter(Boolean)))
    return { title: axisTitle('samples'), ticks: { maxTicksLimit: 5, precision: 0 } };
  return {
    type: 'logarithmic',
    min: 0.5,
    max: 1.5 * most,
    title: axisTitle('samples, log'),
    afterBuildTicks: (/** @type {Axis} */ axis) => {
      axis.ticks = decades(1, 1.5 * most).map(value => ({ value }));
    },
    ticks: { callback: (/** @type {number} */ count) => number(count) },
  };
}

/**
 * An axis that always shows some of the early side. Where a few long waits would flatten the rest,
 * it is logarithmic on both sides of zero; `place` gives a lateness's position on it.
 * @param {number[]} latenessNs
 */
export function latenessAxis(latenessNs) {
  const sizes = latenessNs.map(Math.abs).filter(Boolean).sort((a, b) => a - b);
  const typical = sizes[Math.floor(sizes.length / 2)] || 1;
  const wide = sizes[sizes.length - 1] > 10 * typical;
  const knee = 10 ** Math.floor(Math.log10(typical)) / 2;
  /** @param {number} ns */
  const place = ns => (wide ? Math.asinh(ns / knee) : ns);
  const top = place(Math.max(typical, ...latenessNs));
  const bottom = place(Math.min(0, ...latenessNs));
  const room = top - bottom;
  const title = axisTitle(wide ? 'lateness, log' : 'lateness');
  const axis = { min: bottom - 0.16 * room, max: top + 0.13 * room, title };
  if (!wide) return { place, axis: { ...axis, ticks: TIME_TICKS } };

  const marks = [0, ...decades(knee, sizes[sizes.length - 1]).flatMap(ns => [-ns, ns])]
    .filter(ns => place(ns) >= bottom && place(ns) <= axis.max).sort((a, b) => a - b);
  /** @param {Axis} built */
  const afterBuildTicks = built => { built.ticks = marks.map(ns => ({ value: place(ns) })); };
  /** @param {number} position */
  const callback = position => duration(Math.round(Math.sinh(position) * knee));
  return { place, axis: { ...axis, afterBuildTicks, ticks: { callback } } };
}

/** @param {CanvasRenderingContext2D} pen @param {string} name @param {() => void} draw */
function inColour(pen, name, draw) {
  pen.save();
  pen.fillStyle = pen.strokeStyle = colour(name);
  pen.font = `12px ${Chart.defaults.font.family}`;
  pen.textBaseline = 'middle';
  draw();
  pen.restore();
}

/**
 * Shades what is below zero.
 * @param {'x'|'y'} axis that of lateness
 */
export const earlySide = axis => ({
  id: 'earlySide',
  /** @param {Chart} drawn */
  beforeDatasetsDraw({ ctx: pen, chartArea: area, scales }) {
    const zero = scales[axis].getPixelForValue(0);
    const top = axis === 'y' ? zero : area.top;
    const width = (axis === 'y' ? area.right : zero) - area.left;
    inColour(pen, 'bad', () => {
      pen.fillText('early', area.left + 6, axis === 'y' ? area.bottom - 8 : top + 12);
      pen.fillRect(axis === 'y' ? area.left : zero, top,
        axis === 'y' ? width : 1, axis === 'y' ? 1 : area.bottom - top);
      pen.globalAlpha = 0.1;
      pen.fillRect(area.left, top, width, area.bottom - top);
    });
  },
});

/**
 * A dashed line across the x axis.
 * @param {Figure} value
 * @param {string} label
 */
export const threshold = (value, label) => ({
  id: 'threshold',
  /** @param {Chart} drawn */
  beforeDatasetsDraw({ ctx: pen, chartArea: area, scales }) {
    const x = value ? scales.x.getPixelForValue(value) : -1;
    if (x <= area.left || x >= area.right) return;
    inColour(pen, 'muted', () => {
      const fits = x + 6 + pen.measureText(label).width < area.right;
      pen.textAlign = fits ? 'left' : 'right';
      pen.fillText(label, fits ? x + 6 : x - 6, area.top + 7);
      pen.setLineDash([3, 3]);
      pen.beginPath();
      pen.moveTo(x, area.top);
      pen.lineTo(x, area.bottom);
      pen.stroke();
    });
  },
});
