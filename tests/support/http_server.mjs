// `tandem http`, and raw requests to it, for what no well-behaved client would send.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';

import { tandem } from './home.mjs';
import { MODERN, modern } from './modern.mjs';
import { inTime, until } from './wait.mjs';

export const rpc = (method, params, id = 1) => ({ jsonrpc: '2.0', id, method, params });
export const notice = (method, params) => ({ jsonrpc: '2.0', method, params });
export const toolCall = (name, args, id) => rpc('tools/call', { name, arguments: args }, id);

/** The arguments of `post` for the same request in the stateless revision. */
export function stateless({ method, params, ...rest }, options) {
  return [
    { ...rest, method, params: modern(params, options) },
    {
      'mcp-protocol-version': MODERN,
      'mcp-method': method,
      'mcp-name': params?.name ?? params?.uri,
    },
  ];
}

/** A request under way, and as much of its response as has come. */
class Exchange {
  text = '';
  ended = false;

  constructor(request) {
    this.request = request;
    request.on('error', (error) => (this.error = error));
    request.on('response', (response) => {
      this.status = response.statusCode;
      this.headers = response.headers;
      response.setEncoding('utf8').on('data', (text) => (this.text += text));
      response.on('error', () => {}).on('close', () => (this.ended = true));
    });
  }

  get messages() {
    if (this.headers?.['content-type'] !== 'text/event-stream') {
      return this.ended && this.text ? [JSON.parse(this.text)].flat() : [];
    }
    return [...this.text.matchAll(/^data: (.*)\n\n/gm)].map(([, data]) => JSON.parse(data));
  }

  get last() {
    return this.messages.at(-1);
  }

  async #until(what, probe) {
    await until(what, () => {
      if (this.error && !this.status) throw this.error;
      return probe();
    });
    return this;
  }

  opened() {
    return this.#until('the headers', () => this.status);
  }

  done() {
    return this.#until('the response to end', () => this.ended);
  }

  message(method) {
    return until(method, () => this.messages.find((message) => message.method === method));
  }

  drop() {
    this.request.destroy();
  }
}

export class HttpServer {
  stdout = '';
  stderr = '';
  #closed;

  constructor(args, options) {
    this.child = spawn(
      tandem,
      ['http', ...(args.includes('--port') ? [] : ['--port', '0']), ...args],
      options,
    );
    this.child.stdout.on('data', (bytes) => (this.stdout += bytes));
    this.child.stderr.on('data', (bytes) => (this.stderr += bytes));
    this.#closed = once(this.child, 'close');
  }

  async ready() {
    await until('the URL', () => {
      if (this.child.exitCode !== null) throw new Error(`tandem http exited: ${this.stderr}`);
      return this.stdout.includes('\n') && /kept in .*\n|no token/.test(this.stderr);
    });
    this.url = new URL(this.stdout.split('\n')[0]);
    this.token = /Bearer (\S+)/.exec(this.stderr)?.[1];
    this.authorization = this.token ? { authorization: `Bearer ${this.token}` } : {};
    return this;
  }

  /** The ids of its bridges. */
  children() {
    const { pid } = this.child;
    const list = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8');
    return list.split(' ').filter(Boolean).map(Number);
  }

  /** Sends a request. A header that is undefined is left out; so is the end, with `more`. */
  start(body, headers = {}, { more, ...options } = {}) {
    const all = {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...this.authorization,
      ...headers,
    };
    const request = http.request(this.url, {
      method: 'POST',
      agent: false,
      headers: Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined)),
      ...options,
    });
    const bytes = typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
    if (more) request.write(bytes);
    else request.end(bytes);
    return new Exchange(request);
  }

  post(...args) {
    return this.start(...args).done();
  }

  /** Opens a session, and returns its headers. */
  async session({ protocolVersion = '2025-11-25', capabilities = {}, name = 'raw' } = {}) {
    const clientInfo = { name, version: '1' };
    const opened = await this.post(
      rpc('initialize', { protocolVersion, capabilities, clientInfo }),
    );
    const headers = { 'mcp-session-id': opened.headers['mcp-session-id'] };
    await this.post(notice('notifications/initialized'), headers);
    return headers;
  }

  listen(session) {
    return this.start(undefined, session, { method: 'GET' }).opened();
  }

  /** A connection that has been sent `bytes`. Its `heard` grows with what comes back. */
  async connect(bytes) {
    const socket = net.connect(this.url.port, this.url.hostname);
    socket.heard = '';
    socket.on('error', () => {}).on('data', (more) => (socket.heard += more));
    await new Promise((resolve) => socket.write(bytes, resolve));
    return socket;
  }

  /** Returns the exit status, once its children have closed their standard error too. */
  async kill(signal = 'SIGKILL') {
    this.child.kill(signal);
    return (await inTime('tandem http to exit', this.#closed))[0];
  }
}
