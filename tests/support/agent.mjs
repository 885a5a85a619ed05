// Tool calls through the official MCP SDK.
import assert from 'node:assert/strict';

export class Agent {
  constructor(client) {
    this.client = client;
  }

  /** The result as the SDK gives it. */
  call(name, args = {}) {
    return this.client.callTool({ name, arguments: args });
  }

  async text(name, args) {
    const { isError, content } = await this.call(name, args);
    assert.ok(!isError, content[0].text);
    return content[0].text;
  }

  async envelope(name, args) {
    return JSON.parse(await this.text(name, { ...args, format: 'json' }));
  }

  async data(name, args) {
    return (await this.envelope(name, args)).data;
  }

  /** Checks that the call fails with `errorCode`, and returns the message. */
  async refused(errorCode, name, args) {
    const { isError, structuredContent, content } = await this.call(name, {
      ...args,
      format: 'json',
    });
    assert.ok(isError, content[0].text);
    assert.equal(structuredContent.errorCode, errorCode, content[0].text);
    return structuredContent.error;
  }

  /** Where `name` is defined, as sorted FILE:LINE. */
  async definitions(name) {
    const { matches } = await this.data('symbols', { query: name, kind: 'definition', limit: 1e4 });
    return matches.map(({ file, line }) => `${file}:${line}`).sort();
  }

  async files() {
    const { entries } = await this.data('files', { recursive: true, limit: 1e6 });
    return entries.flatMap(({ path, type }) => (type === 'file' ? [path] : [])).sort();
  }

  edit(filePath, search, replace) {
    return this.data('apply_diff', replacing(filePath, search, replace));
  }
}

/** The arguments of an `apply_diff` with one section. */
export const replacing = (filePath, search, replace) => ({
  filePath,
  diffs: [{ search, replace }],
});
