// The manual: its links lead somewhere, and its first page shows what the program prints.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { checkout, tandem } from '../support/home.mjs';
import { workspace } from '../support/workspace.mjs';

const read = (page) => fs.readFileSync(path.join(checkout, page), 'utf8');
const withoutBlocks = (text) => text.replace(/^```[^]*?^```/gm, '');
const pages = fs
  .readdirSync(path.join(checkout, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

/** The relative links of `page`, as [file from the checkout, anchor]. */
function linksOf(page) {
  const prose = withoutBlocks(read(page)).replace(/`[^`\n]*`/g, '');
  return [...prose.matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => [
    file ? path.join(path.dirname(page), file) : page,
    anchor,
  ]);
}

/** As GitHub makes them from headings. */
const anchorsOf = (page) =>
  [...withoutBlocks(read(page)).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );

test('every link leads to a file, and to a heading if it names one', () => {
  const links = ['README.md', ...pages].flatMap((page) =>
    linksOf(page).map((link) => [page, ...link]),
  );
  assert.ok(links.some(([, , anchor]) => anchor));
  const isBroken = ([, file, anchor]) =>
    !fs.existsSync(path.join(checkout, file)) || (anchor && !anchorsOf(file).includes(anchor));
  assert.deepEqual(links.filter(isBroken), []);
});

test('the README leads to every page', () => {
  const linked = linksOf('README.md').map(([file]) => file);
  assert.deepEqual(
    pages.filter((page) => !linked.includes(page)),
    [],
  );
});

test('the commands of Getting started print what it shows', (t) => {
  const ws = workspace(t);
  const bin = ws.at('../bin').root;
  fs.symlinkSync(tandem, path.join(bin, 'tandem'));
  const env = { ...ws.home.env, PATH: `${bin}:/usr/bin:/bin` };
  const timeless = (text) => text.replace(/\d{4}-[\d-]+T[\d:]+Z/g, 'TIME');
  const steps = [...read('docs/getting-started.md').matchAll(/^```console\n([^]*?)^```/gm)].flatMap(
    ([, block]) => block.split(/^\$ /m).slice(1),
  );
  assert.ok(steps.some((step) => step.startsWith('tandem undo')));
  for (const step of steps) {
    const [, typed, shown] = /^(.*\n(?:>.*\n)*)([^]*)/.exec(step);
    const command = typed.replace(/^>/gm, '');
    const ran = spawnSync('sh', ['-c', command], { cwd: ws.root, env, encoding: 'utf8' });
    assert.deepEqual([ran.status, ran.stderr], [0, ''], command);
    // A line of just an ellipsis stands for any lines.
    const pattern = timeless(shown)
      .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
      .replace(/^…\n/gm, '[^]*');
    const printed = timeless(ran.stdout).replaceAll(ws.root, '/home/ann/pets');
    assert.match(printed, new RegExp(`^${pattern}$`));
  }
});
