// What agents change. Each edit is `{tool, args, changes}`, where a change, `{slot, from, to}`, is
// what it should do to the model.
import { File } from './model.mjs';
import { nameIn, newFunction, newName, textOf } from './source.mjs';

const MOST_OWN_FILES = 2;

const swap = (slot, to) => ({ slot, from: slot.value, to });

const replacing = (changes) => ({
  tool: 'apply_diff',
  args: {
    diffs: changes.map(({ slot, from, to }) => ({
      filePath: slot.file.path,
      search: from,
      replace: to,
    })),
  },
  changes,
});

const marked = (mark, value) => value.replace(/^(?=.)/gm, mark);

/** An edit of one function. `make` gives its tool, its arguments and any other new value. */
const ofOneFunction =
  (make) =>
  ({ project, dice }) => {
    const change = swap(project.pickFunction(dice), newFunction(dice));
    const { to = change.to, ...call } = make({ ...change, path: change.slot.file.path }, dice);
    return { ...call, changes: [{ ...change, to }] };
  };

export const EDITS = {
  edit: ({ project, dice }) => replacing([swap(project.pickFunction(dice), newFunction(dice))]),

  'edit of several files'({ project, dice }) {
    const slots = Array.from({ length: 2 + dice.below(3) }, () => project.pickFunction(dice));
    return replacing([...new Set(slots)].map((slot) => swap(slot, newFunction(dice))));
  },

  'edit of twins'({ project: { twins }, dice }) {
    const index = 1 + dice.below(twins[0].slots.length - 1);
    const to = newFunction(dice);
    return replacing(twins.map(({ slots }) => swap(slots[index], to)));
  },

  'edit by symbol': ofOneFunction(({ path, from, to }) => ({
    tool: 'apply_diff',
    args: { filePath: path, diffs: [{ symbol: nameIn(from), replace: to }] },
  })),

  patch: ofOneFunction(({ path, from, to }) => ({
    tool: 'apply_diff',
    args: {
      patch: `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n${marked('-', from)}${marked('+', to)}`,
    },
  })),

  rename: ofOneFunction(({ path, from }, dice) => {
    const args = { path, symbol: nameIn(from), newName: newName(dice) };
    return { tool: 'rename', args, to: from.replaceAll(args.symbol, args.newName) };
  }),

  /** In a folder that is this agent's alone, under paths that are never used again. */
  'create, move or delete'({ project: { model }, dice, name }) {
    const own = [...model.files.values()].filter(
      ({ path, text }) => path.startsWith(`${name}/`) && text !== null,
    );
    const [fresh] = new File(`${name}/${dice.below(3)}/${newName(dice)}.py`, [null]).slots;
    const edit = (section, ...changes) => ({
      tool: 'apply_diff',
      args: { diffs: [section] },
      changes,
    });
    if (own.length < MOST_OWN_FILES) {
      const value = newFunction(dice);
      const section = { filePath: fresh.file.path, search: '', replace: textOf([value]) };
      return edit(section, swap(fresh, value));
    }
    const [old] = dice.pick(own).slots;
    const filePath = old.file.path;
    return dice.chance(0.5)
      ? edit({ filePath, delete: true }, swap(old, null))
      : edit({ filePath, moveTo: fresh.file.path }, swap(old, null), swap(fresh, old.value));
  },
};

/** Takes back the changes of a transaction, which is named or else is the agent's next step. */
export const reverting = ({ transaction, changes }, { redo, named }) => ({
  tool: 'undo',
  args: { redo, ...(named && { transaction }) },
  changes: changes.map(({ slot, from, to }) => ({ slot, from: to, to: from, reverts: true })),
});
