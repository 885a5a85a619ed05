// What it costs to put a question to a language server through tandem, rather than directly.
import fs from 'node:fs';
import path from 'node:path';

import { checkout, tandem } from '../support/home.mjs';
import { LspClient } from '../support/lsp_client.mjs';
import { corpus } from './corpora.mjs';
import { duration, median, seeded, shuffled, timed } from './measure.mjs';

const QUESTIONS = 200;
const programs = path.join(checkout, 'tests/node_modules/.bin');

const cases = [
  { code: 'django', file: 'db/models/query.py', command: ['pyright-langserver', '--stdio'] },
  {
    code: 'tree-sitter',
    file: 'src/parser.c',
    command: ['clangd', '--background-index=false'],
  },
];

/** Where the names of called functions start. */
function callsIn(text) {
  return text
    .split('\n')
    .flatMap((content, line) =>
      [...content.matchAll(/\b[a-z]\w*_\w+\(/g)].map(({ index }) => ({ line, character: index })),
    );
}

async function measureCase(home, { code, file, command }, report) {
  const { root } = corpus(code);
  const options = { cwd: root, env: { ...home.env, PATH: `${programs}:${home.env.PATH}` } };
  const direct = new LspClient(command[0], command.slice(1), options);
  const through = new LspClient(tandem, ['--root', root, 'lsp'], options);
  const text = fs.readFileSync(path.join(root, file), 'utf8');
  const capabilities = { textDocument: { hover: { contentFormat: ['markdown'] } } };
  try {
    for (const client of [direct, through]) {
      await client.initialize({ capabilities });
      await client.open(file, text);
    }
    home.json(['--root', root, 'index']);
    const { checked } = home.json(['--root', root, 'diagnostics', file], options).data;
    if (checked[0].status !== 'final') throw new Error(`${command[0]} did not check ${file}`);

    const positions = shuffled(callsIn(text), seeded(1)).slice(0, QUESTIONS);
    for (const method of ['hover', 'definition']) {
      const times = [[], []];
      let alike = 0;
      // The first round warms both servers. A question that the server cannot answer is tandem's.
      for (const counts of [false, true]) {
        for (const position of positions) {
          const theirs = await timed(() => direct.about(method, file, { position }));
          const ours = await timed(() => through.about(method, file, { position }));
          if (!counts || !theirs.value || theirs.value.length === 0) continue;
          const gist = ({ value }) => value?.contents?.value.trim() ?? value?.[0]?.range.start.line;
          alike += Number(gist(theirs) === gist(ours));
          [theirs, ours].forEach(({ seconds }, i) => times[i].push(seconds));
        }
      }
      const [own, passed] = times.map(median);
      report.figure(
        `${command[0].split('-')[0]}, ${method}`,
        `${duration(own)} directly, ${duration(passed)} through tandem; ` +
          `${alike} of ${times[0].length} answers alike`,
      );
      report.target('it adds under 10%, or 1 ms', passed - own < Math.max(own / 10, 0.001));
    }
  } finally {
    await Promise.all([direct.kill(), through.kill()]);
  }
}

export async function measureForwarding(home, report) {
  report.section('Passing a request to a language server');
  home.configure('[languageServers]\n');
  for (const one of cases) await measureCase(home, one, report);
}
