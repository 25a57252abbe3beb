/** Which releases the command line of `npm run try-release` asks for. */
import { parseArgs } from 'node:util';
import { BUILT_IN, newestVersion, versionsSince } from '../agent-releases.mjs';

export const USAGE = `Usage: npm run try-release -- [AGENT[@VERSION] ...] [--since DATE [--spread COUNT]] [--keep]

  AGENT           ${BUILT_IN.join(', ')}. With none, all of them
  VERSION         A version, or a tag of npm's. By default, latest
  --since DATE    For each agent with no version, try releases from this day on, such as 2026-10-01
  --spread COUNT  How many of those, evenly spaced from the oldest to the newest. By default, 3
  --keep          Leave the releases that this run installs in the cache`;

const OPTIONS = {
  since: { type: 'string' },
  spread: { type: 'string' },
  keep: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
};
const EXACT_VERSION = /^\d+\.\d+\.\d+(-[\w.-]+)?$/;

/** `registry` answers what is on npm. */
export function parseRequest(args, registry = { newestVersion, versionsSince }) {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const { since, spread = '3', keep, help } = values;
  if (help) return { releases: [], help };
  if (since !== undefined && !isDate(since))
    throw new Error(`--since takes a date such as 2026-10-01, not "${since}".`);
  if (values.spread !== undefined && !since) throw new Error('--spread needs --since.');
  if (!/^[1-9]\d*$/.test(spread)) throw new Error(`--spread takes a number of releases, not "${spread}".`);

  const versionsOf = ({ agent, version }) => {
    if (version !== undefined) return [EXACT_VERSION.test(version) ? version : registry.newestVersion(agent, version)];
    const recent = since ? evenlySpaced(registry.versionsSince(agent, since), Number(spread)) : [];
    // With no release since that day, the newest is the one that users have had all along.
    return recent.length > 0 ? recent : [registry.newestVersion(agent)];
  };
  const named = (positionals.length > 0 ? positionals : BUILT_IN).map(parseName);
  return { releases: named.flatMap((name) => versionsOf(name).map((version) => ({ ...name, version }))), keep };
}

function parseName(name) {
  const [agent, version] = name.split(/@(.*)/s);
  if (!BUILT_IN.includes(agent)) throw new Error(`There is no agent "${agent}".\n\n${USAGE}`);
  return { agent, version };
}

function isDate(text) {
  return /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));
}

/** The last item is always among them, and so is the first if `count` leaves room. */
function evenlySpaced(items, count) {
  if (items.length <= count) return items;
  if (count === 1) return items.slice(-1);
  return Array.from({ length: count }, (_, index) => items[Math.round((index * (items.length - 1)) / (count - 1))]);
}
