// What the daemon holds, and whether that levels off.
import fs from 'node:fs';
import path from 'node:path';

import { median, megabytes, memoryOf } from '../bench/measure.mjs';

/** The caches take some minutes to fill, so a shorter run cannot tell them from a leak. */
export const LEAST_JUDGED_SECONDS = 15 * 60;

const countIn = (folder) => fs.readdirSync(folder).length;

const bytesIn = (folder) =>
  fs.readdirSync(folder).reduce((sum, name) => sum + fs.statSync(path.join(folder, name)).size, 0);

/**
 * `slack` is how much more the last quarter of a run may hold than the third. For descriptors and
 * threads it is that of four shells, which come and go. Those two are counted exactly at the end.
 */
export const GAUGES = {
  memory: { read: ({ pid }) => memoryOf(pid, 'RssAnon'), show: megabytes, slack: 4e6 },
  descriptors: { read: ({ pid }) => countIn(`/proc/${pid}/fd`), show: String, slack: 48 },
  threads: { read: ({ pid }) => countIn(`/proc/${pid}/task`), show: String, slack: 4 },
  index: { read: ({ indexPath }) => bytesIn(indexPath), show: megabytes, slack: 0.5e6 },
  journal: { read: ({ journalPath }) => bytesIn(journalPath), show: megabytes, slack: 2e6 },
};

/** `daemon` is what `tandem daemon status` gives. */
export const measure = (daemon) =>
  Object.fromEntries(Object.entries(GAUGES).map(([name, { read }]) => [name, read(daemon)]));

/** The median of each gauge in each of `count` equal parts of the samples. */
export function inParts(samples, count) {
  const startOf = (part) => Math.floor((part * samples.length) / count);
  return Array.from({ length: count }, (_, part) => {
    const own = samples.slice(startOf(part), startOf(part + 1));
    const medians = Object.keys(GAUGES).map((name) => [name, median(own.map((one) => one[name]))]);
    return { seconds: own.at(-1).seconds, ...Object.fromEntries(medians) };
  });
}

/** A sentence for each gauge that has not levelled off. */
export function stillGrowing(samples) {
  const [, , third, last] = inParts(samples, 4);
  return Object.entries(GAUGES)
    .filter(([name, { slack }]) => last[name] > third[name] + slack)
    .map(([name, { show }]) => `${name} grew from ${show(third[name])} to ${show(last[name])}`);
}
