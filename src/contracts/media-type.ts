import { MIMEType } from 'node:util';

/** A Content-Type's type in lower case, and its charset. Of a header that was sent twice, the last valid one counts. */
export function mediaTypeOf(header = ''): { type: string; charset?: string } {
  let [type, charset]: [string, string?] = [''];
  for (const value of header.split(',')) {
    try {
      const { essence, params } = new MIMEType(value);
      [type, charset] = [essence, params.get('charset') ?? charset];
    } catch {}
  }
  return { type, charset };
}
