// An editor's open texts, over a real LSP connection. Like VS Code, it applies an edit only to the
// version that it was made for.

function offsetOf(text, { line, character }) {
  let start = 0;
  for (let i = 0; i < line; ++i) start = text.indexOf('\n', start) + 1;
  return start + character;
}

function positionOf(text, offset) {
  const lines = text.slice(0, offset).split('\n');
  return { line: lines.length - 1, character: lines.at(-1).length };
}

export const CAPABILITIES = {
  workspace: { applyEdit: true, workspaceEdit: { documentChanges: true } },
  textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } },
};

export class Buffers {
  /** `{text, version}`, by path, and `diagnostics` once they are published for that version. */
  open = new Map();

  constructor(client) {
    this.client = client;
    // After the client's own listener, which fills the inbox.
    client.child.stdout.on('data', () => this.#serve());
  }

  /** Each of these returns when the daemon has taken it in. */
  load(path, text) {
    return this.#note(path, text, this.client.open(path, text));
  }

  /** Replaces the first `search` by a change of just that range. */
  replace(path, search, replacement) {
    const { text } = this.open.get(path);
    const start = text.indexOf(search);
    if (start < 0) throw new Error(`the buffer of ${path} has lost\n${search}\nIt holds\n${text}`);
    const range = { start: positionOf(text, start), end: positionOf(text, start + search.length) };
    return this.#change(path, [{ range, text: replacement }]);
  }

  close(path) {
    this.open.delete(path);
    return this.client.close(path);
  }

  #note(path, text, sent) {
    this.open.set(path, { text, version: this.client.version });
    return sent;
  }

  #change(path, changes) {
    const apply = (old, { range, text }) =>
      old.slice(0, offsetOf(old, range.start)) + text + old.slice(offsetOf(old, range.end));
    const text = changes.reduce(apply, this.open.get(path).text);
    return this.#note(path, text, this.client.change(path, ...changes));
  }

  #serve() {
    const { client } = this;
    const incoming = client.inbox.filter(({ method }) => method);
    client.inbox = client.inbox.filter(({ method }) => !method);
    for (const { id, method, params } of incoming) {
      if (method === 'textDocument/publishDiagnostics') this.#takeDiagnostics(params);
      if (id === undefined) continue;
      const result = method === 'workspace/applyEdit' ? this.#applyEdit(params.edit) : null;
      client.send({ jsonrpc: '2.0', id, result });
    }
  }

  /** Nothing unless it is open, and at that version. */
  #pathOf({ uri, version }) {
    return [...this.open.keys()].find(
      (path) => this.client.uri(path) === uri && this.open.get(path).version === version,
    );
  }

  #takeDiagnostics(params) {
    const buffer = this.open.get(this.#pathOf(params));
    if (buffer) buffer.diagnostics = params.diagnostics;
  }

  #applyEdit({ documentChanges }) {
    const paths = documentChanges.map(({ textDocument }) => this.#pathOf(textDocument));
    if (paths.includes(undefined)) return { applied: false, failureReason: 'it has changed' };
    documentChanges.forEach(({ edits }, i) => {
      const changes = edits.map(({ range, newText }) => ({ range, text: newText })).reverse();
      // Nobody waits for this one, and the editor may be killed first.
      this.#change(paths[i], changes).catch(() => {});
    });
    return { applied: true };
  }
}
