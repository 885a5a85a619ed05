// The daemon's questions, each shown in one tab with Apply, Reject and Info in its title bar.
// Notifications would not do: they cannot be withdrawn, and they make links of an agent's text.
import { randomUUID } from 'node:crypto';
import path from 'node:path';

import * as vscode from 'vscode';

import { ListView, onClick } from './list_view';
import { oneLine, showError } from './messages';
import type { Question } from './protocol';

const SCHEME = 'tandem-review';

interface Review {
  /** The authority of its documents' URIs. Random, so that a restored tab answers nothing new. */
  id: string;
  /** How its tab's label starts. */
  title: string;
  question: Question;
  /** By the query of the document's URI. */
  texts: Map<string, string>;
  settle: (approved: boolean) => void;
}

const allTabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs);

function isTabOf(review: Review, { input, label }: vscode.Tab): boolean {
  if (input instanceof vscode.TabInputText) return input.uri.authority === review.id;
  if (input instanceof vscode.TabInputTextDiff) return input.modified.authority === review.id;
  // The stable API does not tell what a diff of several files holds.
  return label === review.title || label.startsWith(`${review.title} (`);
}

function documentOf(review: Review, name: string, key: string, text: string): vscode.Uri {
  review.texts.set(key, text);
  return vscode.Uri.from({ scheme: SCHEME, authority: review.id, path: `/${name}`, query: key });
}

async function open(review: Review): Promise<void> {
  const { kind, files, detail } = review.question;
  const options = { preview: false };
  // Two sides cannot show a binary file or a change of mode, but the daemon's own diff does.
  if (files.length === 0 || files.some(({ before, after }) => (before ?? '') === (after ?? ''))) {
    const name = kind === 'command' ? `${review.title}: command` : `${review.title}.diff`;
    const text = await vscode.workspace.openTextDocument(
      documentOf(review, name, 'detail', detail),
    );
    // That language wraps lines, so that the end of a long command is not out of sight.
    if (kind === 'command') await vscode.languages.setTextDocumentLanguage(text, 'tandem-command');
    await vscode.window.showTextDocument(text.uri, options);
    return;
  }
  const [only] = files;
  if (only && files.length === 1) {
    const how = only.before === null ? ' (new)' : only.after === null ? ' (deleted)' : '';
    await vscode.commands.executeCommand(
      'vscode.diff',
      documentOf(review, only.path, 'before', only.before ?? ''),
      documentOf(review, only.path, 'after', only.after ?? ''),
      `${review.title}: ${path.basename(only.path)}${how}`,
      options,
    );
    return;
  }
  const changes = files.map((file, index) => [
    vscode.Uri.parse(file.uri),
    ...(['before', 'after'] as const).map((side) => {
      const text = file[side];
      return typeof text === 'string'
        ? documentOf(review, file.path, `${side}-${index}`, text)
        : undefined;
    }),
  ]);
  await vscode.commands.executeCommand('vscode.changes', review.title, changes);
}

export class Reviews implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** Oldest first. */
  private readonly pending = new Map<string, Review>();
  private asked = 0;
  /** Tabs open and close one at a time, so that one withdrawn while it opens is still closed. */
  private tabWork = Promise.resolve();
  private readonly view = new ListView('tandem.pending', () => this.items());
  private readonly parts = vscode.Disposable.from(
    this.view,
    this.changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) =>
        this.pending.get(uri.authority)?.texts.get(uri.query) ?? 'This is no longer pending.',
    }),
    vscode.window.tabGroups.onDidChangeTabs(() => this.updateContext()),
    vscode.window.tabGroups.onDidChangeTabGroups(() => this.updateContext()),
  );

  get count(): number {
    return this.pending.size;
  }

  /** Whether the person approves. False if it is withdrawn first. */
  async ask(question: Question, withdrawal: vscode.CancellationToken): Promise<boolean> {
    if (withdrawal.isCancellationRequested) return false;
    const id = randomUUID();
    const title = `Review ${++this.asked}`;
    const answer = new Promise<boolean>((settle) => {
      const review = { id, title, question, texts: new Map<string, string>(), settle };
      this.pending.set(id, review);
      withdrawal.onCancellationRequested(() => this.finish(review, false));
    });
    this.update();
    return answer;
  }

  /** Brings one to the front, by default the oldest. */
  show(id?: string): void {
    this.withTabs(async () => {
      const review = id ? this.pending.get(id) : [...this.pending.values()][0];
      if (review) await open(review);
    });
  }

  answer(approved: boolean, resource?: vscode.Uri): void {
    const review = this.reviewAt(resource);
    if (review) this.finish(review, approved);
  }

  async showInfo(resource?: vscode.Uri): Promise<void> {
    const review = this.reviewAt(resource);
    if (!review) return;
    const { summary, author, description, files } = review.question;
    const lines = [
      `Agent: ${author}`,
      `Reason: ${description || 'none given'}`,
      ...files.map((file) => `File: ${file.path}`),
    ];
    // A dialog, unlike a notification, shows plain text.
    const detail = lines.map(oneLine).join('\n');
    await vscode.window.showInformationMessage(summary, { modal: true, detail });
  }

  /** For when the connection is gone, and with it whoever would hear an answer. */
  withdrawAll(): void {
    for (const review of this.pending.values()) this.finish(review, false);
  }

  dispose(): void {
    this.parts.dispose();
  }

  private reviewAt(resource?: vscode.Uri): Review | undefined {
    if (resource?.scheme === SCHEME) return this.pending.get(resource.authority);
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    return tab && [...this.pending.values()].find((review) => isTabOf(review, tab));
  }

  private finish(review: Review, approved: boolean): void {
    if (!this.pending.delete(review.id)) return;
    review.settle(approved);
    this.withTabs(async () => {
      await vscode.window.tabGroups.close(allTabs().filter((tab) => isTabOf(review, tab)));
    });
    this.update();
  }

  private update(): void {
    this.view.refresh();
    this.view.setBadge(this.count, `${this.count} to review`);
    this.changed.fire();
    // A new question waits its turn, lest it slide under a click that was meant for another.
    this.withTabs(async () => {
      const reviews = [...this.pending.values()];
      const isOpen = (review: Review) => allTabs().some((tab) => isTabOf(review, tab));
      if (reviews[0] && !reviews.some(isOpen)) await open(reviews[0]);
    });
  }

  private withTabs(work: () => Promise<void>): void {
    this.tabWork = this.tabWork.then(work).catch(showError);
  }

  private updateContext(): void {
    void vscode.commands.executeCommand('setContext', 'tandem.reviewing', !!this.reviewAt());
  }

  private items(): vscode.TreeItem[] {
    return [...this.pending.values()].map(({ id, question }) => ({
      id,
      label: question.description || question.summary,
      description: question.author,
      tooltip: question.summary,
      iconPath: new vscode.ThemeIcon(question.kind === 'edit' ? 'diff' : 'terminal'),
      command: onClick('tandem.review', id),
    }));
  }
}
