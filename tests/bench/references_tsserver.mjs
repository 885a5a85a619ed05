// tsserver as an oracle, in its own protocol, with the same methods as the LSP servers have.
import { createRequire } from 'node:module';
import path from 'node:path';

import { LspClient } from '../support/lsp_client.mjs';
import { sourceFiles } from './references_corpora.mjs';
import { SERVER_TIMEOUT_MS, installedFromNpm } from './install.mjs';

const TYPESCRIPT = '6.0.3';

const KINDS = {
  module: 'namespace',
  class: 'type',
  interface: 'type',
  type: 'type',
  enum: 'type',
  function: 'function',
  method: 'method',
  getter: 'field',
  setter: 'field',
  property: 'field',
  'enum member': 'variable',
  const: 'variable',
  let: 'variable',
  var: 'variable',
};

export const loadTypeScript = () =>
  createRequire(import.meta.url)(installedFromNpm('typescript', TYPESCRIPT));

/** It reads a message a line, and frames its own as LSP does. */
class Tsserver extends LspClient {
  timeoutMs = SERVER_TIMEOUT_MS;
  #seq = 0;

  constructor(root, env) {
    const program = path.join(installedFromNpm('typescript', TYPESCRIPT), 'lib/tsserver.js');
    const flags = ['--disableAutomaticTypingAcquisition', '--suppressDiagnosticEvents'];
    super(process.execPath, ['--max-old-space-size=4096', program, ...flags], { cwd: root, env });
    this.root = root;
  }

  async command(command, args) {
    const seq = ++this.#seq;
    this.write(`${JSON.stringify({ seq, type: 'request', command, arguments: args })}\n`);
    const { success, message, body } = await this.next((reply) => reply.request_seq === seq);
    if (!success) throw new Error(`${command} failed: ${message}`);
    return body;
  }

  #at({ file, line, column }) {
    return { file: path.join(this.root, file), line, offset: column + 1 };
  }

  #place = ({ file, start }) => ({
    file: path.relative(this.root, file),
    line: start.line,
    column: start.offset - 1,
  });

  async symbols(relative) {
    const file = path.join(this.root, relative);
    const flatten = (items = []) =>
      items.flatMap(({ text: name, kind: word, nameSpan, childItems }) => {
        const kind = KINDS[word];
        if (!kind || !nameSpan) return [];
        const members = kind === 'type' || kind === 'namespace' ? flatten(childItems) : [];
        return [{ name, kind, ...this.#place({ file, ...nameSpan }) }, ...members];
      });
    return flatten((await this.command('navtree', { file })).childItems);
  }

  // Its isDefinition is not used: it is also set on uses, such as the keys of object literals.
  async references(place) {
    return (await this.command('references', this.#at(place))).refs.map(this.#place);
  }

  async definitions(place) {
    return (await this.command('definition', this.#at(place))).map(this.#place);
  }
}

export const tsserver = {
  version: () => `tsserver ${TYPESCRIPT}`,
  async start({ root }, home) {
    const server = new Tsserver(root, home.env);
    const projectFileName = path.join(root, 'tsconfig.json');
    // This opens the tsconfig.json as a project, and so no file need be open.
    await server.command('openExternalProject', {
      projectFileName: 'code',
      rootFiles: [{ fileName: projectFileName }],
      options: {},
    });
    const { fileNames } = await server.command('projectInfo', {
      file: projectFileName,
      projectFileName,
      needFileNameList: true,
    });
    const loaded = new Set(fileNames);
    server.files = sourceFiles(root, 'typescript').filter((file) => loaded.has(`${root}/${file}`));
    return server;
  },
};
