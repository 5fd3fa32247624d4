/** What servers put in a link for a visitor who may have no cookies. */
const IN_PATH = /;(?:j?sessionid|sid|phpsessid)=[^/;?#]*|\/\((?:[A-Z]\([\w-]{16,}\))+\)(?=\/)/gi;
const PARAMETER =
  /^(?:jsessionid|phpsessid|aspsessionid\w*|asp\.net_sessionid|oscsid|zenid|cfid|cftoken|cgisessid|sessid)=/i;
const HINT = /sess|sid=|zenid|cfid|cftoken|\/\(/i;

/** An address as it is for every visitor. `others` are further `name=value` pairs that are known to be a session's. */
export function withoutSessionIds(address: string, others: string[] = []): string {
  if (!others.length && !HINT.test(address)) return address;
  const url = new URL(address);
  const pairs = url.search.slice(1).split('&');
  const kept = pairs.filter((pair) => !PARAMETER.test(pair) && !others.includes(pair));
  url.pathname = others.reduce((path, pair) => path.replace(`;${pair}`, ''), url.pathname.replace(IN_PATH, ''));
  if (kept.length < pairs.length) url.search = kept.join('&');
  return url.href;
}
