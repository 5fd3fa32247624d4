/** A node of a tree, or any other object. */
type Keyed = { parent?: Keyed | null; [slot: symbol]: Map<object, unknown> | undefined };

/**
 * Works out `compute(key)` once for each object, for as long as the object lives. The result is shared, so no caller
 * may change it.
 *
 * V8's quick collections keep all that a WeakMap's values lead to, so with one, every page's tree would be copied
 * twice and then wait for a full collection. These values hang, unseen, on the key itself; a node's hang on the root
 * of its tree, so that all elements keep one shape.
 */
export function remembered<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const slot = Symbol();
  return (key) => {
    let owner = key as Keyed;
    while (owner.parent) owner = owner.parent;
    const known = (owner[slot] ?? Object.defineProperty(owner, slot, { value: new Map() })[slot]) as Map<Key, Value>;
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}
