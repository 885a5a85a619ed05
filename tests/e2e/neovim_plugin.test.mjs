// The plugin in Debian's Neovim.
import { testPlugin } from '../support/neovim_cases.mjs';

testPlugin('nvim');
