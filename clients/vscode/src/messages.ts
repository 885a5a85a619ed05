import * as vscode from 'vscode';

/**
 * A notification makes a link of `[label](command:...)`, and messages quote what agents wrote, such
 * as file names. A zero-width space keeps that text.
 */
export const withoutLinks = (text: string): string => text.replaceAll('](', ']\u200b(');

/** A terminal's tab makes an icon of `$(name)`. */
export const withoutIcons = (text: string): string => text.replaceAll('$(', '$\u200b(');

/** Control characters become spaces, so that a name cannot pose as a further line. */
export const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028-\u202e]/gu, ' ');

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(`tandem: ${withoutLinks(messageOf(error))}`);
}
