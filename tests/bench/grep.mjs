// grep beside ripgrep on Go's library: the same lines, and how much sooner.
import { spawnSync } from 'node:child_process';

import { Agent } from '../support/agent.mjs';
import { corpus } from './corpora.mjs';
import { duration, median, timed } from './measure.mjs';

const RUNS = 7;
const FLAGS = { literal: '-F', ignoreCase: '-i', word: '-w' };
const QUERIES = [
  { pattern: 'ListenAndServe', word: true },
  { pattern: 'Deadline' },
  { pattern: 'x509.Parse', literal: true },
  { pattern: 'handshake', ignoreCase: true },
  { pattern: 'func \\w+\\(.*\\*tls\\.Config' },
  { pattern: 'FIXME|XXX|HACK' },
  { pattern: 'err != nil' },
  { pattern: '[0-9]{4}-[0-9]{2}-[0-9]{2}' },
];

async function medianTime(work) {
  const times = [];
  for (let run = 0; run < RUNS; run++) times.push((await timed(work)).seconds);
  return median(times);
}

async function placesFound(agent, query) {
  const places = [];
  for (let page = { hasMore: true }; page.hasMore;) {
    page = await agent.data('grep', { ...query, limit: 5000, offset: places.length });
    places.push(...page.matches.map(({ file, line }) => `${file}:${line}`));
  }
  return places;
}

export async function measureGrep(home, report) {
  const { root, version } = corpus('go');
  const agent = new Agent(await home.agent(['--root', root, 'mcp']));
  home.json(['--root', root, 'index']);
  report.section(`grep on go ${version}`);
  let differing = 0;
  for (const query of QUERIES) {
    const flags = Object.keys(FLAGS).flatMap((option) => (query[option] ? [FLAGS[option]] : []));
    const args = ['-n', '--hidden', '--no-ignore', ...flags, '-e', query.pattern, '.'];
    const ripgrep = () => spawnSync('rg', args, { cwd: root, env: home.env, maxBuffer: 2 ** 30 });
    const theirs = new Set(`${ripgrep().stdout}`.match(/(?<=^\.\/)[^:\n]+:\d+(?=:)/gm));
    const ours = new Set(await placesFound(agent, query));
    const lone = [...ours, ...theirs].filter((place) => ours.has(place) !== theirs.has(place));
    differing += lone.length;
    const own = await medianTime(() => agent.text('grep', query));
    const other = await medianTime(ripgrep);
    report.figure(
      [...flags, query.pattern, ''].join(' '),
      `${ours.size} lines in ${duration(own)}; rg ${theirs.size} in ${duration(other)}; ` +
        `${(own / other).toFixed(2)} of its time ${lone.slice(0, 3).join(' ')}`,
    );
  }
  report.target('the same lines as ripgrep', differing === 0);
}
