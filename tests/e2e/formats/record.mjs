// `node record.mjs N` has the built program store one of everything, and keeps that in the folder N.
// Run it when a stored format changes. A folder that has been released is never written again.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

import { faultsOf } from '../../support/faults.mjs';
import { machine } from '../../support/setup.mjs';
import { ORIGINALS, PATCHES, placesOf } from './scene.mjs';

const folder = fileURLToPath(new URL(process.argv[2], import.meta.url));
fs.mkdirSync(folder);
const cleanUps = [];
const {
  project: ws,
  program,
  setup,
} = machine({ after: (task) => cleanUps.push(task) }, { files: ORIGINALS });
try {
  const faults = faultsOf(ws);
  const places = placesOf(ws);
  ws.configure(PATCHES);
  const agent = await ws.agent({ name: 'Ann' });
  const edit = (description, ...diffs) => agent.call('apply_diff', { description, diffs });
  await edit('Change', { filePath: 'a.txt', search: 'one', replace: 'première' });
  await edit(
    'Move, add and delete',
    { filePath: 'b.txt', moveTo: 'moved/b.txt' },
    { filePath: 'new.txt', search: '', replace: 'new\n' },
    { filePath: 'c.txt', delete: true },
  );
  await edit('Regret', { filePath: 'a.txt', search: 'two', replace: 'regretted' });
  await agent.data('undo');
  ws.json(['trust', '--yes']);
  ws.json(['patch', 'apply']);
  setup('claude');
  await faults.during('fatal', ws.path('e.txt'), () =>
    edit(
      'Crash',
      ...['d.txt', 'e.txt'].map((filePath) => ({ filePath, search: 'whole', replace: 'half' })),
    ),
  );

  const texts = {};
  for (const [name, place] of Object.entries(places)) {
    for (const file of fs.readdirSync(place, { recursive: true }).sort()) {
      const [from, to] = [path.join(place, file), `${name}/${file}`];
      if (/^\.git\/|lock|\.bak-/.test(file) || !fs.statSync(from).isFile()) continue;
      const bytes = fs.readFileSync(from);
      if (file.endsWith('data.mdb')) {
        fs.writeFileSync(path.join(folder, `${name}.mdb.gz`), gzipSync(bytes, { level: 9 }));
        texts[to] = { gzip: `${name}.mdb.gz` };
      } else {
        texts[to] = bytes
          .toString()
          .replaceAll(ws.home.base, '$BASE')
          .replaceAll(program, '/usr/bin/tandem');
      }
    }
  }
  fs.writeFileSync(path.join(folder, 'files.json'), `${JSON.stringify(texts, null, 2)}\n`);
} finally {
  for (const task of cleanUps) await task();
}
