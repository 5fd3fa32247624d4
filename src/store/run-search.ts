import { type RawBuilder, sql } from 'kysely';

/** Whether a run's id, request or log holds each word of `text`, in any letter case. Outputs are too large to search. */
export function matchesSearch(text: string): RawBuilder<boolean> {
  const words = text.split(/\s+/).filter(Boolean);
  return sql<boolean>`(${sql.join([sql`true`, ...words.map(matchesWord)], sql` and `)})`;
}

function matchesWord(word: string): RawBuilder<unknown> {
  const patterns = spellingsOf(word).map((spelling) => `%${spelling.replace(/[!%_]/g, '!$&')}%`);
  const holds = (column: string): RawBuilder<unknown> =>
    sql.join(
      patterns.map((pattern) => sql`lower(${sql.ref(column)}) like lower(${pattern}) escape '!'`),
      sql` or `,
    );
  return sql`(${holds('runs.id')} or ${holds('runs.request')}
    or exists (select 1 from events where events.run_id = runs.id and (${holds('events.body')})))`;
}

/** As it stands in JSON and in an address. SQLite folds the case of ASCII alone. */
function spellingsOf(given: string): string[] {
  const word = Buffer.from(given).toString();
  const [lower, upper] = [word.toLowerCase(), word.toUpperCase()];
  const cases = /^[ -~]*$/.test(word)
    ? [word]
    : [word, lower, upper, lower.replace(/^./u, (first) => first.toUpperCase())];
  const [, source, operation] = /^(\w+)\.(\w+)$/.exec(word) ?? [];
  const spellings = cases.flatMap((each) => [JSON.stringify(each).slice(1, -1), encodeURI(each)]);
  return [...new Set(source ? [...spellings, `"source":"${source}","operation":"${operation}`] : spellings)];
}
