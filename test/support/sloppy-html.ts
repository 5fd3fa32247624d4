import fc from 'fast-check';

const COMMON =
  'a a b b i font nobr p p div div span li ul dd dt h1 h2 pre button form table table tr td td th tbody caption ' +
  'colgroup col br hr img input';
const RARE =
  'html head body title style script noscript textarea xmp iframe template template svg svg math mi mglyph ' +
  'annotation-xml foreignObject desc clipPath object marquee ruby rt rb rtc image meta source dialog listing ' +
  'frameset frame noframes option optgroup thead X-Y DIV';
const ATTRIBUTES = [
  ...['', '', '', '', '/', ' id=a', ' class="x y" CLASS=z', " title='a&amp;b&copy=1&lt'", ' type=hidden', ' a = b/'],
  ...[' color=red', ' viewbox="0 1"', ' encoding=text/html', ' xlink:href=#', ' =x "y"', ' __proto__=1 / b'],
];
const TEXTS = [
  ...['x', 'y z', ' ', '\n', '\r\n', ' w', '&amp;', '&notit;', '&#x80;', '&#10;', '&', '< ', '<3', 'é😀', '-->'],
  ...['<!--c-->', '<!-->', '<!--a--!>', '<!--', '<!x>', '</ x>', '<![CDATA[<b>]]>', '<!doctype html>'],
];
const DOCTYPES = [
  '',
  '<!DOCTYPE html>',
  '<!doctype html><body>',
  '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">',
  '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN"\n "http://www.w3.org/TR/xhtml1/DTD/xhtml1-strict.dtd">',
];

/** Tag soup: tags in any order, closed or not, among awkward texts. */
export function sloppyHtml({ tags = [], texts = [] }: { tags?: string[]; texts?: string[] } = {}) {
  const name = fc.oneof(
    { weight: 2, arbitrary: fc.constantFrom(...COMMON.split(' ')) },
    { weight: 1, arbitrary: fc.constantFrom(...RARE.split(' '), ...tags) },
  );
  const piece = fc.oneof(
    { weight: 5, arbitrary: fc.tuple(name, fc.constantFrom(...ATTRIBUTES)).map(([tag, rest]) => `<${tag}${rest}>`) },
    { weight: 3, arbitrary: name.map((tag) => `</${tag}>`) },
    { weight: 3, arbitrary: fc.constantFrom(...TEXTS, ...texts) },
  );
  return fc
    .tuple(fc.constantFrom(...DOCTYPES), fc.array(piece, { maxLength: 40, size: 'max' }))
    .map(([doctype, pieces]) => doctype + pieces.join(''));
}
