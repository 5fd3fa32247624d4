import { SitegraphError } from '../contracts/failure.js';

/** SQLite's driver cuts a text at its first NUL, which would make two keys one, and PostgreSQL cannot store one. */
export function bindable<Parameters extends readonly unknown[]>(parameters: Parameters): Parameters {
  if (!parameters.some((value) => typeof value === 'string' && value.includes('\0'))) return parameters;
  throw new SitegraphError('BAD_INPUT', 'A name, key or tag has a NUL character, which cannot be stored.', {
    hint: 'Leave the character out.',
  });
}
