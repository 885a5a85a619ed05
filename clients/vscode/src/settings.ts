// The extension's settings. Those that grant anything have machine scope in package.json, so VS Code
// ignores a workspace's values for them.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

import * as vscode from 'vscode';

import type { Approval } from './protocol';

type Switch = 'autoApprove.edits' | 'autoApprove.commands' | 'openShells' | 'languageServer';

const settings = () => vscode.workspace.getConfiguration('tandem');

export const isOn = (name: Switch): boolean => settings().get(name) === true;

export const approval = (): Approval => ({
  edits: isOn('autoApprove.edits') ? 'auto' : 'ask',
  shell: isOn('autoApprove.commands') ? 'auto' : 'ask',
});

const CONSEQUENCES = {
  edits:
    'Agents will change files without asking you, in every workspace. The history can undo that.',
  commands:
    'Agents will run commands with all your rights without asking you, in every workspace. ' +
    'Nothing can undo a command.',
};

export async function toggleAutoApprove(what: keyof typeof CONSEQUENCES): Promise<void> {
  const name = `autoApprove.${what}` as const;
  const turnsOn = !isOn(name);
  if (turnsOn) {
    const options = { modal: true, detail: CONSEQUENCES[what] };
    const yes = await vscode.window.showWarningMessage(`Auto-approve ${what}?`, options, 'Turn On');
    if (!yes) return;
  }
  await settings().update(name, turnsOn, vscode.ConfigurationTarget.Global);
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The program's absolute path. A relative one would be the workspace's to supply, so none is tried. */
export function findProgram(): string {
  const written = settings().get('path');
  const name = typeof written === 'string' && written !== '' ? written : 'tandem';
  if (name.includes('/')) {
    const file = name.startsWith('~/') ? path.join(os.homedir(), name.slice(2)) : name;
    if (path.isAbsolute(file) && isProgram(file)) return file;
    throw new Error(`The setting tandem.path, "${name}", is not the absolute path of a program.`);
  }
  // A desktop session's PATH often lacks the folder that tandem installs to.
  const folders = [...(process.env.PATH ?? '').split(':'), path.join(os.homedir(), '.local/bin')];
  const found = folders
    .map((folder) => path.join(folder, name))
    .find((file) => path.isAbsolute(file) && isProgram(file));
  if (found) return found;
  throw new Error(
    `The program "${name}" was not found on the PATH or in ~/.local/bin. ` +
      'Install it, or name it in the setting tandem.path.',
  );
}
