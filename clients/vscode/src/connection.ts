// Runs `tandem lsp` while the extension is on. That bridge finds each folder's daemon and outlives it.
import * as vscode from 'vscode';
import {
  ExecuteCommandRequest,
  LanguageClient,
  MessageType,
  RevealOutputChannelOn,
  ShowMessageNotification,
  type ShowMessageParams,
  State,
} from 'vscode-languageclient/node';

import { DiagnosticsFeed, markOwnDiagnostics } from './diagnostics';
import { messageOf, showError, withoutLinks } from './messages';
import { CONFIGURE, type IndexStatus, STATUS } from './protocol';
import { approval, findProgram, isOn } from './settings';

function showMessage({ type, message }: ShowMessageParams): void {
  const text = withoutLinks(message);
  if (type === MessageType.Error) void vscode.window.showErrorMessage(text);
  else if (type === MessageType.Warning) void vscode.window.showWarningMessage(text);
  else void vscode.window.showInformationMessage(text);
}

export class Connection {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  state: 'off' | 'starting' | 'running' | 'failed' = 'off';
  failure = '';
  /** By root. */
  readonly indexes = new Map<string, IndexStatus>();
  private client?: LanguageClient;
  private feed?: DiagnosticsFeed;
  private transition = Promise.resolve();

  /** `listen` adds its handlers to each client before that starts. */
  constructor(
    private readonly log: vscode.LogOutputChannel,
    private readonly listen: (client: LanguageClient) => void,
  ) {}

  /** Stops, and starts afresh if `on`. Calls take turns. */
  reset(on: boolean): Promise<void> {
    this.transition = this.transition.then(async () => {
      await this.stop();
      if (!on) return;
      try {
        await this.start();
      } catch (error) {
        this.failure = messageOf(error);
        this.setState('failed');
        showError(error);
      }
    });
    return this.transition;
  }

  async sendApproval(): Promise<void> {
    if (this.state !== 'running') return;
    await this.client?.sendNotification(CONFIGURE, { approval: approval() });
  }

  async execute<Result>(command: string, argument: object): Promise<Result> {
    if (!this.client || this.state !== 'running') {
      throw new Error('It is not running. Turn it on from the status bar.');
    }
    const params = { command, arguments: [argument] };
    return (await this.client.sendRequest(ExecuteCommandRequest.type, params)) as Result;
  }

  private async start(): Promise<void> {
    const client = new LanguageClient(
      'tandem',
      { command: findProgram(), args: ['lsp'] },
      {
        documentSelector: [{ scheme: 'file' }],
        initializationOptions: () => ({
          companion: !isOn('languageServer'),
          approval: approval(),
          features: { review: true, save: true, events: true },
        }),
        initializationFailedHandler: () => false,
        middleware: markOwnDiagnostics,
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    this.client = client;
    this.addHandlers(client);
    // The client restarts a bridge that dies.
    client.onDidChangeState(({ newState }) => {
      if (client !== this.client) return;
      if (newState === State.Starting) {
        this.setState('starting');
      } else if (newState === State.Running) {
        this.setState('running');
        this.feed = new DiagnosticsFeed(client);
      } else {
        this.failure = '`tandem lsp` has stopped. The log may say why.';
        this.setState('failed');
      }
    });
    await client.start();
    // The settings may have changed since `initialize`.
    await this.sendApproval();
  }

  private addHandlers(client: LanguageClient): void {
    client.onNotification(ShowMessageNotification.type, showMessage);
    client.onNotification(STATUS, (status) => {
      this.indexes.set(status.root, status);
      this.changed.fire();
    });
    this.listen(client);
  }

  private async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    try {
      if (client?.isRunning()) await client.dispose();
    } catch (error) {
      this.log.warn(messageOf(error));
    }
    this.setState('off');
  }

  private setState(state: Connection['state']): void {
    this.state = state;
    this.feed?.dispose();
    this.indexes.clear();
    this.changed.fire();
  }
}
