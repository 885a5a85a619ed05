// The agents' shells in a view. A click joins one in the terminal panel.
import path from 'node:path';

import * as vscode from 'vscode';

import { ListView, onClick } from './list_view';
import { showError, withoutIcons } from './messages';
import type { Shell } from './protocol';
import { findProgram, isOn } from './settings';

export interface ShellAddress {
  root: string;
  shellId: string;
}

const keyOf = ({ root, shellId }: ShellAddress) => `${shellId} ${root}`;

export class Shells implements vscode.Disposable {
  private readonly byRoot = new Map<string, Shell[]>();
  private readonly terminals = new Map<string, vscode.Terminal>();
  private readonly view = new ListView('tandem.shells', () => this.items());
  private readonly closing = vscode.window.onDidCloseTerminal((closed) => {
    for (const [key, terminal] of this.terminals) {
      if (terminal === closed) this.terminals.delete(key);
    }
  });

  update(root: string, shells: Shell[]): void {
    const known = new Set(this.byRoot.get(root)?.map(({ shellId }) => shellId));
    this.byRoot.set(root, shells);
    this.view.refresh();
    if (!isOn('openShells')) return;
    for (const { shellId } of shells) {
      if (!known.has(shellId)) this.open({ root, shellId }, { takesFocus: false });
    }
  }

  clear(): void {
    this.byRoot.clear();
    this.view.refresh();
  }

  open(address: ShellAddress, { takesFocus } = { takesFocus: true }): void {
    // VS Code expands variables in a terminal's arguments, and has no way to quote one.
    const name = [address.root, address.shellId].find((text) => text.includes('${'));
    if (name) {
      showError(`VS Code would take the \${ in ${name} for a variable; use tandem attach.`);
      return;
    }
    const terminal =
      this.terminals.get(keyOf(address)) ??
      // tandem is the terminal's own program, so no shell reads the root's name.
      vscode.window.createTerminal({
        name: `tandem ${withoutIcons(address.shellId)}`,
        shellPath: findProgram(),
        shellArgs: ['--root', address.root, 'attach', '--', address.shellId],
        // After a restart the id may be another shell's.
        isTransient: true,
      });
    this.terminals.set(keyOf(address), terminal);
    terminal.show(!takesFocus);
  }

  dispose(): void {
    this.view.dispose();
    this.closing.dispose();
  }

  private items(): vscode.TreeItem[] {
    return [...this.byRoot].flatMap(([root, shells]) =>
      shells.map(({ shellId }) => ({
        id: keyOf({ root, shellId }),
        label: shellId,
        description: path.basename(root),
        iconPath: new vscode.ThemeIcon('terminal'),
        command: onClick('tandem.openShell', { root, shellId }),
      })),
    );
  }
}
