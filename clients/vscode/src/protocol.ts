// tandem's additions to LSP, as docs/editors.md describes them.
import { type Diagnostic, NotificationType, RequestType } from 'vscode-languageclient';

export interface Approval {
  edits: 'auto' | 'ask';
  shell: 'auto' | 'ask';
}

export interface Question {
  kind: 'edit' | 'command';
  summary: string;
  author: string;
  description: string;
  /** The unified diff, or the command. */
  detail: string;
  /** A text is null where the file does not exist. A binary or huge file has neither. */
  files: { uri: string; path: string; before?: string | null; after?: string | null }[];
}

export interface IndexStatus {
  root: string;
  state: 'building' | 'ready';
  percent: number;
}

export interface Shell {
  shellId: string;
}

export interface Transaction {
  transaction: number;
  time: string;
  author: string;
  description: string;
  kind: 'edit' | 'undo' | 'redo';
  state: 'committed' | 'undone' | 'rolled-back' | 'prepared';
  files: { file: string; added: number; removed: number }[];
}

export interface HistoryPage {
  hasMore: boolean;
  transactions: Transaction[];
  diff?: string;
}

export const REVIEW = new RequestType<Question, { approved: boolean }, void>('tandem/review');
export const SAVE = new RequestType<{ uris: string[] }, null, void>('tandem/save');
export const STATUS = new NotificationType<IndexStatus>('tandem/status');
export const EDITED = new NotificationType<{ root: string }>('tandem/edited');
export const SHELLS = new NotificationType<{ root: string; shells: Shell[] }>('tandem/shells');
export const CONFIGURE = new NotificationType<{ approval: Approval }>('tandem/configure');
export const PUBLISH_DIAGNOSTICS = new NotificationType<{
  uri: string;
  version?: number;
  diagnostics: Diagnostic[];
}>('tandem/publishDiagnostics');
