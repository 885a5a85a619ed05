// Syntax errors with no language server: false ones, missed ones, and the time after a keystroke.
import fs from 'node:fs';
import path from 'node:path';

import { checkout, tandem } from '../support/home.mjs';
import { LspClient, range } from '../support/lsp_client.mjs';
import { corpus } from './corpora.mjs';
import { History, linesOf } from './history.mjs';
import { duration, median, percentile, seeded, timed } from './measure.mjs';
import { fullParseSeconds } from './parse_time.mjs';
import { codeBases, realCommits, seededCases, sourcesOf } from './syntax_cases.mjs';

const SEEDS_PER_KIND = 20;
const COMMITS = 300;
const DEBOUNCE_SECONDS = 0.05;
const KEYSTROKES = 30;

// Each has 5,000 lines or some more. Django has no such file, so two are joined.
const LARGE_FILES = [
  ['c', 'linux', 'kernel/bpf/syscall.c'],
  ['go', 'go', 'runtime/proc.go'],
  ['typescript', 'effect', 'Micro.ts'],
  ['python', 'django', 'db/models/sql/query.py', 'db/models/fields/__init__.py'],
];

const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;

function newFolder(home, name) {
  const root = path.join(home.base, name);
  fs.mkdirSync(root);
  return root;
}

function measureUntouched(home, report, show) {
  report.section('syntax: errors in untouched code');
  let errors = 0;
  for (const code of codeBases) {
    const root = newFolder(home, `untouched-${code.language}`);
    const files = sourcesOf(code);
    for (const file of files) fs.cpSync(path.join(code.root(), file), path.join(root, file));
    const options = { cwd: root, maxBuffer: 2 ** 30 };
    const { diagnostics: items, checked } = home.json(['diagnostics', '--all'], options).data;
    home.json(['daemon', 'stop'], options);
    const left = checked.filter(({ status }) => status !== 'syntax-only');
    report.figure(code.name, `${items.length} in ${files.length} files; ${left.length} unchecked`);
    for (const item of [...items, ...left].slice(0, show)) report.figure('', JSON.stringify(item));
    errors += items.length;
  }
  report.target('no false error', errors === 0);
}

// The one diff that turns the whole lines of `before` into those of `after`.
function diffOf(before, after) {
  const [old, now] = [linesOf(before), linesOf(after)];
  let first = 0;
  while (
    old[first + 1] !== undefined &&
    old[first] === now[first] &&
    old[first + 1] === now[first + 1]
  )
    ++first;
  return {
    search: old.slice(first).join(''),
    replace: now.slice(first).join(''),
    startLine: first + 1,
  };
}

/** A function that writes a file outside git, edits it, and gives the errors that the reply names. */
async function startEditing(home, name) {
  const root = newFolder(home, name);
  const client = await home.agent(['--root', root, 'mcp']);
  let count = 0;
  async function edit({ file, before, after }) {
    const filePath = `${++count}-${path.basename(file)}`;
    fs.writeFileSync(path.join(root, filePath), before);
    const request = { filePath, diffs: [diffOf(before, after)], format: 'json' };
    const reply = await client.callTool({ name: 'apply_diff', arguments: request });
    const isDone = fs.readFileSync(path.join(root, filePath), 'utf8') === after;
    fs.rmSync(path.join(root, filePath));
    return isDone
      ? (JSON.parse(reply.content[0].text).data.diagnostics?.introduced ?? [])
      : undefined;
  }
  return { edit, close: () => client.close() };
}

async function measureSeeded(home, report, show) {
  report.section('syntax: seeded mistakes that the edit reports');
  const { edit, close } = await startEditing(home, 'seeded');
  const kinds = new Map();
  let worst = 1;
  const tally = (all) => {
    const found = all.filter(Boolean).length;
    return `${found} of ${all.length}, ${percent(found, all.length)}`;
  };
  for (const code of codeBases) {
    const results = [];
    for (const seed of seededCases(code, SEEDS_PER_KIND, 1)) {
      // An edit that could not be made counts as a miss.
      const isFound = (await edit(seed))?.length > 0;
      results.push(isFound);
      kinds.set(seed.kind, [...(kinds.get(seed.kind) ?? []), isFound]);
      if (!isFound && results.filter((found) => !found).length <= show)
        report.figure('missed', `${seed.kind} in ${seed.file}`);
    }
    report.figure(code.name, tally(results));
    worst = Math.min(worst, results.filter(Boolean).length / results.length);
  }
  for (const [kind, results] of kinds) report.figure(`  ${kind}`, tally(results));
  report.target('at least 90% in each language', worst >= 0.9);
  await close();
}

