import * as vscode from 'vscode';

/**
 * A notification makes a link of `[label](command:...)`, and messages quote what agents wrote, such
 * as file names. A zero-width space keeps that text.
 */
export const withoutLinks = (text: string): string => text.replaceAll('](', ']\u200b(');

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(`tandem: ${withoutLinks(messageOf(error))}`);
}
