// What tree-sitter alone takes to parse a text, as a yardstick.
import { execFileSync, spawnSync } from 'node:child_process';
import path from 'node:path';

import { checkout } from '../support/home.mjs';
import { linesOf } from './history.mjs';
import { median } from './measure.mjs';

export function fullParseSeconds(home, language, text) {
  const built = path.join(checkout, 'build/third_party');
  const program = path.join(home.base, `parse-${language}`);
  execFileSync('c++', [
    ...['-O2', `-DGRAMMAR=tree_sitter_${language}`, '-o', program],
    `-I${built}/tree-sitter/package/vendor/tree-sitter/lib/include`,
    ...[
      '-xc',
      path.join(checkout, 'tests/bench/parse_time.c'),
      '-xnone',
      `${built}/libtree_sitter.a`,
    ],
  ]);
  return median(linesOf(spawnSync(program, { input: text, encoding: 'utf8' }).stdout).map(Number));
}