async function measureCommits(home, clone, report, show) {
  const history = new History(clone, home.env);
  report.section(`syntax: commits to C and C++ in ${history.clone} at ${history.head}`);
  const { edit, close } = await startEditing(home, 'commits');
  const counts = { replayed: 0, blamed: 0, refused: 0 };
  for (const commit of realCommits(history, COMMITS)) {
    const errors = [];
    for (const one of commit.edits) errors.push(await edit(one));
    if (errors.includes(undefined)) ++counts.refused;
    if (errors.every((found) => found === undefined)) continue;
    ++counts.replayed;
    const error = errors.flat().find(Boolean);
    if (error !== undefined && ++counts.blamed <= show)
      report.figure(commit.id.slice(0, 12), JSON.stringify(error));
  }
  const { replayed, blamed, refused } = counts;
  report.figure('said to bring an error', `${blamed} of ${replayed}, ${percent(blamed, replayed)}`);
  report.figure('not replayed in full', `${refused}`);
  report.target('at most 2%', blamed <= 0.02 * replayed);
  await close();
}

// Each keystroke adds a character to a name in code, and most of them break the file. It is then
// taken back, which is not timed, since that text has been met before.
async function typeInto(editor, file, text) {
  const random = seeded(3);
  const places = linesOf(text).flatMap((line, i) => {
    const call = /^\s+(return )?\w+[.(]/.exec(line);
    return call ? [[i, call[0].length - 1]] : [];
  });
  const textDocument = { uri: editor.uri(file), version: 0 };
  const published = ({ method, params }) =>
    method === 'textDocument/publishDiagnostics' && params.version === textDocument.version;
  async function change(edit) {
    ++textDocument.version;
    editor.notify('textDocument/didChange', { textDocument, contentChanges: [edit] });
    await editor.next(published);
  }
  editor.notify('textDocument/didOpen', {
    textDocument: { ...textDocument, languageId: '', text },
  });
  await editor.next(published);
  const times = [];
  for (let i = 0; i < KEYSTROKES; ++i) {
    const [line, column] = places[Math.floor(random() * places.length)];
    const typed = { range: range(line, column, column), text: 'x(?"?'[i % 5] };
    times.push((await timed(() => change(typed))).seconds - DEBOUNCE_SECONDS);
    await change({ range: range(line, column, column + 1), text: '' });
  }
  return times;
}

async function measureKeystrokes(home, report) {
  report.section('syntax: from keystroke to diagnostics, less the debounce');
  const root = newFolder(home, 'typing');
  const editor = new LspClient(tandem, ['lsp'], { cwd: root, env: home.env });
  await editor.initialize();
  let worst = 0;
  for (const [language, code, ...sources] of LARGE_FILES) {
    const text = sources
      .map((source) => fs.readFileSync(path.join(corpus(code).root, source), 'utf8'))
      .join('');
    const file = path.basename(sources[0]);
    fs.writeFileSync(path.join(root, file), text);
    const times = await typeInto(editor, file, text);
    const parse = fullParseSeconds(home, language, text);
    report.figure(
      `${file}, ${linesOf(text).length} lines`,
      `median ${duration(median(times))}, p90 ${duration(percentile(times, 0.9))}; ` +
        `a full parse ${duration(parse)}`,
    );
    worst = Math.max(worst, median(times) / parse);
  }
  report.target('less than one full parse', worst < 1);
  await editor.kill();
}

export async function measureSyntax(home, clone, report, show) {
  const settings = path.join(home.path, '.config/tandem/config.toml');
  fs.mkdirSync(path.dirname(settings), { recursive: true });
  fs.writeFileSync(settings, '[languageServers]\nenabled = false\n');
  // Another clone has only its commits to add.
  if (clone === checkout) {
    await measureKeystrokes(home, report);
    measureUntouched(home, report, show);
    await measureSeeded(home, report, show);
  }
  await measureCommits(home, clone, report, show);
}
