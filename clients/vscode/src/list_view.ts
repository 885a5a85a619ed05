import * as vscode from 'vscode';

/** A view in the side bar that shows a flat list. Its labels and string tooltips are plain text. */
export class ListView implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly view: vscode.TreeView<vscode.TreeItem>;

  constructor(id: string, items: () => vscode.ProviderResult<vscode.TreeItem[]>) {
    this.view = vscode.window.createTreeView<vscode.TreeItem>(id, {
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getTreeItem: (item) => item,
        getChildren: (parent) => (parent ? [] : items()),
      },
    });
  }

  refresh(): void {
    this.changed.fire();
  }

  setBadge(value: number, tooltip: string): void {
    this.view.badge = { value, tooltip };
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}

/** What a click on an item runs. */
export const onClick = (command: string, argument?: unknown): vscode.Command => ({
  command,
  title: '',
  arguments: [argument],
});
