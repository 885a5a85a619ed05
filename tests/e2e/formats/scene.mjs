// What the recorded folders start from, and where their parts belong.
import path from 'node:path';

export const ORIGINALS = {
  '.mcp.json': '{ "other": 1 }\n',
  '.tandem.toml': 'shell.program = "sh"\n',
  'a.txt': 'one\r\ntwo\r\n',
  'b.txt': 'to be moved\n',
  'c.txt': 'to be deleted\n',
  'd.txt': 'whole\n',
  'e.txt': 'whole\n',
  'tool.js': 'a.timeout=5e3;\n',
};

export const PATCHES = String.raw`
history.maxDays = 36500
[[patches]]
name = "in-place"
file = "~/../project/tool.js"
anchor = '5e3'
replace = '6e4'
[[patches]]
name = "block"
file = "~/../project/tool.js"
append = "more();"
`;

export function placesOf(ws) {
  const journal = ws.status().journalPath;
  const states = path.join(journal, '../..');
  // Trust goes by the repository, as a journal does by the root.
  const key = path.basename(
    path.dirname(ws.json(['--root', '.git', 'daemon', 'status']).journalPath),
  );
  return {
    project: ws.root,
    journal,
    trust: path.join(states, 'trust', key),
    user: path.join(states, 'user'),
  };
}
