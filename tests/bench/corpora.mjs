// The code that the benchmarks run on, fetched by name into a cache outside the checkout.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const run = (program, args, cwd) =>
  execFileSync(program, args, {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  }).trim();

// Each of these unpacks into `folder` and returns the version. Nothing is installed.
function fromDebian(name, folder) {
  run('apt-get', ['download', '-qq', '-o', 'APT::Sandbox::User=root', name], folder);
  const archive = fs.readdirSync(folder).find((file) => file.endsWith('.deb'));
  run('dpkg-deb', ['-x', archive, '.'], folder);
  return run('dpkg-deb', ['-f', archive, 'Version'], folder);
}

function fromNpm(name, version, folder) {
  run('tar', ['xzf', run('npm', ['pack', '--silent', `${name}@${version}`], folder)], folder);
  return version;
}

const sources = {
  django: {
    fetch: (folder) => fromDebian('python3-django', folder),
    code: 'usr/lib/python3/dist-packages/django',
  },
  effect: { fetch: (folder) => fromNpm('effect', '3.22.6', folder), code: 'package/src' },
  go: { fetch: (folder) => fromDebian('golang-1.19-src', folder), code: 'usr/share/go-1.19/src' },
  linux: {
    fetch(folder) {
      const version = fromDebian('linux-source-6.1', folder);
      run('tar', ['xJf', 'usr/src/linux-source-6.1.tar.xz'], folder);
      return version;
    },
    code: 'linux-source-6.1',
  },
};

export const corpusNames = Object.keys(sources);

export function corpus(name) {
  const folder = path.join(process.env.TANDEM_DEV_CACHE, 'corpora', name);
  const root = path.join(folder, name);
  const versionFile = path.join(folder, 'version');
  if (!fs.existsSync(versionFile)) {
    console.error(`fetching ${name}`);
    const scratch = path.join(folder, 'unpacking');
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(scratch, { recursive: true });
    const version = sources[name].fetch(scratch);
    fs.renameSync(path.join(scratch, sources[name].code), root);
    fs.rmSync(scratch, { recursive: true });
    fs.writeFileSync(versionFile, version);
  }
  return { name, root, version: fs.readFileSync(versionFile, 'utf8') };
}
