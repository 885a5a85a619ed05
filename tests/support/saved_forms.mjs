// The ways in which editors and shells save the same text.
const crlf = (text) => text.replaceAll('\n', '\r\n');
const utf16 = (text) => Buffer.from(text, 'utf16le');

/** By name, functions from a text to its bytes. The text must fit Latin-1. */
export const SAVED_FORMS = {
  'a BOM': (text) => Buffer.from(`\ufeff${text}`),
  CRLF: (text) => Buffer.from(crlf(text)),
  'UTF-16LE and CRLF': (text) => utf16(`\ufeff${crlf(text)}`),
  'UTF-16BE': (text) => utf16(`\ufeff${text}`).swap16(),
  'UTF-16 without a BOM': utf16,
  'Latin-1': (text) => Buffer.from(text, 'latin1'),
};

export const savedAs = (save, files) =>
  Object.fromEntries(Object.entries(files).map(([file, text]) => [file, save(text)]));
