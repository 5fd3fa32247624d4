import { onTestFinished } from 'vitest';
import { Tree } from '../../src/engine/page/html/tree.js';

/** Enough tags to make a page heavy for every kind of work. */
export const FILLER = '<i></i>'.repeat(26_000);

/** Counts the elements that this thread parses from now on. */
export function countParsed() {
  const { create } = Tree.prototype;
  const parsed = { count: 0 };
  Tree.prototype.create = function (...parts) {
    parsed.count += 1;
    return create.apply(this, parts);
  };
  onTestFinished(() => {
    Tree.prototype.create = create;
  });
  return parsed;
}
