import { ambiguous, found, invalid, type Outcome } from './parsed.js';
import { folded, plain } from './plain.js';

const words = (list: string): Set<string> => new Set(list.split(','));
const YES = words(
  'true,yes,y,1,on,checked,selected,enabled,active,available,in stock,instock,✓,✔,✅,☑,ja,oui,si,sim,tak,ano,да,так,' +
    'evet,kylla,igen,はい,是,예',
);
const NO = words(
  'false,no,n,0,off,unchecked,disabled,inactive,unavailable,not available,out of stock,outofstock,sold out,soldout,' +
    '✗,✘,✕,×,❌,☐,nein,non,nao,nee,nej,nei,nie,ne,нет,ні,hayir,ei,nem,いいえ,否,아니요',
);
const NEGATION = /(?:^| )(?:not|no|non|nicht|pas|never|isn t)(?: |$)/;
const VOCABULARY = /^https?:\/\/schema\.org\//i;

export function readBoolean(text: string): Outcome<boolean> {
  const word = folded(plain(text))
    .replace(VOCABULARY, '')
    .replace(/(?:[.!]|\ufe0f){1,3}$/u, '')
    .replace(/(?<=\p{L}) ?\([^()]*\)$/u, '');
  if (YES.has(word)) return found(true);
  return NO.has(word) ? found(false) : invalid(text, 'is neither yes nor no');
}

/** "InStock", "IN_STOCK" and "In stock!" all give "in stock". */
function spaced(text: string): string {
  return folded(text.replace(VOCABULARY, '').replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2'))
    .replace(/[^\p{L}\p{M}\p{N}+#]+/gu, ' ')
    .trim();
}

/** The value that a text is, or failing that, the only one that it mentions without denying it. */
export function readEnum(text: string, values: string[]): Outcome<string> {
  if (values.includes(text)) return found(text);
  const wanted = spaced(text);
  const options = values.map((value) => ({ value, name: spaced(value) })).filter(({ name }) => name);
  const same = options.filter(({ name }) => name.replaceAll(' ', '') === wanted.replaceAll(' ', ''));
  const mentioned = options.filter(({ name }) => name.length > 1 && ` ${wanted} `.includes(` ${name} `));
  // "Like new" mentions "new" only as a part of itself.
  const whole = mentioned.filter(
    ({ name }) => !mentioned.some((other) => other.name !== name && other.name.includes(name)),
  );
  const [match, rival] = same.length ? same : whole.filter(({ name }) => !NEGATION.test(wanted.replace(name, ' ')));
  if (!match || wanted.length > 80) return invalid(text, `is none of ${values.join(', ')}`);
  return rival ? ambiguous(text, `could be ${match.value} or ${rival.value}`) : found(match.value);
}
