// The build puts a copy of @keyv/sqlite in this module's place. As a dependency it would bring better-sqlite3 into a
// user's project, whose install script downloads a binary or runs a compiler.
export { KeyvSqlite, type SqliteDriver } from '@keyv/sqlite';
