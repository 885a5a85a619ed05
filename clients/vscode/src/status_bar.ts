// The status-bar item, and the menu of switches that it opens. No agent's text goes into either.
import * as vscode from 'vscode';

import type { Connection } from './connection';
import { isOn } from './settings';

function describe({ state, failure, indexes }: Connection): [text: string, tooltip: string] {
  if (state === 'off') return ['$(circle-slash) tandem: off', 'Agents do not see this window.'];
  if (state === 'failed') return ['$(error) tandem: failed', failure];
  if (indexes.size === 0) return ['$(sync~spin) tandem: starting', 'Waiting for the daemon.'];
  const building = [...indexes.values()].filter((index) => index.state === 'building');
  if (building.length === 0) return ['$(check) tandem: ready', 'The index is complete.'];
  const percent = Math.min(...building.map((index) => index.percent));
  return [`$(sync~spin) tandem: indexing ${percent}%`, 'The index is being built.'];
}

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    'state',
    vscode.StatusBarAlignment.Left,
  );
  private readonly waiting = vscode.window.createStatusBarItem(
    'waiting',
    vscode.StatusBarAlignment.Left,
  );

  constructor() {
    this.item.name = 'tandem';
    this.item.command = 'tandem.showMenu';
    this.waiting.name = 'tandem reviews';
    this.waiting.command = 'tandem.review';
    this.waiting.backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');
  }

  update(connection: Connection, pending: number): void {
    const [text, tooltip] = describe(connection);
    const automatic = (['edits', 'commands'] as const).filter((what) =>
      isOn(`autoApprove.${what}`),
    );
    const warns = connection.state === 'running' && automatic.length > 0;
    this.item.text = warns ? `${text} (auto-approves ${automatic.join(' and ')})` : text;
    this.item.tooltip = tooltip;
    this.item.show();
    this.waiting.text = `$(diff) ${pending} to review`;
    if (pending > 0) this.waiting.show();
    else this.waiting.hide();
  }

  dispose(): void {
    this.item.dispose();
    this.waiting.dispose();
  }
}

export async function showMenu({ state }: Connection): Promise<void> {
  const switchFor = (what: 'edits' | 'commands', command: string) => ({
    label: `Auto-approve ${what}`,
    description: isOn(`autoApprove.${what}`) ? 'on' : 'off',
    command,
  });
  const chosen = await vscode.window.showQuickPick(
    [
      { label: state === 'off' ? 'Turn on' : 'Turn off', command: 'tandem.toggle' },
      ...(state === 'off' ? [] : [{ label: 'Reconnect', command: 'tandem.reconnect' }]),
      switchFor('edits', 'tandem.toggleEdits'),
      switchFor('commands', 'tandem.toggleCommands'),
      { label: 'Show history and shells', command: 'workbench.view.extension.tandem' },
      { label: 'Show log', command: 'tandem.showLog' },
    ],
    { title: 'tandem' },
  );
  if (chosen) await vscode.commands.executeCommand(chosen.command);
}
