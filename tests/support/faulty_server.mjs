// A language server that finds the word "bad", until a file tells it to misbehave.
// Its argument is a file, to which it adds its process id and that of a detached child.
import { spawn } from 'node:child_process';
import fs from 'node:fs';

const stray = spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
fs.appendFileSync(process.argv[2], `${process.pid} ${stray.pid}\n`);
process.on('SIGTERM', () => {});

function send(message) {
  const body = JSON.stringify({ jsonrpc: '2.0', ...message });
  process.stdout.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}

let settings;
let hangs = false;

function check({ uri, version }, text) {
  if (text.includes('crash')) {
    fs.writeSync(2, 'Error: out of luck\n');
    process.exit(3);
  }
  if (text.includes('nonsense')) return process.stdout.write('Content-Length: 3\r\n\r\n{{{');
  if (text.includes('flood')) process.stderr.write('noise\n'.repeat(10_000_000));
  if (text.includes('hang')) hangs = true;
  if (hangs) return undefined;
  const diagnostics = text.split('\n').flatMap((content, line) => {
    const at = { line, character: content.indexOf('bad') };
    const message = `bad ${settings?.word ?? 'word'}${process.env.SUFFIX ?? ''}`;
    return at.character < 0 ? [] : [{ range: { start: at, end: at }, message, code: 7 }];
  });
  const params = { uri, version, diagnostics: [...diagnostics, null, { range: 5 }] };
  return send({ method: 'textDocument/publishDiagnostics', params });
}

function receive({ id, method, params }) {
  if (method === 'initialize') send({ id, result: { capabilities: {} } });
  if (method === 'workspace/didChangeConfiguration') ({ settings } = params);
  if (method === 'textDocument/didOpen') check(params.textDocument, params.textDocument.text);
  if (method === 'textDocument/didChange')
    check(params.textDocument, params.contentChanges[0].text);
}

let unread = Buffer.alloc(0);
process.stdin.on('data', (chunk) => {
  unread = Buffer.concat([unread, chunk]);
  for (;;) {
    const header = /^Content-Length: (\d+)\r\n\r\n/.exec(unread.toString('latin1', 0, 64));
    const end = header && header[0].length + Number(header[1]);
    if (!header || end > unread.length) return;
    receive(JSON.parse(unread.subarray(header[0].length, end)));
    unread = unread.subarray(end);
  }
});
