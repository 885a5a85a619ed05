// The plugin in conda-forge's Neovim, which is far newer than Debian's.
import assert from 'node:assert/strict';
import path from 'node:path';

import { testPlugin } from '../../support/neovim_cases.mjs';

assert.ok(process.env.TANDEM_NVIM_BIN, 'run this with ./dev test --full');
testPlugin(path.join(process.env.TANDEM_NVIM_BIN, 'nvim'));
