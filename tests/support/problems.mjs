import assert from 'node:assert/strict';

// Go first builds its standard library, which can take longer than the SDK waits by default.
const timeout = 300_000;

/** Runs a command in a shell, and returns its problems with the place of each as one string. */
export async function problemsOf(agent, command, args = {}) {
  const { isError, content } = await agent.client.callTool(
    { name: 'shell', arguments: { command, timeoutMs: timeout, format: 'json', ...args } },
    undefined,
    { timeout },
  );
  assert.ok(!isError, content[0].text);
  const { status, problems = [] } = JSON.parse(content[0].text).data;
  assert.equal(status, 'exited', content[0].text);
  return problems.map((problem) => ({
    ...problem,
    at: `${problem.file}:${problem.line} ${problem.enclosing ?? ''}`.trim(),
  }));
}

export const places = (problems) => problems.map(({ at }) => at);
