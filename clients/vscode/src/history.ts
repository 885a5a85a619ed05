// The journal's transactions in a view, with their diffs, undo and redo.
import path from 'node:path';

import * as vscode from 'vscode';

import type { Connection } from './connection';
import { ListView, onClick } from './list_view';
import { oneLine } from './messages';
import type { HistoryPage, Transaction } from './protocol';

const SCHEME = 'tandem-history';
const PAGE = 50;

/** A transaction, as the daemon's commands take it: the path chooses the workspace. */
export interface Target {
  path: string;
  transaction: number;
}

export interface TransactionItem extends vscode.TreeItem {
  target: Target;
}

const ICONS = { edit: 'edit', undo: 'discard', redo: 'redo' };

function itemOf(root: string, entry: Transaction, namesRoot: boolean): TransactionItem {
  const { transaction, time, author, description, kind, state, files } = entry;
  const target = { path: root, transaction };
  const remarks = [
    state === 'committed' ? '' : state,
    author,
    namesRoot ? path.basename(root) : '',
  ];
  const counts = files.map(({ file, added, removed }) => `${file} +${added} -${removed}`);
  return {
    target,
    id: `${transaction} ${root}`,
    label: `#${transaction} ${description || files.map(({ file }) => file).join(', ')}`,
    description: remarks.filter(Boolean).join(', '),
    tooltip: [description, `${author}, ${time}`, ...counts].filter(Boolean).map(oneLine).join('\n'),
    iconPath: new vscode.ThemeIcon(ICONS[kind]),
    contextValue: kind === 'edit' ? state : kind,
    command: onClick('tandem.showTransaction', target),
  };
}

export class History implements vscode.Disposable {
  private limit = PAGE;
  private readonly view = new ListView('tandem.transactions', () => this.items());
  private readonly diffs = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: async (uri) =>
      (await this.ask(JSON.parse(uri.query) as Target)).diff ?? '',
  });

  constructor(private readonly connection: Connection) {}

  refresh(): void {
    this.view.refresh();
  }

  showOlder(): void {
    this.limit += PAGE;
    this.refresh();
  }

  async showDiff(target: Target): Promise<void> {
    const name = `/Transaction ${target.transaction}.diff`;
    const uri = vscode.Uri.from({ scheme: SCHEME, path: name, query: JSON.stringify(target) });
    await vscode.window.showTextDocument(uri);
  }

  /** Without an item, the last transaction. */
  async step(direction: 'undo' | 'redo', item?: TransactionItem): Promise<void> {
    await this.connection.execute(`tandem.${direction}`, item?.target ?? {});
  }

  dispose(): void {
    this.view.dispose();
    this.diffs.dispose();
  }

  private ask(argument: Partial<Target> & { limit?: number }): Promise<HistoryPage> {
    return this.connection.execute('tandem.history', argument);
  }

  private async items(): Promise<vscode.TreeItem[]> {
    const roots = [...this.connection.indexes.keys()];
    const items: vscode.TreeItem[] = [];
    for (const root of roots) {
      const { transactions, hasMore } = await this.ask({ path: root, limit: this.limit });
      items.push(...transactions.map((entry) => itemOf(root, entry, roots.length > 1)));
      if (hasMore) items.push({ label: 'Show older edits', command: onClick('tandem.showOlder') });
    }
    return items;
  }
}
