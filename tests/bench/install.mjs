// Installs oracles and peers in the cache outside the checkout, when one is first needed.
import fs from 'node:fs';
import path from 'node:path';

import { run } from './corpora.mjs';

/** A server's first answer may have to wait for the whole code base to be checked. */
export const SERVER_TIMEOUT_MS = 20 * 60_000;

/** The folder of `name`, after calling `install` with it unless it holds the file `proof`. */
export function installed(name, proof, install) {
  const folder = path.join(process.env.TANDEM_DEV_CACHE, 'servers', name);
  if (!fs.existsSync(path.join(folder, proof))) {
    console.error(`installing ${name}`);
    fs.rmSync(folder, { recursive: true, force: true });
    try {
      install(folder);
    } catch (cause) {
      const reason = cause.code === 'ENOENT' ? `${cause.path} is not on the PATH` : cause.message;
      throw new Error(`cannot install ${name}: ${reason}`, { cause });
    }
  }
  return folder;
}

/** The folder of the package itself. */
export function installedFromNpm(name, version) {
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund'];
  const prefix = installed(`${name}-${version}`, 'package-lock.json', (folder) =>
    run('npm', ['install', '--prefix', folder, ...flags, `${name}@${version}`]),
  );
  return path.join(prefix, 'node_modules', name);
}

/** The folder of the programs of these conda-forge packages. */
export function installedFromConda(...packages) {
  const prefix = installed(
    packages.join('-').replaceAll('=', '-'),
    'conda-meta/history',
    (folder) =>
      run('micromamba', ['create', '-qy', '-p', folder, '-c', 'conda-forge', ...packages]),
  );
  return path.join(prefix, 'bin');
}
