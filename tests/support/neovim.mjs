// Headless Neovim, with its own LSP client attached to tandem. The other half is neovim.lua.
import { fileURLToPath } from 'node:url';

import { tandem } from './home.mjs';
import { LineClient } from './line_client.mjs';

export class Neovim extends LineClient {
  constructor(program, options) {
    const script = fileURLToPath(new URL('neovim.lua', import.meta.url));
    super(program, ['--headless', '--clean', '-n', '-i', 'NONE', '-S', script], options);
  }

  attach() {
    return this.ask('attach', { cmd: [tandem, 'lsp', '--stdio'] });
  }

  open(file) {
    return this.ask('open', { file });
  }

  /** Types keys in normal mode, and returns once the daemon has the text. */
  type(keys) {
    return this.ask('type', { keys });
  }

  /** Sends `textDocument/METHOD` for the cursor's position. */
  atCursor(method) {
    return this.ask('at_cursor', { method: `textDocument/${method}` });
  }

  /** Runs a chunk of Lua, and returns what it does. */
  lua(code) {
    return this.ask('lua', { code });
  }

  lines() {
    return this.ask('lines', {});
  }

  /** Those that Neovim shows in the current buffer. */
  diagnostics() {
    return this.ask('diagnostics', {});
  }
}
