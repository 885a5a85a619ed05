// An editor that says exactly what a test tells it to.
import path from 'node:path';
import { pathToFileURL } from 'node:url';

import { LineClient } from './line_client.mjs';

export const position = (line, character) => ({ line, character });
export const range = (line, from, to) => ({ start: position(line, from), end: position(line, to) });

/** A `file` is a path from the folder that it was started in, or a URI. */
export class LspClient extends LineClient {
  #folder;
  #version = 0;

  constructor(command, args, options) {
    super(command, args, options);
    this.#folder = options.cwd;
  }

  frame(text) {
    return `Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`;
  }

  locate(bytes) {
    const header = /^Content-Length: (\d+)\r\n\r\n/.exec(bytes.toString('latin1', 0, 64));
    if (!header) return undefined;
    const end = header[0].length + Number(header[1]);
    return end > bytes.length ? undefined : [header[0].length, end];
  }

  uri(file) {
    return /^[a-z]+:/.test(file) ? file : pathToFileURL(path.resolve(this.#folder, file)).href;
  }

  async initialize({ name = 'editor', ...params } = {}) {
    const { capabilities } = await this.ask('initialize', {
      clientInfo: { name },
      rootUri: this.uri('.'),
      capabilities: {},
      ...params,
    });
    this.capabilities = capabilities;
    this.notify('initialized', {});
  }

  /** Returns once the daemon has taken in `file`'s notifications and compared it with the disk. */
  async #tell(method, file, document, params) {
    const textDocument = { uri: this.uri(file), ...document };
    this.notify(`textDocument/${method}`, { textDocument, ...params });
    await this.request('textDocument/documentSymbol', { textDocument });
  }

  open(file, text) {
    return this.#tell('didOpen', file, { languageId: '', version: ++this.#version, text });
  }

  change(file, ...contentChanges) {
    return this.#tell('didChange', file, { version: ++this.#version }, { contentChanges });
  }

  /** Opens a file that holds `saved`, and replaces its text without saving. */
  async type(file, saved, text) {
    await this.open(file, saved);
    await this.change(file, { text });
  }

  saved(file) {
    return this.#tell('didSave', file);
  }

  close(file) {
    return this.#tell('didClose', file);
  }

  about(method, file, params) {
    return this.ask(`textDocument/${method}`, { textDocument: { uri: this.uri(file) }, ...params });
  }

  /** Asks about the place where `^` stands in `marked`, a piece of the file's `text`. */
  at(method, file, text, marked, params) {
    const start = text.indexOf(marked.replace('^', ''));
    if (start < 0) throw new Error(`${file} does not hold ${marked}`);
    const lines = text.slice(0, start + marked.indexOf('^')).split('\n');
    const cursor = position(lines.length - 1, lines.at(-1).length);
    return this.about(method, file, { position: cursor, ...params });
  }

  command(command, ...args) {
    return this.ask('workspace/executeCommand', { command, arguments: args });
  }

  /** The version of the text that was sent last. */
  get version() {
    return this.#version;
  }

  /** The diagnostics published next for `file`, whatever their version. */
  async published(file) {
    const { params } = await this.next(
      ({ method, params }) =>
        method === 'textDocument/publishDiagnostics' && params.uri === this.uri(file),
    );
    return params.diagnostics;
  }

  /** The diagnostics published for the text that was sent last. */
  async diagnostics(file) {
    const { params } = await this.next(
      ({ method, params }) =>
        method === 'textDocument/publishDiagnostics' &&
        params.uri === this.uri(file) &&
        params.version === this.#version,
    );
    return params.diagnostics;
  }
}
