// pyright, gopls and clangd as oracles: what they take for definitions and for references.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { LspClient, position } from '../support/lsp_client.mjs';
import { run } from './corpora.mjs';
import { sourceFiles } from './references_corpora.mjs';
import { SERVER_TIMEOUT_MS, installedFromConda, installedFromNpm } from './install.mjs';

// By LSP's SymbolKind. Namespaces are looked into, and are not sampled.
const KINDS = {
  3: 'namespace',
  5: 'type',
  6: 'method',
  7: 'field',
  8: 'field',
  9: 'constructor',
  10: 'type',
  11: 'type',
  12: 'function',
  13: 'variable',
  14: 'variable',
  22: 'variable',
  23: 'type',
};

/** Places are `{file, line, column}` as in tandem: lines from 1, and UTF-16 columns from 0. */
class LspOracle extends LspClient {
  timeoutMs = SERVER_TIMEOUT_MS;

  constructor(command, args, root, env) {
    super(command, args, { cwd: root, env });
    this.root = root;
  }

  /** Like `next`, but grants the server's own requests and drops its other messages. */
  async until(matches) {
    for (;;) {
      const message = await this.next();
      if (message.method && 'id' in message) {
        this.send({ jsonrpc: '2.0', id: message.id, result: null });
      }
      if (matches(message)) return message;
    }
  }

  response(id) {
    return this.until((message) => message.id === id && !message.method);
  }

  begin(initializationOptions) {
    return this.initialize({
      initializationOptions,
      workspaceFolders: [{ uri: this.uri('.'), name: 'code' }],
      capabilities: {
        window: { workDoneProgress: true },
        textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } },
      },
    });
  }

  async symbols(file) {
    const flatten = (symbols, inType) =>
      (symbols ?? []).flatMap(({ name, kind: number, selectionRange: { start }, children }) => {
        const kind =
          inType && number !== 22 && KINDS[number] === 'variable' ? 'field' : KINDS[number];
        // gopls writes (*T).Name, and clangd T::Name.
        const plainName = name.split(/\.|::/).at(-1);
        const symbol = {
          name: plainName,
          kind,
          file,
          line: start.line + 1,
          column: start.character,
        };
        const hasMembers = kind === 'type' || kind === 'namespace';
        return [symbol, ...(hasMembers ? flatten(children, kind === 'type') : [])];
      });
    return flatten(await this.about('documentSymbol', file), false);
  }

  async #places(method, { file, line, column }, params) {
    const found = await this.about(method, file, {
      position: position(line - 1, column),
      ...params,
    });
    return (found ?? []).map(({ uri, range: { start } }) => ({
      file: path.relative(this.root, fileURLToPath(uri)),
      line: start.line + 1,
      column: start.character,
    }));
  }

  references(place) {
    return this.#places('references', place, { context: { includeDeclaration: false } });
  }

  definitions(place) {
    return this.#places('definition', place);
  }
}

const PYRIGHT = '1.1.414';

export const pyright = {
  version: () => `pyright ${PYRIGHT}`,
  async start({ root }, home) {
    const program = path.join(installedFromNpm('pyright', PYRIGHT), 'langserver.index.js');
    const args = ['--max-old-space-size=4096', program, '--stdio'];
    const server = new LspOracle(process.execPath, args, root, home.env);
    await server.begin();
    server.notify('workspace/didChangeConfiguration', { settings: {} });
    // Until it has listed the workspace, it answers from the files that it has come across.
    await server.until(({ params }) => /^(Found \d+|No) source file/.test(params?.message));
    server.files = sourceFiles(root, 'python');
    return server;
  },
};

const GOPLS = '0.20.0';

export const gopls = {
  version: () => `gopls ${GOPLS}`,
  async start({ root }, home) {
    const programs = installedFromConda(`gopls=${GOPLS}`, 'go-nocgo=1.26');
    const env = {
      ...home.env,
      PATH: `${programs}:${home.env.PATH}`,
      CGO_ENABLED: '0',
      GOPROXY: 'off',
      GOTOOLCHAIN: 'local',
    };
    const go = (...args) => execFileSync('go', args, { cwd: root, env, encoding: 'utf8' });
    go('telemetry', 'off');
    const template = ['GoFiles', 'TestGoFiles', 'XTestGoFiles']
      .map((list) => `{{range .${list}}}{{$.Dir}}/{{.}}\n{{end}}`)
      .join('');
    const files = go('list', '-e', '-f', template, './...').split('\n').filter(Boolean);
    const server = new LspOracle('gopls', [], root, env);
    await server.begin();
    server.files = files.map((file) => path.relative(root, file)).sort();
    return server;
  },
};

/** clangd answers only about open files. One is open at a time, to bound its memory. */
class Clangd extends LspOracle {
  #open;

  about(method, file, params) {
    if (file !== this.#open) {
      if (this.#open) {
        this.notify('textDocument/didClose', { textDocument: { uri: this.uri(this.#open) } });
      }
      const text = fs.readFileSync(path.join(this.root, file), 'utf8');
      const textDocument = { uri: this.uri(file), languageId: '', version: 1, text };
      this.notify('textDocument/didOpen', { textDocument });
      this.#open = file;
    }
    return super.about(method, file, params);
  }

  /** The lines that the preprocessor skips, which are all that clangd marks as comments. */
  async inactiveLines(file) {
    const comment = this.capabilities.semanticTokensProvider.legend.tokenTypes.indexOf('comment');
    const { data } = await this.about('semanticTokens/full', file);
    const lines = [];
    for (let at = 0, line = 1; at < data.length; at += 5) {
      line += data[at];
      if (data[at + 3] === comment) lines.push(line);
    }
    return lines;
  }
}

export const clangd = {
  version: () => `clangd ${/version ([\d.]+)/.exec(run('clangd', ['--version']))[1]}`,
  async start({ root, language }, home) {
    // clangd keeps its index beside the compile commands.
    const commands = path.join(home.base, 'compile_commands.json');
    fs.copyFileSync(path.join(root, 'compile_commands.json'), commands);
    const [unit] = JSON.parse(fs.readFileSync(commands, 'utf8'));
    if (!unit) throw new Error(`the compile_commands.json of ${root} is empty`);
    const args = [`--compile-commands-dir=${home.base}`, '--limit-references=0', '--log=error'];
    const server = new Clangd('clangd', [...args, '--clang-tidy=false', '-j=1'], root, home.env);
    await server.begin();
    // Opening a file starts the index.
    const indexed = ({ params }) => params?.value?.kind === 'end';
    const uri = server.uri(path.resolve(unit.directory, unit.file));
    server.notify('textDocument/didOpen', {
      textDocument: { uri, languageId: '', version: 1, text: '' },
    });
    await server.until(indexed);
    server.notify('textDocument/didClose', { textDocument: { uri } });
    server.files = indexedFiles(path.join(home.base, '.cache/clangd/index'), root, language);
    return server;
  },
};

// The index has a shard for each file that it read, named BASENAME.DIGEST.idx.
function indexedFiles(index, root, language) {
  const names = new Set(fs.readdirSync(index).map((shard) => shard.replace(/\.\w+\.idx$/, '')));
  return sourceFiles(root, language).filter((file) => names.has(path.basename(file)));
}
