import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

/** The path of redis-server, and the folder of PostgreSQL's programs, where this machine has them. */
export function findServers() {
  const debian = existsSync(DEBIAN_POSTGRES)
    ? readdirSync(DEBIAN_POSTGRES).map((version) => join(DEBIAN_POSTGRES, version, 'bin'))
    : [];
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...debian];
  return {
    redis: folders.map((folder) => join(folder, 'redis-server')).find(existsSync),
    postgres: folders.find((folder) => existsSync(join(folder, 'initdb')) && existsSync(join(folder, 'postgres'))),
  };
}
