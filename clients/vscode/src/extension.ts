// The entry point: joins the parts to the daemon's messages and to the editor's commands.
import * as vscode from 'vscode';

import { Connection } from './connection';
import { History, type Target, type TransactionItem } from './history';
import { showError } from './messages';
import { EDITED, REVIEW, SAVE, SHELLS } from './protocol';
import { Reviews } from './reviews';
import { toggleAutoApprove } from './settings';
import { type ShellAddress, Shells } from './shells';
import { StatusBar, showMenu } from './status_bar';

let active: Connection | undefined;

async function save(uris: string[]): Promise<null> {
  const wanted = new Set(uris.map((uri) => vscode.Uri.parse(uri).toString()));
  const unsaved: string[] = [];
  for (const document of vscode.workspace.textDocuments) {
    if (!wanted.has(document.uri.toString()) || !document.isDirty) continue;
    if (!(await document.save())) unsaved.push(vscode.workspace.asRelativePath(document.uri));
  }
  if (unsaved.length > 0) throw new Error(`could not save ${unsaved.join(', ')}`);
  return null;
}

// VS Code's own report of a failed command would make links of the message.
function register(id: string, run: (argument: never) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`tandem.${id}`, async (argument: unknown) => {
    try {
      await run(argument as never);
    } catch (error) {
      showError(error);
    }
  });
}

export function activate({ subscriptions, workspaceState }: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('tandem', { log: true });
  const statusBar = new StatusBar();
  const reviews = new Reviews();
  const shells = new Shells();
  const connection = new Connection(log, (client) => {
    client.onRequest(REVIEW, async (question, withdrawal) => ({
      approved: await reviews.ask(question, withdrawal),
    }));
    client.onRequest(SAVE, ({ uris }) => save(uris));
    client.onNotification(EDITED, () => history.refresh());
    client.onNotification(SHELLS, (news) => shells.update(news.root, news.shells));
  });
  const history: History = new History(connection);
  active = connection;

  // Not a setting, by which a repository could turn review off.
  const isEnabled = () => workspaceState.get('enabled', true);
  const hasFolder = () =>
    vscode.workspace.workspaceFolders?.some(({ uri }) => uri.scheme === 'file') ?? false;
  const reconnect = () => connection.reset(isEnabled() && hasFolder());
  const showStatus = () => statusBar.update(connection, reviews.count);

  // vscode-languageclient registers tandem.history, tandem.undo and tandem.redo itself.
  const commands = {
    showMenu: () => showMenu(connection),
    showLog: () => log.show(),
    reconnect,
    toggle: async () => {
      if (!hasFolder()) throw new Error('Open a folder first.');
      await workspaceState.update('enabled', !isEnabled());
      await reconnect();
    },
    toggleEdits: () => toggleAutoApprove('edits'),
    toggleCommands: () => toggleAutoApprove('commands'),
    review: (id?: string) => reviews.show(id),
    apply: (resource?: vscode.Uri) => reviews.answer(true, resource),
    reject: (resource?: vscode.Uri) => reviews.answer(false, resource),
    info: (resource?: vscode.Uri) => reviews.showInfo(resource),
    showTransaction: (target: Target) => history.showDiff(target),
    showOlder: () => history.showOlder(),
    undoTransaction: (item?: TransactionItem) => history.step('undo', item),
    redoTransaction: (item?: TransactionItem) => history.step('redo', item),
    openShell: (address: ShellAddress) => shells.open(address),
  };

  let roots = 0;
  subscriptions.push(
    log,
    statusBar,
    reviews,
    shells,
    history,
    ...Object.entries(commands).map(([id, run]) => register(id, run)),
    reviews.onDidChange(showStatus),
    connection.onDidChange(() => {
      if (connection.state !== 'running') {
        reviews.withdrawAll();
        shells.clear();
      }
      if (roots !== connection.indexes.size) history.refresh();
      roots = connection.indexes.size;
      showStatus();
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(({ removed }) => {
      // The bridge takes up an added folder by itself, but keeps a removed one's daemon.
      if (removed.length > 0 || connection.state !== 'running') void reconnect();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      const affects = (name: string) => change.affectsConfiguration(`tandem.${name}`);
      if (affects('path') || affects('languageServer')) void reconnect();
      else if (affects('autoApprove')) connection.sendApproval().then(showStatus, showError);
    }),
  );
  void reconnect();
}

export function deactivate(): Promise<void> | undefined {
  return active?.reset(false);
}
