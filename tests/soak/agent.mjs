// One agent: a real MCP client that takes random steps, and checks each reply against the model.
import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';

import { untilExited } from '../support/wait.mjs';
import { EDITS, reverting } from './edits.mjs';
import { filesOf, targetOf } from './model.mjs';
import { QUERIES } from './queries.mjs';
import { SHELL_STEPS } from './shells.mjs';
import { nameIn, newName } from './source.mjs';
import { Window } from './window.mjs';

const WEIGHTS = {
  ...{ symbols: 20, references: 8, fuzzy: 8, grep: 20, read: 12, 'read a symbol': 6 },
  ...{ skeleton: 8, map: 1, context: 4, impact: 2, diagnostics: 8, batch: 8 },
  ...{ edit: 16, 'edit of several files': 12, 'edit of twins': 4, 'edit by symbol': 4 },
  ...{ patch: 4, rename: 4, 'create, move or delete': 6, undo: 12, redo: 12 },
  ...{ 'shell that writes': 4, 'shell that reads': 2, 'shell that is closed': 1 },
  ...{ 'cancelled query': 2, disconnect: 2 },
};
/** How far back an agent undoes. */
const UNDO_DEPTH = 4;
const OVERTAKEN = ['NO_MATCH', 'SYMBOL_NOT_FOUND', 'CONFLICT'];
const STOPPED_BY_EDITOR = ['REJECTED', 'CONFLICT', 'UNSAVED_CHANGES'];

export class SoakAgent {
  /** The names in its last edit, old and new. */
  lastNames = [];
  #ws;
  #connection;
  /** Transactions, `{transaction, changes}`, that it can undo and redo. */
  #done = [];
  #undone = [];

  constructor(name, dice, { ws, project, tally }) {
    Object.assign(this, { name, dice, project, model: project.model, tally });
    this.#ws = ws;
  }

  async connect() {
    this.#connection = await this.#ws.agent({ name: this.name });
  }

  leave() {
    return this.#connection.client.close();
  }

  data(tool, args) {
    return this.#connection.data(tool, args);
  }

  /** Returns the kind of step that it took, or nothing if that was not possible just now. */
  async step() {
    const kind = this.dice.weighted(WEIGHTS);
    return (await this.#take(kind)) === false ? undefined : kind;
  }

  #take(kind) {
    if (kind in QUERIES) return this.ask(QUERIES[kind](this));
    if (kind in EDITS) return this.#edit(EDITS[kind](this));
    if (kind in SHELL_STEPS) return SHELL_STEPS[kind](this);
    return {
      undo: () => this.#revert(this.#done, this.#undone, { redo: false }),
      redo: () => this.#revert(this.#undone, this.#done, { redo: true }),
      'cancelled query': () => this.#cancelQuery(),
      disconnect: () => this.#dieWhileEditing(),
    }[kind]();
  }

  /** Calls a tool, and returns what `check` makes of the reply. */
  async ask({ tool, args, check }) {
    const window = new Window(this.model);
    const { structuredContent } = await this.#connection.call(tool, { ...args, format: 'json' });
    window.close();
    try {
      return check(window, structuredContent);
    } catch (error) {
      error.call = { tool, args, reply: structuredContent };
      throw error;
    } finally {
      this.tally.checked(window.checks);
    }
  }

  /** It must leave nothing behind, and no reply that a later call could take for its own. */
  async #cancelQuery() {
    const { tool, args } = QUERIES.batch(this);
    const cancel = new AbortController();
    const call = this.#connection.client
      .callTool({ name: tool, arguments: args }, undefined, { signal: cancel.signal })
      .catch((error) => assert.ok(cancel.signal.aborted, error));
    await pause(this.dice.below(4));
    cancel.abort();
    await call;
  }

  #mayStart(changes) {
    return filesOf(changes).every((file) => this.model.isFree(file));
  }

  /** Returns the transaction's number, or nothing if it was rightly refused. */
  #transact({ tool, args, changes }) {
    this.lastNames = changes.flatMap(({ from, to }) => [from, to].filter(Boolean).map(nameIn));
    this.model.start(changes);
    const check = (window, { data, error, errorCode }) => {
      ++window.checks;
      if (errorCode) {
        assert.ok(isJustified(errorCode, changes, window), `refused for no reason: ${error}`);
        assert.doesNotMatch(error, /its part back|part of the edit/, 'it was left half made');
        this.tally.outcome(`refused, ${errorCode}`);
        return this.model.finish(changes);
      }
      assert.deepEqual(data.diagnostics?.introduced ?? [], [], 'it is blamed for an error');
      const targets = new Map(data.files.map(({ file, target }) => [file, target]));
      for (const file of filesOf(changes).filter(({ losingBuffer }) => !losingBuffer)) {
        assert.equal(targets.get(file.path) ?? targetOf(file), targetOf(file), file.path);
      }
      const places = [...new Set(targets.values())].sort().join(' and ');
      this.tally.outcome(`made, to ${places || 'no file'}`);
      this.model.finish(changes, { transaction: data.transaction, targets });
      return data.transaction;
    };
    return this.ask({ tool, args, check });
  }

  #remember(transaction, changes) {
    this.#done = [...this.#done, { transaction, changes }].slice(-UNDO_DEPTH);
    this.#undone = [];
  }

  async #edit(edit) {
    if (!this.#mayStart(edit.changes)) return false;
    const transaction = await this.#transact(edit);
    if (transaction) this.#remember(transaction, edit.changes);
  }

  async #revert(from, to, { redo }) {
    if (from.length === 0 || !this.#mayStart(from.at(-1).changes)) return false;
    const edit = reverting(from.at(-1), { redo, named: this.dice.chance(0.5) });
    const transaction = await this.#transact(edit);
    if (!transaction) return;
    from.pop();
    to.push({ transaction, changes: edit.changes });
  }

  /** Its bridge is killed with an edit on the way. The history then tells if that was made. */
  async #dieWhileEditing() {
    const { tool, args, changes } = EDITS['edit of several files'](this);
    if (!this.#mayStart(changes)) return false;
    const description = newName(this.dice);
    this.model.start(changes);
    const { pid } = this.#connection.client.transport;
    const call = this.#connection.call(tool, { ...args, description }).catch(() => {});
    await pause(this.dice.below(8));
    process.kill(pid, 'SIGKILL');
    await Promise.all([call, untilExited(pid)]);
    await this.connect();
    // Edits run in turn, so the lost one has ended when this has.
    await this.#connection.call(tool, { ...args, dryRun: true });
    const { transactions } = await this.data('history', {
      path: changes[0].slot.file.path,
      limit: 500,
    });
    const record = transactions.find((record) => record.description === description);
    this.tally.outcome(`cut off, ${record?.state ?? 'never begun'}`);
    if (record?.state !== 'committed') return this.model.finish(changes);
    const targets = new Map(record.files.map(({ file, target }) => [file, target]));
    this.model.finish(changes, { transaction: record.transaction, targets });
    this.#remember(record.transaction, changes);
  }
}

/** Whether the model knows a reason for which the edit may have been refused. */
function isJustified(errorCode, changes, window) {
  const wasOvertaken = (change) => {
    const others = [...change.slot.pending].filter((other) => other !== change);
    const values = window.valuesOf(change.slot).filter((value) => value !== change.to);
    return others.length > 0 || values.length !== 1 || values[0] !== change.from;
  };
  return (
    (OVERTAKEN.includes(errorCode) && changes.some(wasOvertaken)) ||
    (STOPPED_BY_EDITOR.includes(errorCode) && filesOf(changes).some((file) => window.wasHeld(file)))
  );
}
