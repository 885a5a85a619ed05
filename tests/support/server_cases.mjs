// What every real language server must do, on a small project in its language.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { until } from './wait.mjs';
import { repository } from './workspace.mjs';

const WAIT = { waitMs: 50_000 };
const errorsIn = (list) => list.filter(({ severity }) => severity === 'error');
const placesOf = (list) => [...new Set(errorsIn(list).map(({ file, line }) => `${file}:${line}`))];

/**
 * `library` defines `area(width)`, which `caller` calls at `callLine`. Each of `breakBody` and
 * `addParameter` is a search and its replacement in `library`; the first errs at `brokenLine`.
 */
export function serverCases(title, project) {
  const { server, files, library, caller, callLine, breakBody, brokenLine, addParameter } = project;

  async function start(t) {
    const ws = repository(t, files).withServers(project.settings);
    project.prepare?.(ws);
    return { ws, agent: await ws.agent() };
  }

  test(`${title}: an edit's reply names what it broke, here and in a caller`, async (t) => {
    const { ws, agent } = await start(t);
    const edit = async (search, replace) =>
      (await agent.edit(library, search, replace)).diagnostics;

    const broken = await edit(...breakBody);
    assert.equal(broken.status, 'final', JSON.stringify(broken));
    assert.deepEqual(placesOf(broken.introduced), [`${library}:${brokenLine}`]);
    assert.equal(broken.checked[0].by, server);

    const moved = await edit(project.firstLine, `\n\n${project.firstLine}`);
    assert.deepEqual([moved.status, moved.introduced, moved.resolved], ['final', [], 0]);

    const mended = await edit(...[...breakBody].reverse());
    assert.deepEqual([mended.status, mended.introduced], ['final', []]);
    assert.equal(mended.resolved, broken.introduced.length);

    const widened = await edit(...addParameter);
    assert.deepEqual(placesOf(widened.introduced), [`${caller}:${callLine}`]);
    const undone = (await agent.data('undo')).diagnostics;
    assert.deepEqual([undone.introduced, undone.resolved], [[], widened.introduced.length]);

    await agent.data('undo');
    await agent.data('undo');
    await agent.data('undo');
    assert.equal(ws.git('status', '--porcelain', '--ignored'), '');
  });

  test(`${title}: it sees outside writes and unsaved text at once`, async (t) => {
    const { ws, agent } = await start(t);
    const errors = async () => {
      const { diagnostics, checked } = await agent.data('diagnostics', { path: caller, ...WAIT });
      assert.deepEqual(checked, [{ file: caller, status: 'final', by: server }]);
      return placesOf(diagnostics);
    };
    const widened = files[library].replace(...addParameter);
    for (let round = 0; round < 3; round += 1) {
      assert.deepEqual(await errors(), []);
      ws.write({ [library]: widened });
      assert.deepEqual(await errors(), [`${caller}:${callLine}`]);
      ws.write({ [library]: files[library] });
    }

    const editor = await ws.editor({ initializationOptions: { companion: true } });
    await editor.type(library, files[library], widened);
    assert.deepEqual(await errors(), [`${caller}:${callLine}`]);
    await editor.close(library);
    assert.deepEqual(await errors(), []);

    fs.rmSync(ws.path(library));
    if (!project.ignoresDeletion) assert.notDeepEqual(await errors(), []);
    ws.write({ [library]: files[library] });
    assert.deepEqual(await errors(), []);
  });

  test(`${title}: hover, definitions and references come from it`, async (t) => {
    const { agent } = await start(t);
    await agent.data('diagnostics', { path: caller, ...WAIT });
    const target = { symbol: 'area', path: caller, line: callLine };
    // An answer that is late is replaced by ours, so a slow machine has to ask again.
    const served = (tool, args, has) =>
      until(`${tool} from the server`, async () => {
        const data = await agent.data(tool, args);
        return has(data) && data;
      });

    const hover = await served('hover', target, ({ definitions }) => definitions);
    assert.equal(hover.source, 'server');
    assert.match(hover.contents, /width/);
    assert.equal(hover.definitions[0].file, library);

    const byServer = ({ matches }) => matches.some(({ source }) => source === 'server');
    const definition = await served('symbols', { ...target, kind: 'definition' }, byServer);
    assert.equal(definition.matches[0].file, library);
    const { matches } = await served('symbols', { symbol: 'area', kind: 'reference' }, byServer);
    const call = matches.find(({ file, line }) => file === caller && line === callLine);
    assert.deepEqual([call.source, call.confidence], ['server', 'high']);
    assert.ok(call.enclosing);
  });
}
