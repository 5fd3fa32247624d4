import { SitegraphError } from '../../../contracts/failure.js';
import type { SourceParts } from './source-text.js';

/** A source's text with more operations. Lines are only added, so all that its author wrote stays. */
export function withParts(text: string, { imports, declaration, login, queries }: SourceParts): string {
  const end = text.includes('\r\n') ? '\r\n' : '\n';
  const start = /^export default defineSource\(\{[ \t]*\r?\n/m.exec(text);
  if (!start) throw unrecognised();
  const [head, body] = [text.slice(0, start.index), text.slice(start.index + start[0].length)];
  const opening = /^[ \t]*queries:\s*\{[ \t]*(\r?\n)?/m.exec(body);
  if (!opening && /\bqueries\b/.test(body)) throw unrecognised();
  const lines = (some: string[]): string => some.map((line) => line.replaceAll('\n', end) + end).join('');
  const at = opening ? opening.index + opening[0].length : 0;
  const added = opening ? (opening[1] ? '' : end) + lines(queries) : lines(['  queries: {', ...queries, '  },']);

  const imported = [...head.matchAll(/import\s*\{([^}]*)\}/g)].flatMap(([, names = '']) => names.match(/\w+/g) ?? []);
  const lacking = imports.filter((name) => !imported.includes(name));
  const own = /import\s*\{(?=[^}]*\}\s*from\s*['"]sitegraph['"])/;
  if (lacking.length && !own.test(head)) throw unrecognised();
  // A comment above the source stays with it.
  const comment = /(?:^(?:\/\/.*|\/\*(?:(?!\*\/)[\s\S])*\*\/)\r?\n)*$(?![\s\S])/m.exec(head)?.[0] ?? '';
  const above = head.slice(0, head.length - comment.length);
  return [
    lacking.length ? above.replace(own, (words) => `${words} ${lacking.join(', ')},`) : above,
    lines([...declaration, '']),
    comment + start[0] + lines(login),
    body.slice(0, at) + added + body.slice(at),
  ].join('');
}

function unrecognised(): SitegraphError {
  return new SitegraphError(
    'BAD_INPUT',
    'The source is not written as export default defineSource({ queries: { … } }).',
    {
      hint: 'It was left as it is. Draft a new source, and copy the operation from that.',
    },
  );
}
