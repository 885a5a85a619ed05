// A language server that injects faults: it answers a rename with the JSON in its first argument,
// in which ROOT stands for the workspace's URI, or exits if that is null.
let pending = Buffer.alloc(0);
let root;

function send(message) {
  const text = JSON.stringify({ jsonrpc: '2.0', ...message });
  process.stdout.write(`Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
}

function handle({ id, method, params }) {
  if (method === 'initialize') {
    root = params.rootUri;
    const diagnosticProvider = { interFileDependencies: false, workspaceDiagnostics: false };
    const capabilities = { textDocumentSync: 1, renameProvider: true, diagnosticProvider };
    send({ id, result: { capabilities } });
  } else if (method === 'textDocument/rename') {
    send({ id, ...(JSON.parse(process.argv[2].replaceAll('ROOT', root)) ?? process.exit(1)) });
  } else if (method === 'exit') {
    process.exit(0);
  } else if (id !== undefined) {
    send({ id, result: method === 'shutdown' ? null : { kind: 'full', items: [] } });
  }
}

process.stdin.on('data', (chunk) => {
  pending = Buffer.concat([pending, chunk]);
  for (;;) {
    const header = /^Content-Length: (\d+)\r\n\r\n/.exec(pending.toString('latin1', 0, 64));
    const end = header && header[0].length + Number(header[1]);
    if (!header || end > pending.length) return;
    handle(JSON.parse(pending.subarray(header[0].length, end)));
    pending = pending.subarray(end);
  }
});
