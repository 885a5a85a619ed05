// What agents do in shells. Each step returns false if it is not possible just now.
import assert from 'node:assert/strict';

import { newFunction, textOf } from './source.mjs';

async function run(agent, command) {
  const { status, exitCode, output } = await agent.data('shell', { command, timeoutMs: 55_000 });
  assert.deepEqual([status, exitCode], ['exited', 0], output);
  return output;
}

export const SHELL_STEPS = {
  'shell that writes'(agent) {
    const { project, model, dice } = agent;
    const file = project.pickModule(dice);
    if (!model.isFree(file)) return false;
    return model.claim(file, () => {
      const values = [...file.slots.slice(0, -1).map(({ disk }) => disk), newFunction(dice)];
      const command = `cat > '${file.path}' <<'END'\n${textOf(values)}END`;
      return model.overwrite(new Map([[file, values]]), () => run(agent, command));
    });
  },

  'shell that reads'(agent) {
    const { project, model, dice, tally } = agent;
    const file = project.pickModule(dice);
    if (!model.isFree(file)) return false;
    return model.claim(file, async () => {
      assert.equal((await run(agent, `cat '${file.path}'`)).trim(), file.diskText.trim());
      tally.checked(1);
    });
  },

  async 'shell that is closed'(agent) {
    const { shellId } = await agent.data('shell', { command: 'sleep 600', background: true });
    assert.ok((await agent.data('shell_close', { shellId })).closed);
  },
};
