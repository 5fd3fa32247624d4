import type { Field, ValueType } from '../../src/contracts/field.js';
import { Rules } from '../../src/contracts/rule.js';
import { htmlSnapshot } from '../../src/contracts/snapshot.js';
import { induce } from '../../src/engine/induce/induce.js';
import { all } from '../../src/engine/page/css/select.js';
import { documentOf } from '../../src/engine/page/html/index.js';
import { readRules } from '../../src/engine/read/rules/read-rules.js';

const ORIGIN = 'https://shop.example';

function typeOf(type: string | ValueType): ValueType {
  if (typeof type !== 'string') return type;
  return type.endsWith('[]') ? { kind: 'array', of: typeOf(type.slice(0, -2)) } : ({ kind: type } as ValueType);
}

/** `{ title: 'string', 'pages?': 'int', tags: 'string[]' }` as fields. */
export function fieldsOf(types: Record<string, string | ValueType>): Field[] {
  return Object.entries(types).map(([name, type]) => ({
    name: name.replace('?', ''),
    optional: name.endsWith('?'),
    type: typeOf(type),
  }));
}

export function page(body: string, { head = '', path = '/item', lang = 'en' } = {}) {
  const html = `<!doctype html><html lang="${lang}"><head>${head}</head><body><nav><a href="/">Home</a></nav>${body}<footer>Since 1998</footer></body></html>`;
  return { snapshot: htmlSnapshot(`${ORIGIN}${path}`, html, Date.UTC(2025, 0, 15)) };
}

export function reply(value: unknown) {
  return { snapshot: { ...htmlSnapshot(`${ORIGIN}/api`, JSON.stringify(value)), kind: 'json' as const } };
}

export function rowsOf({ snapshot }, css: string) {
  return all(documentOf(snapshot), css).map((row) => ({ snapshot, nodes: [row] }));
}

export function jsonLd(item: object): string {
  return `<script type="application/ld+json">${JSON.stringify(item)}</script>`;
}

/** A value, null for one that the page lacks, or the code of the failure. */
export function answersOf(readings) {
  const answer = (reading) => (reading.state === 'failed' ? reading.failure.code : (reading.value ?? null));
  return Object.fromEntries(Object.entries(readings).map(([name, reading]) => [name, answer(reading)]));
}

/** Learns from `[scope, values]` pairs. The rules go through JSON, as a recipe's do. */
export function learn(types, examples, siblings = []) {
  const fields = fieldsOf(types);
  const induced = induce({ fields, examples: examples.map(([scope, values]) => ({ scope, values })), siblings });
  const rules = Rules.parse(JSON.parse(JSON.stringify(induced.rules)));
  const readings = (scope) => readRules(rules, fields, scope);
  return { fields, rules, problems: induced.problems, readings, read: (scope) => answersOf(readings(scope)) };
}
