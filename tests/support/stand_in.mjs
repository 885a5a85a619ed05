// A made-up client, with a made-up extension, for the launcher to work on.
import fs from 'node:fs';
import path from 'node:path';

export const BUNDLE =
  'function F({contextWindow:Z}){if(b){if(Z===0)return null;if(U>=50)return null}}';
export const HOST = 'if(l.type!=="disabled"&&l.display)q.push("--thinking-display",l.display);';

/** Installs them in `home`. The client prints its arguments, one a line, and exits with 7. */
export function installStandIn(home, bundle = BUNDLE) {
  const folder = path.join(home.path, '.vscode/extensions/anthropic.claude-code-0.0.1');
  const files = {
    'webview/index.js': bundle,
    'webview/index.css': 'a{}',
    'extension.js': HOST,
    'resources/claude': '#!/bin/sh\nfor word; do printf "%s\\n" "$word"; done\nexit 7\n',
  };
  const at = (name) => path.join(folder, name);
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), text, { mode: name.endsWith('claude') ? 0o755 : 0o640 });
  }
  // The first place where the launcher looks, so that it can never come to a real one.
  fs.mkdirSync(path.join(home.path, '.local/bin'), { recursive: true });
  fs.copyFileSync(at('resources/claude'), path.join(home.path, '.local/bin/claude'));
  return { client: at('resources/claude'), at, read: (name) => fs.readFileSync(at(name), 'utf8') };
}
