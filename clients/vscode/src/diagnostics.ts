// Hands what the editor's other checkers find to the daemon, for agents to see.
import * as vscode from 'vscode';
import type { LanguageClient, Middleware } from 'vscode-languageclient/node';

import { PUBLISH_DIAGNOSTICS } from './protocol';

const DELAY_MS = 200;
// The daemon keeps no more of a file.
const MOST = 200;

/** tandem's own diagnostics, which must not come back to it as a second opinion. */
const own = new WeakSet<vscode.Diagnostic>();

export const markOwnDiagnostics: Middleware = {
  handleDiagnostics(uri, diagnostics, next) {
    for (const diagnostic of diagnostics) own.add(diagnostic);
    next(uri, diagnostics);
  },
  async provideDiagnostics(document, previous, token, next) {
    const report = await next(document, previous, token);
    for (const diagnostic of report && 'items' in report ? report.items : []) own.add(diagnostic);
    return report;
  },
};

export class DiagnosticsFeed implements vscode.Disposable {
  /** By URI, the version that the text had when its diagnostics changed. */
  private readonly changed = new Map<string, number | undefined>();
  /** The URIs whose last list was not empty. */
  private readonly handed = new Set<string>();
  private timer?: NodeJS.Timeout;
  private readonly listener = vscode.languages.onDidChangeDiagnostics(({ uris }) =>
    this.note(uris),
  );

  constructor(private readonly client: LanguageClient) {
    this.note(vscode.languages.getDiagnostics().map(([uri]) => uri));
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listener.dispose();
  }

  private note(uris: readonly vscode.Uri[]): void {
    const versions = new Map(
      vscode.workspace.textDocuments.map(({ uri, version }) => [uri.toString(), version]),
    );
    for (const uri of uris) {
      if (uri.scheme === 'file') this.changed.set(uri.toString(), versions.get(uri.toString()));
    }
    // Not restarted by each change, which a busy checker could keep up for ever.
    this.timer ??= setTimeout(() => this.flush(), DELAY_MS);
  }

  private flush(): void {
    this.timer = undefined;
    for (const [uri, version] of this.changed) {
      const diagnostics = vscode.languages
        .getDiagnostics(vscode.Uri.parse(uri))
        .filter((diagnostic) => !own.has(diagnostic))
        .sort((a, b) => a.severity - b.severity)
        .slice(0, MOST)
        .map((diagnostic) => this.client.code2ProtocolConverter.asDiagnostic(diagnostic));
      if (diagnostics.length > 0) this.handed.add(uri);
      else if (!this.handed.delete(uri)) continue;
      this.client
        .sendNotification(PUBLISH_DIAGNOSTICS, { uri, version, diagnostics })
        .catch((error: unknown) => this.client.warn('Diagnostics were not sent.', error, false));
    }
    this.changed.clear();
  }
}
