// The code that the benchmarks run on, fetched by name into a cache outside the checkout.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const run = (program, args, cwd) =>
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

const python = (name) => ({
  fetch: (folder) => fromDebian(`python3-${name}`, folder),
  code: `usr/lib/python3/dist-packages/${name}`,
});

const npm = (name, version, code = 'src') => ({
  fetch: (folder) => fromNpm(name, version, folder),
  code: `package/${code}`,
});

const debian = (name, code) => ({ fetch: (folder) => fromDebian(name, folder), code });

const goModule = (name, module) => debian(`golang-${name}-dev`, `usr/share/gocode/src/${module}`);

const sources = {
  django: python('django'),
  effect: npm('effect', '3.22.6'),
  go: debian('golang-1.19-src', 'usr/share/go-1.19/src'),
  linux: {
    fetch(folder) {
      const version = fromDebian('linux-source-6.1', folder);
      run('tar', ['xJf', 'usr/src/linux-source-6.1.tar.xz'], folder);
      return version;
    },
    code: 'linux-source-6.1',
  },
  rich: python('rich'),
  networkx: python('networkx'),
  sphinx: python('sphinx'),
  tornado: python('tornado'),
  rxjs: npm('rxjs', '7.8.2'),
  zod: npm('zod', '4.6.7'),
  mobx: npm('mobx', '7.1.8'),
  'query-core': npm('@tanstack/query-core', '5.108.9'),
  goldmark: goModule('github-yuin-goldmark', 'github.com/yuin/goldmark'),
  starlark: goModule('starlark', 'go.starlark.net'),
  goleveldb: goModule('github-syndtr-goleveldb', 'github.com/syndtr/goleveldb'),
  cty: goModule('github-zclconf-go-cty', 'github.com/zclconf/go-cty'),
  dns: goModule('github-miekg-dns', 'github.com/miekg/dns'),
  'tree-sitter': npm('tree-sitter', '0.25.1', 'vendor/tree-sitter/lib'),
  rack: debian('ruby-rack', 'usr'),
  twig: debian('php-twig', 'usr/share/php/Twig'),
  regex: debian('librust-regex-dev', 'usr/share/cargo/registry'),
  penlight: debian('lua-penlight', 'usr/share/lua'),
  expo: npm('expo-modules-core', '59.0.5', ''),
  uwsgi: debian('uwsgi-src', 'usr/src/uwsgi'),
  bluez: {
    fetch(folder) {
      const version = fromDebian('bluez-source', folder);
      const parts = ['lib', 'src/shared', 'monitor/bt.h'].map((part) => `bluez-source/${part}`);
      run('tar', ['xjf', 'usr/src/bluez.tar.bz2', ...parts], folder);
      return version;
    },
    code: 'bluez-source',
  },
  leveldb: npm('classic-level', '3.0.0', 'deps/leveldb/leveldb-1.20'),
  googletest: debian('googletest', 'usr/src/googletest'),
  rust: debian('rust-src', 'usr/src/rustc-1.63.0/library'),
  jdk: {
    fetch(folder) {
      const version = fromDebian('openjdk-17-source', folder);
      run('unzip', ['-q', 'usr/lib/jvm/openjdk-17/lib/src.zip', 'java.base/*'], folder);
      return version;
    },
    code: 'java.base',
  },
  'react-native-windows': npm('react-native-windows', '0.57.2', 'ReactWindows'),
  'expo-modules-core': npm('expo-modules-core', '2.2.3', 'android'),
  eslint: npm('eslint', '9.39.5', 'lib'),
  activerecord: debian('ruby-activerecord', 'usr/share/rubygems-integration/all/gems'),
  'symfony-console': debian('php-symfony-console', 'usr/share/php/Symfony/Component/Console'),
  luarocks: debian('luarocks', 'usr/share/lua/5.1'),
  dracut: debian('dracut-core', 'usr/lib/dracut'),
};

/** Those on which indexing is measured. */
export const corpusNames = ['django', 'effect', 'go', 'linux'];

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
