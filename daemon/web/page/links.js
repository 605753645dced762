// The address of each view.

/** @param {(string|number)[]} path @param {Query} [query] what is empty is left out */
export function encodePath(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  const search = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
  return path.map(encodeURIComponent).join('/') + (search && `?${search}`);
}

/**
 * Names need no escapes, so the path is not decoded.
 * @param {string} hash
 * @returns {Route}
 */
export function parseRoute(hash) {
  const [path, search] = hash.replace(/^#\/?/, '').split('?');
  return {
    path: path.split('/').filter(Boolean),
    query: Object.fromEntries(new URLSearchParams(search)),
  };
}

/** @param {(string|number)[]} path @param {Query} [query] */
const link = (path, query) => `#/${encodePath(path, query)}`;

/** @param {string} search */
export const labLink = search => link([], { q: search });

export const LAB = labLink('');

/**
 * Follows the build's profile through later calibrations.
 * @param {Profile} of
 */
export const currentLink = of =>
  link(['profile', of.board, of.clock], { build: of.build.id, origin: of.origin });

/** @param {Profile} of */
export const revisionLink = of => link(['profile', of.board, of.clock], { revision: of.revision });

/** @param {{board: string, clock: string}} of @param {string} [build] */
export const historyLink = (of, build) => link(['history', of.board, of.clock], { build });

/**
 * Names one revision.
 * @param {Profile} of
 */
export const profileKey = of => `${of.board}/${of.clock}/${of.revision}`;

/** @param {string} [a] a profile's key @param {string} [b] */
export const compareLink = (a, b) => link(['compare'], { a, b }).replace(/%2F/g, '/');

/** @param {number} id */
export const runLink = id => link(['run', id]);

/** @param {Query} [filter] */
export const runsLink = filter => link(['runs'], filter);
