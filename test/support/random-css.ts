import fc from 'fast-check';

const TAGS = ['div', 'span', 'section', 'x-y'];
const ATTRIBUTES = ['', ' class="a"', ' class="b\ta"', ' class="A ab"', ' id=a', ' type=Text lang=en-GB', ' title=""'];
const LEAVES = [
  'text',
  ' ',
  '<!--c-->',
  '<template><div class=a></div></template>',
  '<svg viewBox="0 1" class=a><linearGradient/><foreignObject><div></div></foreignObject></svg>',
  '<span></span><div></div>'.repeat(26),
];
const SIMPLE = (
  '.a .a .b .A #a #A [title] [title=""] [class^=a] [class$=b] [class*=b] [class*=""] [class~=ab] [CLASS=a] ' +
  '[type=text] [lang|=en] [viewBox] [viewbox] :first-child :last-child :only-child :first-of-type :last-of-type ' +
  ':only-of-type :nth-child(2) :nth-child(odd) :nth-last-child(-n+2) :nth-of-type(3n-1) :nth-last-of-type(2) ' +
  ':empty :root :lang(en)'
).split(' ');

/** A page of nested elements, each start tag numbered in `data-n`. */
export const randomPage = fc
  .tuple(
    fc.constantFrom('', '<!doctype html>'),
    fc.array(
      fc.oneof(
        fc.tuple(fc.constantFrom(...TAGS), fc.constantFrom(...ATTRIBUTES)).map(([tag, rest]) => `<${tag}${rest}>`),
        fc.constantFrom(...TAGS).map((tag) => `</${tag}>`),
        fc.constantFrom(...LEAVES, '<span class=b></span>', '<div class=a>t</div>'),
      ),
      { minLength: 30, maxLength: 60 },
    ),
  )
  .map(([doctype, pieces]) => doctype + pieces.join('').replace(/<[a-z-]+/gi, (tag, at) => `${tag} data-n=${at}`));

const simple = fc.constantFrom(...SIMPLE, '[class="a" i]', ':nth-child(2 of .a)');
const tag = fc.constantFrom(...TAGS, 'DIV', '*', '*', '*', 'linearGradient', 'foreignObject');
const plain = fc.oneof(
  tag,
  simple,
  fc.tuple(tag, simple).map((parts) => parts.join('')),
);
const combinator = fc.constantFrom(' ', ' ', ' > ', ' + ', ' ~ ');

const chainOf = (compound: fc.Arbitrary<string>) =>
  fc
    .tuple(compound, fc.array(fc.tuple(combinator, compound), { maxLength: 3 }))
    .map(([start, steps]) => start + steps.flat().join(''));

const nested = fc
  .tuple(tag, fc.constantFrom(':not(', ':is(', ':has(', ':has(> ', ':has(+ ', ':has(~ ', ':is(.b, '), chainOf(plain))
  .map((parts) => `${parts.join('')})`);
const selector = fc
  .tuple(fc.constantFrom('', '', '', ':scope > ', ':scope '), chainOf(fc.oneof(plain, plain, nested)))
  .map((parts) => parts.join(''));

export const randomCss = fc.array(selector, { minLength: 1, maxLength: 2 }).map((list) => list.join(', '));
