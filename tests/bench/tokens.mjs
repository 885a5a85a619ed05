// The token estimate beside gpt-tokenizer, file by file.
import fs from 'node:fs';
import path from 'node:path';

import { Agent } from '../support/agent.mjs';
import { corpus } from './corpora.mjs';
import { duration, percentile, seeded, shuffled, timed } from './measure.mjs';

const FILES = 100;
const SIZES = { least: 500, most: 100_000 };

/** A label, a corpus and the files to draw from it. */
const CODE = [
  ['Python', 'django', /\.py$/],
  ['TypeScript', 'effect', /\.ts$/],
  ['Go', 'go', /\.go$/],
  ['Assembly', 'go', /\.s$/],
  ['C', 'uwsgi', /\.[ch]$/],
  ['C++', 'googletest', /\.(cc|h)$/],
  ['Rust', 'regex', /\.rs$/],
  ['Kotlin and Java', 'expo', /\.(kt|java)$/],
  ['Swift', 'expo', /\.swift$/],
  ['Ruby', 'rack', /\.rb$/],
  ['PHP', 'twig', /\.php$/],
  ['Lua', 'penlight', /\.lua$/],
  ['Shell', 'go', /\.(ba)?sh$/],
  ['JavaScript', 'django', /\.js$/],
  ['HTML and CSS', 'django', /\.(html|css)$/],
];
const OTHER = [
  ['Prose', 'go', /(README[^/]*|\.md)$/],
  ['Translations', 'django', /\.po$/],
  ['CJK translations', 'django', /\/(ja|ko|zh_Han.)\/.*\.po$/],
];

const filesUnder = (folder) =>
  fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return filesUnder(file);
    return entry.isFile() ? [file] : [];
  });

function sample(name, wanted) {
  const files = filesUnder(corpus(name).root).filter((file) => {
    const size = wanted.test(file) ? fs.statSync(file).size : 0;
    return size >= SIZES.least && size <= SIZES.most;
  });
  return shuffled(files.sort(), seeded(1)).slice(0, FILES);
}

async function repliesAbout(agent, files, format) {
  const replies = [];
  for (const file of files) {
    for (const tool of ['read', 'skeleton']) {
      replies.push(await agent.text(tool, { path: file, format }));
    }
  }
  return replies;
}

export async function measureTokens(home, report) {
  // Imported here, so that other benchmarks do not pay for loading its vocabulary.
  const { trueTokens } = await import('../support/tokenizer.mjs');
  const agent = new Agent(await home.agent(['--root', corpus('django').root, 'mcp']));
  const estimate = async (text) => (await agent.data('count_tokens', { text })).tokenCount;
  const score = async (label, texts) => {
    const ratios = [];
    for (const text of texts) ratios.push((await estimate(text)) / trueTokens(text));
    const spread = [0, 0.5, 1].map((fraction) => percentile(ratios, fraction).toFixed(3));
    report.figure(label, `${spread.join('; ')} in ${texts.length} texts`);
    return ratios;
  };
  const read = (name, wanted) => sample(name, wanted).map((file) => fs.readFileSync(file, 'utf8'));

  report.section('The estimate over the true count: least; median; most');
  const ratios = [];
  for (const [label, ...source] of CODE) ratios.push(...(await score(label, read(...source))));
  const python = sample('django', /\.py$/).slice(0, FILES / 2);
  for (const format of ['text', 'json']) {
    ratios.push(...(await score(`Replies, ${format}`, await repliesAbout(agent, python, format))));
  }
  for (const [label, ...source] of OTHER) await score(label, read(...source));
  const base64 = (text) => Buffer.from(text).toString('base64');
  await score('Base64', read('go', /\.go$/).slice(0, 10).map(base64));

  const long = read('go', /\.go$/).join('').repeat(4);
  const { seconds } = await timed(() => estimate(long));
  report.figure('A megabyte, sent by MCP', duration((seconds * 1e6) / long.length));
  report.target(
    'no text of code and no reply is underestimated, or over by more than 10%',
    ratios.every((ratio) => ratio >= 1 && ratio <= 1.1),
  );
}
