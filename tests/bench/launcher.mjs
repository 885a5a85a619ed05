// What the launcher adds to the start of a stand-in client whose bundle is of a real one's size.
import { spawnSync } from 'node:child_process';

import { tandem } from '../support/home.mjs';
import { BUNDLE, installStandIn } from '../support/stand_in.mjs';
import { duration, median, timed } from './measure.mjs';

const ROUNDS = 100;

export async function measureLauncher(home, report) {
  report.section('The launcher');
  const { client } = installStandIn(home, 'if(a===0)return b;'.repeat(300_000) + BUNDLE);
  const commands = [
    [client, '-p'],
    [tandem, 'launch', client, '-p'],
    [process.execPath, '-e', '0'],
  ];
  const times = commands.map(() => []);
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const [i, [program, ...args]] of commands.entries()) {
      times[i].push((await timed(() => spawnSync(program, args, { env: home.env }))).seconds);
    }
  }
  const [bare, launched, node] = times.map(median);
  const added = launched - bare;
  report.figure(
    'it adds',
    `${duration(added)}, ${(added / node).toFixed(2)} times node -e 0 (${duration(node)})`,
  );
  report.figure('the one that patches', `${duration(times[1][0])}, on a bundle of 5.4 MB`);
  report.target('less than a third of node -e 0', added < node / 3);
}
