// The runs of the official conformance suite that need none of its own tools, resources or prompts.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { MODERN } from '../../support/modern.mjs';
import { def, workspace } from '../../support/workspace.mjs';

const BOTH = [
  'tools-list',
  'resources-list',
  'prompts-list',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
];
const SCENARIOS = {
  '2025-11-25': [
    ...BOTH,
    'server-initialize',
    'ping',
    'logging-set-level',
    'server-session-lifecycle',
  ],
  [MODERN]: [
    ...BOTH,
    'caching',
    'http-header-validation',
    'sep-2164-resource-not-found',
    'input-required-result-unsupported-methods',
    'server-stateless',
  ],
};
// Each calls a tool that only the suite's own server has.
const EXCUSED = {
  'server-stateless': [
    'sep-2575-server-rejects-undeclared-capability',
    'sep-2575-missing-capability-http-400',
    'sep-2575-http-server-no-independent-requests-on-stream',
    'sep-2575-server-no-log-without-loglevel',
  ],
};

for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    test(`${scenario} in ${revision}`, async (t) => {
      const ws = workspace(t, { 'a.py': def('a') });
      const { url } = await ws.http('--no-auth');
      const results = ws.path('../results');
      const { stdout, stderr } = spawnSync(
        path.join(process.env.TANDEM_NODE_BIN, 'node'),
        [
          path.join(process.env.TANDEM_CONFORMANCE_BIN, 'conformance'),
          ...['server', '--url', url.href, '--spec-version', revision],
          ...['--scenario', scenario, '--output-dir', results],
        ],
        { env: ws.home.env, cwd: ws.home.path, encoding: 'utf8', timeout: 120_000 },
      );
      assert.ok(fs.existsSync(results), stdout + stderr);
      const [run] = fs.readdirSync(results);
      const checks = JSON.parse(fs.readFileSync(path.join(results, run, 'checks.json')));
      const having = (...statuses) => checks.filter(({ status }) => statuses.includes(status));
      const faults = having('FAILURE', 'WARNING');
      assert.deepEqual(
        faults.map(({ id }) => id),
        EXCUSED[scenario] ?? [],
        JSON.stringify(faults, null, 2),
      );
      for (const { errorMessage } of faults) assert.match(errorMessage, /diagnostic tool/);
      assert.ok(having('SUCCESS').length > 0, stdout);
      t.diagnostic(
        `${having('SUCCESS').length} checks passed, ${having('SKIPPED').length} skipped`,
      );
    });
  }
}
