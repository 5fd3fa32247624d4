const KNOWN = Symbol();

/** A node of a tree, or any other object. */
type Keyed = { parent?: Keyed | null; [KNOWN]?: Map<unknown, Map<object, unknown>> };

/**
 * Works out `compute(key)` once for each object, for as long as the object lives. The result is shared, so no caller
 * may change it.
 *
 * V8's quick collections keep all that a WeakMap's values lead to, so with one, every page's tree would be copied
 * twice and then wait for a full collection. These values hang, unseen, on the key itself; a node's hang on the root
 * of its tree, so that all elements keep one shape.
 */
export function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  return (key) => {
    let owner = key as Keyed;
    while (owner.parent) owner = owner.parent;
    if (!owner[KNOWN]) Object.defineProperty(owner, KNOWN, { value: new Map() });
    const all = owner[KNOWN] as Map<unknown, Map<Key, Value>>;
    let known = all.get(compute);
    if (!known) {
      known = new Map();
      all.set(compute, known);
    }
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/**
 * Lets go of all that was worked out from an object, such as a Snapshot's tree. Work that has waited long counts as
 * old, and until a full collection it would keep the tree alive even after it has ended.
 */
export function forget(key: object): void {
  (key as Keyed)[KNOWN]?.clear();
}
