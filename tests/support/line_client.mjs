// JSON-RPC with a child process, a message a line, for what no well-behaved client would send.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';

import { inTime } from './wait.mjs';

export class LineClient {
  /** Messages that no call of `next` has taken. */
  inbox = [];
  stderr = '';
  /** How long `next` bears silence, where that is not the usual time-out. */
  timeoutMs;
  #events = new EventEmitter().setMaxListeners(0);
  #unread = Buffer.alloc(0);
  #lastId = 0;
  #closed = false;
  #status;

  constructor(command, args, options) {
    this.child = spawn(command, args, options);
    this.child.stdout.on('data', (bytes) => this.#receive(bytes));
    this.child.stderr.on('data', (bytes) => (this.stderr += bytes));
    // A child that has exited shows as a missing reply.
    this.child.stdin.on('error', () => {});
    this.#status = once(this.child, 'close').then(([status]) => {
      this.#closed = true;
      this.#events.emit('change');
      return status;
    });
  }

  frame(text) {
    return `${text}\n`;
  }

  /** Where the first message's text starts and ends, if all of it is there. */
  locate(bytes) {
    const end = bytes.indexOf('\n');
    return end < 0 ? undefined : [0, end + 1];
  }

  #receive(bytes) {
    this.#unread = Buffer.concat([this.#unread, bytes]);
    for (let span; (span = this.locate(this.#unread));) {
      this.inbox.push(JSON.parse(this.#unread.toString('utf8', ...span)));
      this.#unread = this.#unread.subarray(span[1]);
    }
    this.#events.emit('change');
  }

  write(bytes) {
    this.child.stdin.write(bytes);
  }

  send(message) {
    this.write(this.frame(JSON.stringify(message)));
  }

  notify(method, params) {
    this.send({ jsonrpc: '2.0', method, params });
  }

  /** Sends a request, and returns its id. */
  start(method, params) {
    this.send({ jsonrpc: '2.0', id: ++this.#lastId, method, params });
    return this.#lastId;
  }

  /** Takes the first message that `matches`, waiting for one if need be. */
  async next(matches = () => true) {
    for (;;) {
      const at = this.inbox.findIndex(matches);
      if (at >= 0) return this.inbox.splice(at, 1)[0];
      if (this.#closed) throw new Error(`it exited without the message: ${this.stderr}`);
      await inTime(`a message: ${matches}`, once(this.#events, 'change'), this.timeoutMs);
    }
  }

  response(id) {
    return this.next((message) => message.id === id && !message.method);
  }

  /** The whole response. */
  request(method, params) {
    return this.response(this.start(method, params));
  }

  /** The result. Throws on an error. */
  async ask(method, params) {
    const { result, error } = await this.request(method, params);
    if (error) throw new Error(`${method} failed: ${error.message}`);
    return result;
  }

  /** Returns once a bridge has passed on all that was sent: it answers bad JSON by itself. */
  async untilForwarded() {
    this.write(this.frame('?'));
    await this.response(null);
  }

  exitStatus() {
    return inTime('it to exit', this.#status);
  }

  async kill() {
    this.child.kill('SIGKILL');
    this.child.stdout.resume();
    await this.exitStatus();
  }
}
