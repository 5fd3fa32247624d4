import { isObject, type Json } from '../../../contracts/json.js';
import { literalAt } from '../script-literal.js';
import { appliedLiteral } from './frameworks.js';

export interface Embedded {
  name: string;
  value: Json;
}

/** An `=` or a `(` with a literal after it. Its name is then read backwards, which keeps the search linear. */
const OPENING = /(?:(?<![=!<>])=|\((?:\s*["'][\w:./-]{1,60}["']\s*,){0,2})\s*(?=[[{]|JSON\.parse\(|\(function\()/g;
const TARGET = /((?:[\w$]+|\[["'][^"']+["']\])(?:\.[\w$]+|\[["'][^"']+["']\])*)\s*$/;
const GLOBAL = /^(?:window|self|globalThis)\./;
/** A script in which this many literals break off is a program, not data. */
const MOST_BROKEN = 20;

export function hasContent(value: Json | undefined): value is Json {
  return Array.isArray(value) ? value.some((item) => item !== null) : isObject(value) && Object.keys(value).length > 0;
}

/** The literals that a script assigns to a name or passes to a function. */
export function literalsIn(script: string): Embedded[] {
  const literals: Embedded[] = [];
  const opening = new RegExp(OPENING);
  let broken = 0;
  for (let match = opening.exec(script); match && broken < MOST_BROKEN; match = opening.exec(script)) {
    const name = nameOf(script.slice(Math.max(0, match.index - 80), match.index), match[0]);
    if (!name) continue;
    const start = opening.lastIndex;
    if (script[start] === '(') {
      const value = match[0][0] === '=' && name.startsWith('__') ? appliedLiteral(script, start) : undefined;
      if (hasContent(value)) return [...literals, { name, value }];
      continue;
    }
    const literal = literalAt(script, start);
    if (!literal) broken++;
    if (!literal || !hasContent(literal.value)) continue;
    literals.push({ name, value: literal.value });
    opening.lastIndex = literal.end;
  }
  return literals;
}

function nameOf(before: string, opening: string): string | undefined {
  const target = TARGET.exec(before)?.[1]?.replace(/\[["']([^"']+)["']\]/g, '.$1');
  // A minifier's one-letter names change with every build.
  if (!target || /^[\w$]{1,2}(?:\.|$)/.test(target)) return undefined;
  const name = target.replace(GLOBAL, '');
  if (opening[0] === '=') return name;
  const labels = Array.from(opening.matchAll(/["']([^"']+)["']/g), ([, label]) => label);
  return `${name}(${labels.join(',')})`;
}
