// Faults of the system under the real program, for root and others alike; faults.c makes them.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import { checkout } from './home.mjs';

let compiled;

/**
 * Call this before the workspace's first process starts. Each fault concerns a path and all in it:
 * `full` (no file can grow), `unwatchable` (no inotify watch is left), `foreign` (it is another
 * user's), `stranger` (to a process working there, a socket's other end is another user's) and
 * `fatal` (a process that renames a file to there is killed).
 */
export function faultsOf({ home }) {
  const folder = path.join(home.base, 'faults');
  const library = path.join(folder, 'faults.so');
  fs.mkdirSync(folder);
  if (compiled) {
    fs.writeFileSync(library, compiled);
  } else {
    execFileSync('cc', ['-shared', '-fPIC', '-o', library, `${checkout}/tests/support/faults.c`]);
    compiled = fs.readFileSync(library);
  }
  Object.assign(home.env, {
    FAULTS: folder,
    LD_PRELOAD: library,
    ASAN_OPTIONS: `${home.env.ASAN_OPTIONS ?? ''}:verify_asan_link_order=0`,
  });
  return {
    /** Runs `body` with the fault on. */
    async during(fault, place, body) {
      fs.symlinkSync(place, path.join(folder, fault));
      try {
        return await body();
      } finally {
        fs.unlinkSync(path.join(folder, fault));
      }
    },
  };
}
