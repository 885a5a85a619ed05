// Real hunks replayed through MCP, and what it costs to refuse a search that is not there.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';

import { History } from './history.mjs';
import { duration, median, seeded, shuffled, timed } from './measure.mjs';
import { bare, variants } from './variants.mjs';

const HUNKS = 1000;
const EXAMPLES = 3;
const LARGE_BYTES = 2 * 2 ** 20;
const SEARCH_LINES = 50;
const ROUNDS = 9;

async function startWorkspace(home, name) {
  const root = path.join(home.base, name);
  fs.mkdirSync(root);
  const client = await home.agent(['--root', root, 'mcp']);
  const apply = (args) => client.callTool({ name: 'apply_diff', arguments: args });
  return { root, client, apply };
}

// Judged by the bytes on disk. A refusal that changed them is wrong too.
async function replay({ root, apply }, filePath, { file, request, right, isAlsoRight, copies }) {
  fs.writeFileSync(path.join(root, filePath), file);
  const { isError, content } = await apply({ filePath, ...request });
  const text = fs.readFileSync(path.join(root, filePath), 'utf8');
  fs.rmSync(path.join(root, filePath));
  const reply = content[0].text.split('\n')[0];
  if (isError && text === file) return { outcome: 'refused', reply };
  if (!isError && (right.includes(text) || isAlsoRight?.(text))) return { outcome: 'right' };
  const inPlace = right.some((expected) => bare(expected) === bare(text));
  if (!isError && copies?.includes(bare(text))) {
    // Only the bytes tell where a change of white space alone was made.
    const { search, replace } = request.diffs[0];
    if (!inPlace || text === file.replace(search, () => replace)) return { outcome: 'at the copy' };
  }
  return { outcome: 'wrong', reply: inPlace ? 'in its white space' : 'misplaced or damaged' };
}

const count = (results, outcome) => results.filter((result) => result.outcome === outcome).length;

const tally = (results) =>
  ['right', 'refused', 'wrong'].map((outcome) => `${count(results, outcome)}`.padStart(8)).join('');

export async function measureReplay(home, clone, report) {
  const history = new History(clone, home.env);
  const hunks = history.hunks(HUNKS);
  report.section(`edits: ${hunks.length} hunks from ${history.clone} at ${history.head}`);
  report.figure('', `${'unambiguous'.padStart(24)}${'the others'.padStart(24)}`);
  report.figure('', '   right refused   wrong'.repeat(2));
  const workspace = await startWorkspace(home, 'replay');
  const all = [];
  for (const [name, variant] of Object.entries(variants)) {
    const random = seeded(2);
    const results = [];
    for (const hunk of hunks) {
      const edit = variant(hunk, random);
      if (edit === undefined) continue;
      const result = await replay(workspace, `replayed${path.extname(hunk.name)}`, edit);
      const { unambiguous, undecidable } = edit;
      results.push({ ...result, unambiguous, undecidable, hunk });
    }
    const those = (unambiguous) => results.filter((result) => result.unambiguous === unambiguous);
    report.figure(name, tally(those(true)) + tally(those(false)));
    for (const [outcome, among] of [
      ['wrong', results],
      ['refused', those(true)],
    ]) {
      const examples = among.filter((result) => result.outcome === outcome).slice(0, EXAMPLES);
      for (const { hunk, reply } of examples) {
        const place = `${hunk.commit.slice(0, 10)} ${hunk.name}:${hunk.start + 1}`;
        report.figure(`  ${outcome}`, `${place}: ${reply.slice(0, 160)}`);
      }
    }
    all.push(...results);
  }
  const unambiguous = all.filter((result) => result.unambiguous);
  const share = count(unambiguous, 'right') / unambiguous.length;
  report.figure('in all', tally(unambiguous) + tally(all.filter((result) => !result.unambiguous)));
  report.figure(
    'undecidable',
    `${all.filter((result) => result.undecidable).length} of the others have no hint, and their search text stands ` +
      `elsewhere; ${count(all, 'at the copy')} were made there, and are in no column`,
  );
  const percent = (100 * share).toFixed(2);
  report.target(`at least 99% of the unambiguous applied (${percent}%)`, share >= 0.99);
  report.target('none applied wrongly', count(all, 'wrong') === 0);
}

// Functions that share most of their lines, which is the hard case for a search by similarity.
function largeFile(random) {
  const lines = [];
  for (let n = 0, bytes = 0; bytes < LARGE_BYTES; n++) {
    const limit = Math.floor(random() * 100);
    const text =
      `def handler_${n}(request):\n    value = request.get("field_${n}")\n` +
      `    if value is None:\n        return None\n    if value > ${limit}:\n` +
      `        raise ValueError(value)\n    return value\n\n`;
    lines.push(...text.split(/(?<=\n)/));
    bytes += text.length;
  }
  return lines;
}

// The median time of `work`, and the slowest answer to the pings sent meanwhile.
async function whilePinging(client, work) {
  const times = [];
  const pings = [];
  for (let round = 0; round < ROUNDS; round++) {
    let done = false;
    const call = work(round).finally(() => (done = true));
    while (!done) {
      pings.push((await timed(() => client.ping())).seconds);
      await setTimeout(1);
    }
    times.push(await call);
  }
  return { seconds: median(times), pings: pings.length, worstPing: Math.max(...pings) };
}

export async function measureMissingSearch(home, report) {
  const random = seeded(3);
  const lines = largeFile(random);
  const { root, client, apply } = await startWorkspace(home, 'large');
  // Plain text, so that no parse makes the edit that sets the standard slower.
  const filePath = 'large.txt';
  fs.writeFileSync(path.join(root, filePath), lines.join(''));
  const stretch = (round) => lines.slice(5000 * (round + 1)).slice(0, SEARCH_LINES);
  const time = (searchOf, succeeds) =>
    whilePinging(client, async (round) => {
      const search = searchOf(round).join('');
      const diffs = [{ search, replace: `${search}# edited\n` }];
      const { seconds, value } = await timed(() => apply({ filePath, diffs }));
      if (Boolean(value.isError) === succeeds) throw new Error(value.content[0].text);
      return seconds;
    });

  report.section(`edits: a search of ${SEARCH_LINES} lines in a file of 2 MB`);
  const edit = await time(stretch, true);
  report.figure('found and applied', duration(edit.seconds));
  const missing = {
    'unlike the file': (round) => stretch(round).map((_, i) => `total += weight(${round}, ${i})\n`),
    "the file's lines, mixed": (round) => shuffled(stretch(round), random),
    'like every part of it': (round) => stretch(round).map((line) => line.replace(/\d+/, 'x$&')),
  };
  let worst = 0;
  for (const [name, searchOf] of Object.entries(missing)) {
    const { seconds, pings, worstPing } = await time(searchOf, false);
    worst = Math.max(worst, seconds / edit.seconds);
    report.figure(
      name,
      `refused in ${duration(seconds)}, ${(seconds / edit.seconds).toFixed(1)} times the edit; ` +
        `slowest of ${pings} pings ${duration(worstPing)}`,
    );
  }
  report.target('refused within 10 times the time of an edit', worst <= 10);
}
