// npm run soak -- [QUERIES] [PART…]
import { soakInTrouble } from './trouble.js';

const PARTS: Record<string, () => Promise<boolean>> = {
  faults: async () => (await import('./faults.js')).passed,
  trouble: () => soakInTrouble(false),
  cluster: () => soakInTrouble(true),
};

const named = process.argv.slice(2).filter((word) => !/^\d+$/.test(word));
if (named.some((name) => !Object.hasOwn(PARTS, name))) {
  console.error(`Usage: npm run soak -- [QUERIES] [${Object.keys(PARTS).join('|')}]…`);
  process.exitCode = 2;
} else {
  for (const name of named.length ? named : Object.keys(PARTS)) {
    console.log(name);
    if (!(await PARTS[name]?.())) process.exitCode = 1;
  }
}
