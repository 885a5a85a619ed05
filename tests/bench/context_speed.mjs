// How long `context` takes on Linux, beside one search by ripgrep.
import { Agent } from '../support/agent.mjs';
import { duration, median, timeProgram, timed } from './measure.mjs';

// From rare names to words that most files hold. ripgrep searches for the last word of each.
const GOALS = [
  'ext4: fix a race between truncate and writeback',
  'how does the scheduler pick the next task',
  'tcp: shrink the congestion window after a retransmit',
  'who frees the pages in kmem_cache_destroy',
  'usb: resume the hub before a port is reset',
  'return an error if the device is not ready',
  'bpf verifier: track the bounds of a spilled register',
  'drm/amdgpu: release the firmware when probing fails',
  'nvme: retry a command that timed out while the controller was resetting, and log its status',
  'io_uring poll cancellation',
  'add a mount option to btrfs for the compression level',
];
const MODES = ['overview', 'edit_prep', 'composition', 'architecture', 'test_impact'];

/** The corpus must be indexed already. */
export async function measureContextSpeed(home, corpus, report) {
  const agent = new Agent(await home.agent(['--root', corpus.root, 'mcp']));
  await agent.data('index');
  const time = async (goal, mode) =>
    (await timed(() => agent.text('context', { goal, mode }))).seconds;
  const options = { cwd: corpus.root, env: home.env };
  const greps = [];
  const ours = [];
  for (const goal of GOALS) {
    const word = goal.split(' ').at(-1);
    greps.push(await timeProgram('rg', ['-nw', '--no-ignore', word, '.'], options));
    ours.push(await time(goal, 'full'));
  }
  const grep = median(greps);
  const describe = (times) =>
    `median ${duration(median(times))}, ${(median(times) / grep).toFixed(2)} times rg; ` +
    `slowest ${(Math.max(...times) / grep).toFixed(2)} times`;
  report.figure('rg -nw, for context', duration(grep));
  report.figure('context', describe(ours));
  for (const mode of MODES) {
    const times = [];
    for (const goal of GOALS.slice(0, 5)) times.push(await time(goal, mode));
    report.figure(`context, ${mode}`, describe(times));
  }
  report.target('context within 3 times rg', median(ours) <= 3 * grep);
}
