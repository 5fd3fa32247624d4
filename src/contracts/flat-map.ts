/** `Array.prototype.flatMap` for code that runs for every value of every row. On short arrays V8's own is ten times as slow. */
export function flatMap<Item, Made>(
  items: readonly Item[],
  make: (item: Item, index: number) => readonly Made[],
): Made[] {
  const all: Made[] = [];
  for (let index = 0; index < items.length; index++)
    for (const made of make(items[index] as Item, index)) all.push(made);
  return all;
}
