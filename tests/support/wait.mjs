// Waiting for conditions, with one time-out that only a hang should reach.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';

const TIMEOUT_MS = 60_000;
const POLL_MS = 10;

/** Returns the first truthy value of `probe`. */
export async function until(what, probe) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    const value = await probe();
    if (value) return value;
    assert.ok(Date.now() < deadline, `timed out waiting for ${what}`);
    await pause(POLL_MS);
  }
}

export function inTime(what, promise, timeoutMs = TIMEOUT_MS) {
  let timer;
  const timeout = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`timed out waiting for ${what}`)), timeoutMs);
  });
  return Promise.race([promise, timeout]).finally(() => clearTimeout(timer));
}

/** The letter that `ps` shows. A process that is gone counts as a zombie. */
function stateOf(pid) {
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
    return stat[stat.lastIndexOf(')') + 2];
  } catch {
    return 'Z';
  }
}

export const untilExited = (pid) => until(`process ${pid} to exit`, () => stateOf(pid) === 'Z');

/** Runs `body` while the process stands still. The body may kill it. */
export async function whileFrozen(pid, body) {
  process.kill(pid, 'SIGSTOP');
  try {
    await until(`process ${pid} to stop`, () => stateOf(pid) === 'T');
    return await body();
  } finally {
    if (stateOf(pid) !== 'Z') process.kill(pid, 'SIGCONT');
  }
}
