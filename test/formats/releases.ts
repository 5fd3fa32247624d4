import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const FIXTURES = join(import.meta.dirname, 'fixtures');
/** The folders that make.mjs wrote, each named after its release's commit. Never change one. */
export const RELEASES = readdirSync(FIXTURES).filter((name) => /^[0-9a-f]{7,}$/.test(name));

export const fileOf = (release: string, path: string) => readFileSync(join(FIXTURES, release, path), 'utf8');
