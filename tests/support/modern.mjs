// Requests of the stateless revision of MCP.
export const MODERN = '2026-07-28';
export const REVISIONS = [MODERN, '2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];

/** The key in `_meta` of one of the protocol's own fields. */
export const key = (name) => `io.modelcontextprotocol/${name}`;

/** `params` with the `_meta` that each request needs, and any more in `meta`. */
export const modern = (params = {}, { name = 'modern', capabilities = {}, meta } = {}) => ({
  ...params,
  _meta: {
    [key('protocolVersion')]: MODERN,
    [key('clientCapabilities')]: capabilities,
    [key('clientInfo')]: { name, version: '1' },
    ...meta,
  },
});

// The second official client uses this to answer a question, and Node 18 lacks it.
if (!Array.prototype.toReversed) {
  Object.defineProperty(Array.prototype, 'toReversed', {
    value() {
      return [...this].reverse();
    },
  });
}
