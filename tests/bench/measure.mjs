import { spawnSync } from 'node:child_process';
import fs from 'node:fs';

/** Runs `work`, and returns how many seconds it took and what it returned. */
export async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { seconds: (performance.now() - start) / 1000, value };
}

/** The wall time of a program that must succeed. */
export async function timeProgram(program, args, options) {
  const { seconds, value } = await timed(() =>
    spawnSync(program, args, {
      stdio: ['ignore', 'pipe', 'ignore'],
      maxBuffer: 2 ** 30,
      ...options,
    }),
  );
  if (value.status !== 0)
    throw new Error(`${program} ${args.join(' ')} failed: ${value.error ?? value.status}`);
  return seconds;
}

/** The results of `work(0)`, `work(1)` and so on, one after another. */
export async function repeat(count, work) {
  const results = [];
  for (let round = 0; round < count; round++) results.push(await work(round));
  return results;
}

export function percentile(values, fraction) {
  const sorted = [...values].sort((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))];
}

export const median = (values) => percentile(values, 0.5);

/** A line of /proc/PID/status, in bytes. */
export function memoryOf(pid, field) {
  const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(status)[1]) * 1024;
}

/** A generator of numbers from 0 up to 1 that gives the same ones in every run. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export function shuffled(items, random) {
  const keyed = items.map((item) => ({ item, key: random() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
}

export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;

export const duration = (seconds) =>
  seconds < 1
    ? `${(seconds * 1000).toPrecision(seconds < 0.1 ? 2 : 3)} ms`
    : `${seconds.toPrecision(3)} s`;

export const describeTimes = (times) =>
  `median ${duration(median(times))}, 95th percentile ${duration(percentile(times, 0.95))}`;

/** Prints figures as they come, and remembers whether each target was met. */
export class Report {
  missed = [];
  /** Those that have a target. */
  comparisons = [];

  section(title) {
    console.log(`\n${title}`);
  }

  figure(label, text) {
    console.log(`  ${label.padEnd(25)} ${text}`);
  }

  /** Two times side by side. `most` is the target for their ratio, if there is one on `code`. */
  comparison({ label, code, ours, peer, theirs, most }) {
    const times = (ratio) => `${Number(ratio.toPrecision(3))} times`;
    const words = (ratio) =>
      ratio < 1 ? `${times(1 / ratio)} faster than ${peer}` : `${times(ratio)} as long as ${peer}`;
    this.figure(label, `${duration(ours)}, ${words(ours / theirs)} (${duration(theirs)})`);
    if (most === undefined) return;
    this.target(most === 1 ? `no slower than ${peer}` : words(most), ours <= most * theirs);
    this.comparisons.push({ label: `${code}: ${label}`, ours, peer, theirs });
  }

  target(description, met) {
    this.figure(met ? 'target met' : 'TARGET MISSED', description);
    if (!met) this.missed.push(description);
  }
}
