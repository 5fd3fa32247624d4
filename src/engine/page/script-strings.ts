const ESCAPE = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|(\r\n|.))/gis;
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v', '\n': '', '\r\n': '' };
/** What can come after a string in JSON, allowing for a lost comma between lines and for comments. */
const FOLLOWS =
  /\s*(?:$|[}\]]|:\s*(?:["'{[\d,}-]|true|false|null)|,\s*(?:$|["'{}[\],\d/-]|[@\w]+\s*:|true|false|null)|\/[/*]|"[@\w]+"\s*:)|[ \t\r]*\n\s*"/y;

/** The string whose opening quote is at `start`. With `mend`, a stray quote inside it does not end it. */
export function stringAt(text: string, start: number, mend = false): { value: string; end: number } | undefined {
  const quote = text.charAt(start);
  for (let at = text.indexOf(quote, start + 1); at >= 0; at = text.indexOf(quote, at + 1)) {
    FOLLOWS.lastIndex = at + 1;
    if (isEscaped(text, at) || (mend && !FOLLOWS.test(text))) continue;
    return { value: unescaped(text.slice(start + 1, at)), end: at + 1 };
  }
  return undefined;
}

function isEscaped(text: string, at: number): boolean {
  let slashes = 0;
  while (text[at - slashes - 1] === '\\') slashes++;
  return slashes % 2 === 1;
}

function unescaped(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(ESCAPE, (_, point?: string, unit?: string, byte?: string, other = '') => {
    const hex = point ?? unit ?? byte;
    return hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (ESCAPED[other] ?? other);
  });
}
