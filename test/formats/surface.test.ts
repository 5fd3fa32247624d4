import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSchema, findBreakingChanges, findDangerousChanges } from 'graphql';
import { describe, expect, it } from 'vitest';
import { ROOT, startGateway } from '../support/gateway.js';
import { FIXTURES, fileOf, RELEASES } from './releases.js';
import { compile, linesOf } from './surface.mjs';

describe.each(RELEASES)('a program written against %s', (release) => {
  const broken = (what) => `This breaks programs that use ${what} of ${release}. Keep the old beside the new`;
  const surface = JSON.parse(fileOf(release, 'surface.json'));

  function breaksOf(file, schema) {
    const released = buildSchema(fileOf(release, file));
    return [
      ...findBreakingChanges(released, schema),
      ...findDangerousChanges(released, schema).filter(({ type }) => type === 'ARG_DEFAULT_VALUE_CHANGE'),
    ].map(({ description }) => description);
  }

  it('finds all of its schema in schema.graphql', () => {
    const schema = buildSchema(readFileSync(join(ROOT, 'schema.graphql'), 'utf8'));
    expect(breaksOf('schema.graphql', schema), broken('the schema')).toEqual([]);
  });

  it('is served the same types for the same site files', async () => {
    const { schema } = await startGateway({ sites: join(FIXTURES, release, 'sites') });
    expect(breaksOf('sites.graphql', schema), broken("the sources' schema")).toEqual([]);
  });

  it('still compiles, with every type and setting that it could name', async () => {
    expect(await compile(join(FIXTURES, release), ROOT), broken('the types')).toBe('');
  });

  it.each(Object.keys(surface))('finds all that it could use of the %s, and must give no more', async (part) => {
    const [before, now] = [surface[part], await linesOf(part, ROOT)];
    const ownerOf = (line) => /^requires (.*?):/.exec(line)?.[1];
    const gone = before.filter((line) => !ownerOf(line) && !now.includes(line));
    const added = now.filter((line) => before.includes(ownerOf(line)) && !before.includes(line));
    expect([...gone.map((line) => `lacks ${line}`), ...added], broken(`the ${part}`)).toEqual([]);
  });
});
