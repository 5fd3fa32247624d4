// Writes the core's schema to schema.graphql. With --check, fails if the file is not current.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { printSchema } from 'graphql';
import { createGateway } from '../dist/index.js';

const file = new URL('../schema.graphql', import.meta.url);
const data = mkdtempSync(join(tmpdir(), 'sitegraph-'));
const gateway = await createGateway({ data, sites: join(data, 'sites') });
const current = `${printSchema(gateway.schema)}\n`;
await gateway.shutdown();
rmSync(data, { recursive: true });

if (!process.argv.includes('--check')) writeFileSync(file, current);
else if (readFileSync(file, 'utf8') === current) console.log('schema.graphql is current.');
else {
  console.error('schema.graphql is out of date. Run: npm run codegen');
  process.exitCode = 1;
}
