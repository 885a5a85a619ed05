// Hunks, commits and trees from the history of a git clone, which is only read.
import { isUtf8 } from 'node:buffer';
import { spawnSync } from 'node:child_process';
import path from 'node:path';

import { seeded, shuffled } from './measure.mjs';

const DIFF = ['diff-tree', '-p', '-U3', '--full-index', '--no-renames', '--diff-filter=M'];

/** The lines of `text`, each with its line break. */
export const linesOf = (text) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

// Each hunk's `body` is its lines as {mark, text}, and `start` counts from 0.
function parseHunks(diff) {
  const hunks = [];
  for (const file of diff.split(/^(?=diff --git )/m)) {
    const blob = /^index (\w+)\.\.\w+ 100\d+$/m.exec(file)?.[1];
    const name = /^--- a\/([^\t\n]+)/m.exec(file)?.[1];
    if (blob === undefined || name === undefined) continue;
    for (const hunk of file.split(/(?<=\n)(?=@@ -)/).slice(1)) {
      const [header, ...lines] = linesOf(hunk);
      const body = [];
      for (const line of lines) {
        if (line[0] === '\\') body.at(-1).text = body.at(-1).text.slice(0, -1);
        else body.push({ mark: line[0], text: line.slice(1) });
      }
      hunks.push({ name, blob, start: Number(/\d+/.exec(header)[0]) - 1, body });
    }
  }
  return hunks.filter(({ start }) => start >= 0);
}

export class History {
  constructor(clone, env) {
    this.clone = path.resolve(clone);
    this.env = { ...env, GIT_CONFIG_NOSYSTEM: '1', GIT_NO_LAZY_FETCH: '1' };
    this.head = this.#git('rev-parse', '--short=12', 'HEAD')?.trim();
    if (this.head === undefined) throw new Error(`${clone} is not a git clone with commits`);
  }

  // Nothing if git fails, as it does for what a partial clone lacks, or if the text is not UTF-8.
  #git(...args) {
    const options = { cwd: this.clone, env: this.env, maxBuffer: 2 ** 30 };
    const { status, stdout } = spawnSync('git', args, options);
    return status === 0 && isUtf8(stdout) ? stdout.toString() : undefined;
  }

  /** Up to `count` hunks, always the same, each with the `lines` of the file that it changed. */
  hunks(count) {
    const random = seeded(1);
    const commits = linesOf(this.#git('rev-list', '--no-merges', 'HEAD')).map((id) => id.trim());
    // So that no sweeping commit stands for the whole history.
    const perCommit = Math.max(2, Math.ceil((4 * count) / commits.length));
    const hunks = [];
    for (const commit of shuffled(commits, random)) {
      const all = parseHunks(this.#git(...DIFF, commit) ?? '');
      for (const hunk of shuffled(all, random).slice(0, perCommit)) {
        const text = this.#git('cat-file', 'blob', hunk.blob);
        if (text !== undefined) hunks.push({ ...hunk, commit, lines: linesOf(text) });
        if (hunks.length === count) return hunks;
      }
    }
    return hunks;
  }

  /** The commits with one parent, newest first, each with the paths that it `modified`. */
  commits(most) {
    const log = this.#git(
      ...['log', '-z', '--min-parents=1', '--max-parents=1', `--max-count=${most}`],
      ...['--no-renames', '--name-status', '--format=%x01%H %P %s'],
    );
    return log
      .split('\x01')
      .slice(1)
      .map((entry) => {
        const [head, ...fields] = entry.split('\0');
        const modified = fields.filter((_, i) => i % 2 === 1 && fields[i - 1].trim() === 'M');
        const [id, parent, ...words] = head.split(' ');
        return { id, parent, subject: words.join(' '), modified };
      });
  }

  /** The blob of each regular file in `commit`, by path. */
  tree(commit) {
    const rows = this.#git('ls-tree', '-rz', commit).matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g);
    const files = [...rows].filter(([, mode]) => mode.startsWith('100'));
    return new Map(files.map(([, , blob, name]) => [name, blob]));
  }

  /** The bytes of each blob; none for one that a partial clone lacks. */
  blobs(ids) {
    const input = ids.map((id) => `${id}\n`).join('');
    const options = { cwd: this.clone, env: this.env, maxBuffer: 2 ** 31, input };
    const { stdout } = spawnSync('git', ['cat-file', '--batch'], options);
    let at = 0;
    return ids.map(() => {
      const start = stdout.indexOf('\n', at) + 1;
      const size = Number(stdout.toString('latin1', at, start).split(' ')[2]);
      at = Number.isNaN(size) ? start : start + size + 1;
      return stdout.subarray(start, start + (size || 0));
    });
  }
}
