import type { Snapshot } from '../../contracts/snapshot.js';

interface Wall {
  name: string;
  /** Proof by itself, whatever the status. */
  announced?: (snapshot: Snapshot) => boolean;
  /** Markup of the wall's own page. Trusted on an error status or a nearly empty page, as an article may quote it. */
  markup?: RegExp;
  /** Markup that ordinary pages carry too. Trusted only on a refusal, or beside a demand to prove oneself human. */
  widget?: RegExp;
}

const WALLS: Wall[] = [
  {
    name: 'Cloudflare',
    announced: ({ headers, status }) =>
      headers['cf-mitigated'] === 'challenge' || (status === 403 && 'cf-error-code' in headers),
    markup:
      /_cf_chl_opt|<title>\s*Just a moment(\.{3}|…)\s*<|cf-browser-verification|<title>\s*Attention Required! \| Cloudflare|cf-error-code\W{1,3}10(0[5-9]|1[02]|20)/i,
    widget: /<title>\s*Just a moment|^error code: 10(0[5-9]|1[02]|20)/i,
  },
  {
    name: 'AWS WAF',
    announced: ({ headers }) => /^(challenge|captcha)$/i.test(headers['x-amzn-waf-action'] ?? ''),
    markup: /window\.gokuProps/,
    widget: /\.awswaf\.com\//,
  },
  {
    name: 'Vercel',
    announced: ({ headers }) => /^(challenge|deny)$/i.test(headers['x-vercel-mitigated'] ?? ''),
    markup: /<title>\s*Vercel Security Checkpoint/i,
  },
  { name: 'DataDome', markup: /captcha-delivery\.com/ },
  { name: 'HUMAN (PerimeterX)', markup: /id=["']?px-captcha|captcha\.px-cdn\.net/ },
  { name: 'Akamai', markup: /errors(\.|&#46;)edgesuite(\.|&#46;)net|id=["']sec-if-cpt-container/ },
  { name: 'Imperva', markup: /Incapsula incident|<title>\s*Pardon Our Interruption/i, widget: /_Incapsula_Resource/ },
  { name: 'Sucuri', markup: /Sucuri WebSite Firewall - Access Denied|sucuri_cloudproxy_js/i },
  { name: 'DDoS-Guard', markup: /<title>\s*DDoS-Guard\s*</i },
  { name: 'Anubis', markup: /id=["']anubis_challenge/ },
  { name: 'Amazon', markup: /action=["']\/errors\/validateCaptcha/ },
  {
    name: 'Google',
    announced: ({ url }) => /^https?:\/\/([\w-]+\.)*google(\.\w{2,3}){1,2}\/sorry\//.test(url),
    markup: /Our systems have detected unusual traffic/,
  },
  { name: 'DuckDuckGo', markup: /class=["'][^"']{0,80}anomaly-modal/ },
  { name: 'Cloudflare Turnstile', widget: /cf-turnstile|challenges\.cloudflare\.com\/turnstile/ },
  { name: 'hCaptcha', widget: /\bh-captcha|hcaptcha\.com\// },
  { name: 'reCAPTCHA', widget: /\bg-recaptcha|\/recaptcha\/(api|enterprise)/ },
  { name: 'Arkose', widget: /arkoselabs\.com|funcaptcha/ },
  { name: 'GeeTest', widget: /geetest\.com|geetest_/ },
  { name: 'a CAPTCHA', widget: /<(img|input|form|div|iframe)\b[^<>]{0,300}captcha|id=["']?challenge-form/i },
];

const DEMAND =
  /(verify|confirm|prove)\w*( that)? you('re|’re| are) (a |not a )?(human|robot|bot|person)|are you (a )?(human|robot)|not a robot|human verification|security check|unusual traffic|checking your browser|(complete|solve) (the|this) (captcha|challenge)|enable javascript and cookies/i;

const REFUSALS = new Set([403, 405, 429, 503]);
const WALL_PAGE = { bytes: 400_000, characters: 600, bareCharacters: 120 } as const;

/** The name of the bot wall or CAPTCHA that stands where the page should be. */
export function wallOf(snapshot: Snapshot): string | undefined {
  const announced = WALLS.find((wall) => wall.announced?.(snapshot));
  if (announced) return announced.name;
  const { status, kind, body } = snapshot;
  if (status === 404 || status === 410 || body.length > WALL_PAGE.bytes || kind === 'pdf' || kind === 'binary')
    return undefined;
  if (status < 400 && kind !== 'html') return undefined;
  const text = openingText(body);
  if (status < 400 && text.length > WALL_PAGE.characters) return undefined;
  // Words that a page only shows are quotation, unless the page is an error or shows next to nothing else.
  const marked = WALLS.find(
    ({ markup }) => markup?.test(body) && (status >= 400 || !markup.test(text) || DEMAND.test(text) || isPhrase(text)),
  );
  if (marked) return marked.name;
  // A full error page carries the whole site's scripts, a CAPTCHA's among them.
  const widget = text.length <= WALL_PAGE.characters || DEMAND.test(text) ? widgetIn(body) : undefined;
  if (REFUSALS.has(status)) return widget ?? (DEMAND.test(text) ? 'a bot check' : undefined);
  return widget && status < 400 && !asksForMore(body) && (DEMAND.test(text) || isBareWidget(body, text))
    ? widget
    : undefined;
}

/** The CAPTCHA that a page carries, whether or not it bars the way. */
export function widgetIn(html: string): string | undefined {
  return WALLS.find(({ widget }) => widget?.test(html))?.name;
}

function isPhrase(text: string): boolean {
  return text.length <= WALL_PAGE.bareCharacters;
}

/** A contact or sign-in form with a CAPTCHA under it is an ordinary page. */
function asksForMore(html: string): boolean {
  return /<input\b[^<>]{0,300}type=["']?(password|email)|<textarea\b(?![^<>]{0,300}captcha)/i.test(html);
}

/** An application's empty shell may load a CAPTCHA's script, but it has no widget in its markup. */
function isBareWidget(html: string, text: string): boolean {
  return (
    isPhrase(text) &&
    !/<h[1-3]\b[^<>]*>(?![^<]*captcha)/i.test(html) &&
    /<div\b[^<>]{0,300}class=["']?(g-recaptcha|h-captcha|cf-turnstile)/.test(html)
  );
}

/** The page's visible text, only as far as it takes to know that there is plenty. Every reply passes here, so nothing is parsed. */
function openingText(html: string): string {
  const tags = /<(script|style|svg|template)\b|<[a-z!/]/gi;
  let text = '';
  let at = 0;
  while (text.length <= WALL_PAGE.characters && at < html.length) {
    tags.lastIndex = at;
    const tag = tags.exec(html);
    const words = html.slice(at, tag?.index).replace(/\s+/g, ' ').trim();
    if (words) text += text ? ` ${words}` : words;
    if (!tag) break;
    const end = tag[1] ? new RegExp(`</${tag[1]}[^<>]*>`, 'gi') : />/g;
    end.lastIndex = tag.index;
    at = end.test(html) ? end.lastIndex : html.length;
  }
  return text;
}
