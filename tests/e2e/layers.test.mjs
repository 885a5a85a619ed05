// The layout of the checkout, and which layer may include which.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { checkout } from '../support/home.mjs';

// A file's layer is the first of these that holds it.
const MAY_USE = {
  'protocol/base': [],
  protocol: ['protocol/base'],
  index: ['protocol/base'],
  shell: ['protocol/base'],
  editing: ['protocol/base', 'index'],
  clients: ['protocol/base', 'protocol', 'shell', 'editing'],
  server: ['protocol/base', 'protocol', 'index', 'shell', 'editing', 'clients'],
};
const TOP_LEVEL = [
  ...['CMakeLists.txt', 'LICENSE', 'README.md', 'dev', 'docs', 'tests', 'third_party'],
  ...Object.keys(MAY_USE),
];

const read = (file) => fs.readFileSync(path.join(checkout, file), 'utf8');
const layerOf = (file) => Object.keys(MAY_USE).find((layer) => file.startsWith(`${layer}/`));

function sourcesIn(folder) {
  return fs.readdirSync(path.join(checkout, folder), { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : sourcesIn(file);
    return /\.(cc|h)$/.test(file) ? [file] : [];
  });
}

function wrongIncludes(file, text) {
  const layer = layerOf(file);
  const allowed = [layer, ...MAY_USE[layer]];
  return [...text.matchAll(/^\s*#\s*include\s*(["<])(.*?)[">]/gm)]
    .filter(([, quote, header]) => {
      if (header.startsWith('nlohmann/')) return !allowed.includes('protocol');
      const used = layerOf(path.normalize(header));
      return used ? !allowed.includes(used) : quote === '"';
    })
    .map(([, , header]) => `${file} includes ${header}`);
}

test('no include goes against the layers', () => {
  const sources = fs
    .readdirSync(checkout)
    .filter((name) => Object.hasOwn(MAY_USE, name))
    .flatMap(sourcesIn);
  assert.ok(sources.includes('server/main.cc'));
  assert.deepEqual(
    sources.flatMap((file) => wrongIncludes(file, read(file))),
    [],
  );
});

test('within index/, a folder includes only those before it', () => {
  const order = [
    ...['files', 'syntax', 'store', 'binding', 'model', 'roles', 'lookup', 'imports', 'resolve'],
    ...['query', 'grep', 'diagnostics', 'impact', 'map', 'rank', 'rename'],
  ];
  assert.deepEqual(fs.readdirSync(path.join(checkout, 'index')).sort(), [...order].sort());
  const backward = sourcesIn('index').flatMap((file) =>
    [...read(file).matchAll(/^#include "index\/(\w+)\//gm)]
      .filter(([, folder]) => order.indexOf(folder) > order.indexOf(file.split('/')[1]))
      .map(([, folder]) => `${file} includes ${folder}/`),
  );
  assert.deepEqual(backward, []);
});

test('the check catches each way of going against them', () => {
  for (const [file, header] of [
    ['index/a.cc', '"editing/plan.h"'],
    ['index/a.cc', '<server/daemon.h>'],
    ['index/a.cc', '"../server/daemon.h"'],
    ['editing/a.cc', '<nlohmann/json.hpp>'],
    ['protocol/base/a.h', '"protocol/json.h"'],
    ['server/a.cc', '"tests/support/a.h"'],
  ]) {
    assert.equal(wrongIncludes(file, `#include ${header}\n`).length, 1, header);
  }
});

test('the top level holds nothing else', () => {
  const isExpected = (name) => name.startsWith('.') || name === 'build' || TOP_LEVEL.includes(name);
  assert.deepEqual(
    fs.readdirSync(checkout).filter((name) => !isExpected(name)),
    [],
  );
});
