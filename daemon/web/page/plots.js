// The charts themselves.
import { axisTitle, chart, countAxis, earlySide, latenessAxis, options, requestAxis, threshold,
  TIME_TICKS } from './charts.js';
import { duration, plural } from './format.js';
import { colour } from './theme.js';

/** @typedef {{label: string, colour: string, points: Point[]}} Curve */
/** @typedef {{label: string, colour: string, dashed: boolean, values: Figure[]}} Trend */
/**
 * @template Raw
 * @typedef {{dataset: {label: string}, dataIndex: number, raw: Raw}} Hovered
 */

/**
 * The median as a line, in a band from the least to the greatest.
 * @param {Curve} curve
 * @param {(ns: number) => number} place
 */
function band(curve, place) {
  const solid = colour(curve.colour);
  /** @param {'min'|'p50'|'max'} key */
  const data = key => curve.points.map(point =>
    ({ x: point.request_ns, y: place(point[key]), point }));
  const edge = { borderWidth: 0, pointRadius: 0, pointHoverRadius: 0 };
  return [
    { label: curve.label, data: data('p50'), borderColor: solid, backgroundColor: solid,
      borderWidth: 2, pointRadius: curve.points.length < 8 ? 3 : 0 },
    { ...edge, data: data('min') },
    { ...edge, data: data('max'), fill: '-1', backgroundColor: `${solid}38` },
  ];
}

/** @param {string} description @param {Curve[]} given @param {Figure} [floorNs] */
export function curvePlot(description, given, floorNs) {
  const curves = given.map(curve =>
    ({ ...curve, points: curve.points.filter(point => point.request_ns > 0) }));
  const points = curves.flatMap(curve => curve.points);
  if (!points.length) return undefined;
  const { place, axis } = latenessAxis(points.flatMap(point => [point.min, point.max]));
  const tooltip = {
    /** @param {Hovered<{point: Point}>[]} items */
    title: ([item]) => item && `A request of ${duration(item.raw.point.request_ns)}`,
    /** @param {Hovered<{point: Point}>} item */
    label: ({ dataset, raw: { point: { min, p50, max } } }) => `${dataset.label}: ` +
      duration(p50) + (min < max ? ` (${duration(min)} to ${duration(max)})` : ''),
  };
  return chart(description, () => ({
    type: 'line',
    data: { datasets: [...curves].reverse().flatMap(curve => band(curve, place)) }, // Last on top.
    options: options({ x: requestAxis(points.map(point => point.request_ns)), y: axis }, tooltip),
    plugins: [earlySide('y'), threshold(floorNs, `floor ${duration(floorNs, Math.ceil)}`)],
  }));
}

/** @param {string} description @param {Histogram} histogram @param {string} hue */
export function histogramPlot(description, { start_ns: start, width_ns: width, counts }, hue) {
  const bins = counts.map((count, i) => ({ x: start + (i + 0.5) * width, y: count || null }));
  const least = Math.min(0, start);
  const most = Math.max(0, start + counts.length * width);
  const room = most - least;
  const scales = {
    x: { type: 'linear', min: least - 0.14 * room, max: most + 0.04 * room, offset: false,
      grid: { offset: false }, ticks: TIME_TICKS, title: axisTitle('lateness') },
    y: countAxis(counts),
  };
  const tooltip = {
    title: () => '',
    /** @param {Hovered<{x: number, y: number}>} item */
    label: ({ raw }) => `${plural(raw.y || 0, 'sample')} from ` +
      `${duration(raw.x - width / 2)} to ${duration(raw.x + width / 2)}`,
  };
  // Chart.js makes a bar as wide as the gap to its neighbour, so a lone one needs an empty one.
  const data = [...bins, { x: start + (counts.length + 0.5) * width, y: null }];
  return chart(description, () => ({
    type: 'bar',
    data: { datasets: [{ label: 'samples', data, categoryPercentage: 1, barPercentage: 0.9,
      backgroundColor: data.map(bin => colour(bin.x - width / 2 < 0 ? 'bad' : hue)) }] },
    options: options(scales, tooltip),
    plugins: [earlySide('x')],
  }), 'short');
}

/**
 * @param {string} description
 * @param {string[][]} labels lines for each step
 * @param {Trend[]} trends in ns
 * @param {string[]} groups of each step; a line joins only steps of one group
 */
export function trendPlot(description, labels, trends, groups) {
  const scales = {
    x: { offset: true, grid: { display: false }, ticks: { maxRotation: 0 } },
    y: { beginAtZero: true, ticks: TIME_TICKS },
  };
  const tooltip = {
    title: (/** @type {Hovered<number>[]} */ [item]) => item && labels[item.dataIndex].join(' '),
    label: (/** @type {Hovered<number>} */ item) => `${item.dataset.label}: ${duration(item.raw)}`,
  };
  /** @param {Trend} trend */
  const dataset = trend => ({
    label: trend.label,
    data: trend.values.map(value => (value === undefined ? null : value)),
    borderColor: colour(trend.colour),
    backgroundColor: colour(trend.dashed ? 'card' : trend.colour),
    borderDash: trend.dashed ? [4, 4] : [],
    borderWidth: trend.dashed ? 1.5 : 2,
    pointRadius: 3.5,
    segment: {
      borderColor: (/** @type {{p0DataIndex: number}} */ { p0DataIndex: i }) =>
        (groups[i] === groups[i + 1] ? undefined : 'transparent'),
    },
  });
  return chart(description, () => ({
    type: 'line',
    data: { labels, datasets: trends.map(dataset) },
    options: options(scales, tooltip),
  }));
}
