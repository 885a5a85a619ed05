// Scores `context` on a git history: a commit's subject is the goal, the source files that it
// modified are the answer, and the workspace is its parent's tree, with no .git.
import fs from 'node:fs';
import path from 'node:path';

import { Agent } from '../support/agent.mjs';
import { Baseline, variants } from './context_baseline.mjs';
import { History } from './history.mjs';
import { duration, median, timed } from './measure.mjs';

const CASES = 200;
const COMMITS_READ = 3000;
const FIRST = 5;
const LEAST_WORDS = 3;

const SOURCE = /\.(?:[ch]|cc|[ch]pp|cxx|py|[cm]?[jt]sx?|go|rs|java|cs|kt|swift|rb|php|lua|sh)$/;
const TEST_FOLDER = /(?:^|[/._-])(?:tests?|specs?|testdata|__tests__)\//i;
const TEST_NAME = /(?:^|[/._-])(?:tests?|spec|conftest)[._-][^/]*$|[a-z]Tests?\.\w+$/;

export const isProductSource = (file) =>
  SOURCE.test(file) && !TEST_FOLDER.test(file) && !TEST_NAME.test(file);

/** The newest commits that modify one to five such files and have a subject of three words. */
export function casesOf(history, count = CASES) {
  return history
    .commits(COMMITS_READ)
    .map(({ parent, subject, modified }) => ({
      parent,
      goal: subject.replace(/\s*\(#\d+\)/g, ''),
      answer: modified.filter(isProductSource),
    }))
    .filter(({ answer }) => answer.length >= 1 && answer.length <= FIRST)
    .filter(({ goal }) => goal.split(/\s+/).length >= LEAST_WORDS)
    .slice(0, count);
}

// One folder that moves along the history, so that the index is updated rather than rebuilt.
class WorkTree {
  baseline = new Baseline();
  #tree = new Map();

  constructor(history, root) {
    this.history = history;
    this.root = root;
    fs.mkdirSync(root);
  }

  moveTo(commit) {
    const tree = this.history.tree(commit);
    for (const file of this.#tree.keys()) {
      if (tree.has(file)) continue;
      fs.rmSync(path.join(this.root, file));
      this.baseline.delete(file);
    }
    const changed = [...tree.keys()].filter((file) => tree.get(file) !== this.#tree.get(file));
    this.history.blobs(changed.map((file) => tree.get(file))).forEach((bytes, i) => {
      const target = path.join(this.root, changed[i]);
      // What is a file now may have been a folder.
      if (!this.#tree.has(changed[i])) fs.rmSync(target, { recursive: true, force: true });
      fs.mkdirSync(path.dirname(target), { recursive: true });
      fs.writeFileSync(target, bytes);
      if (isProductSource(changed[i])) this.baseline.set(changed[i], bytes.toString());
    });
    this.#tree = tree;
  }
}

function recallOf(ranked, answer) {
  const first = [...new Set(ranked)].slice(0, FIRST);
  return answer.filter((file) => first.includes(file)).length / answer.length;
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const percent = (values) => `${(100 * mean(values)).toFixed(1)}%`;

export async function measureContext(home, clone, report) {
  const history = new History(clone, home.env);
  const cases = casesOf(history).reverse();
  if (cases.length === 0) throw new Error(`no commit of ${clone} fits the benchmark's rule`);
  report.section(`context on ${cases.length} commits of ${history.clone} at ${history.head}`);
  const tree = new WorkTree(history, path.join(home.base, 'tree'));
  const agent = new Agent(await home.agent(['--root', tree.root, 'mcp']));

  const ours = [];
  const times = [];
  const baselines = variants.map((variant) => ({ variant, recalls: [] }));
  for (const { parent, goal, answer } of cases) {
    tree.moveTo(parent);
    await agent.data('index');
    const { seconds, value } = await timed(() => agent.data('context', { goal }));
    times.push(seconds);
    // Whatever the reply shows takes a place, be it a test or a document.
    const shown = value.items.map((item) => item.path);
    ours.push(recallOf(shown, answer));
    for (const { variant, recalls } of baselines) {
      recalls.push(recallOf(tree.baseline.rank(goal, variant), answer));
    }
  }

  const [best] = [...baselines].sort((a, b) => mean(b.recalls) - mean(a.recalls));
  const gains = ours.map((recall, i) => 100 * (recall - best.recalls[i]));
  const gain = mean(gains);
  const error = Math.sqrt(mean(gains.map((each) => (each - gain) ** 2)) / gains.length);
  for (const { variant, recalls } of baselines) {
    report.figure(`BM25 ${variant.name}`, percent(recalls));
  }
  report.figure('context', `${percent(ours)}, in a median of ${duration(median(times))}`);
  report.figure('gain on the best BM25', `${gain.toFixed(1)} ± ${error.toFixed(1)} points`);
  report.target('recall in five files 2 points above BM25', gain >= 2);
}
