// SVG and MathML inside a page.
import { ENDS_FOREIGN, FOREIGN, HOLDS_HTML, MATH_TEXT, SCOPE, SPECIAL, words } from './names.js';
import { MATHML, SVG } from './nodes.js';
import { type Attributes, isBlank, noAttributes } from './tokenizer.js';
import type { Tree } from './tree.js';

const byLowerCase = (list: string): Map<string, string> =>
  new Map(words(list).map((name) => [name.toLowerCase(), name]));

const SVG_TAGS = byLowerCase(
  'altGlyph altGlyphDef altGlyphItem animateColor animateMotion animateTransform clipPath feBlend feColorMatrix ' +
    'feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting feDisplacementMap feDistantLight ' +
    'feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur feImage feMerge feMergeNode feMorphology ' +
    'feOffset fePointLight feSpecularLighting feSpotLight feTile feTurbulence foreignObject glyphRef ' +
    'linearGradient radialGradient textPath',
);
const SVG_ATTRIBUTES = byLowerCase(
  'attributeName attributeType baseFrequency baseProfile calcMode clipPathUnits diffuseConstant edgeMode ' +
    'filterUnits glyphRef gradientTransform gradientUnits kernelMatrix kernelUnitLength keyPoints keySplines ' +
    'keyTimes lengthAdjust limitingConeAngle markerHeight markerUnits markerWidth maskContentUnits maskUnits ' +
    'numOctaves pathLength patternContentUnits patternTransform patternUnits pointsAtX pointsAtY pointsAtZ ' +
    'preserveAlpha preserveAspectRatio primitiveUnits refX refY repeatCount repeatDur requiredExtensions ' +
    'requiredFeatures specularConstant specularExponent spreadMethod startOffset stdDeviation stitchTiles ' +
    'surfaceScale systemLanguage tableValues targetX targetY textLength viewBox viewTarget xChannelSelector ' +
    'yChannelSelector zoomAndPan',
);
const MATH_ATTRIBUTES = byLowerCase('definitionURL');
const SVG_HOLDERS = new Set(words('desc foreignObject title'));
const MATH_TEXTS = new Set(words('mi mn mo ms mtext'));
const HTML_ENCODING = /^(?:text\/html|application\/xhtml\+xml)$/i;

/** How a lower-case name is spelt on an SVG or MathML element. */
export const foreignTagName = (name: string): string => SVG_TAGS.get(name) ?? name;
export const foreignAttributeName = (name: string): string =>
  SVG_ATTRIBUTES.get(name) ?? MATH_ATTRIBUTES.get(name) ?? name;

export function startForeign(tree: Tree, namespace: string): void {
  const { tag, attributes, selfClosing } = tree.token;
  const isSvg = namespace === SVG;
  const name = isSvg ? foreignTagName(tag.name) : tag.name;
  const element = tree.create(name, respell(attributes, isSvg ? SVG_ATTRIBUTES : MATH_ATTRIBUTES), namespace);
  if (selfClosing) tree.attach(element, false);
  else tree.enterElement(element, FOREIGN | (isSvg ? svgClasses(name) : mathClasses(name, attributes)));
}

function svgClasses(name: string): number {
  return SVG_HOLDERS.has(name) ? SPECIAL | SCOPE | HOLDS_HTML : 0;
}

function mathClasses(name: string, { encoding = '' }: Attributes): number {
  if (name === 'annotation-xml') return SPECIAL | SCOPE | (HTML_ENCODING.test(encoding) ? HOLDS_HTML : 0);
  return MATH_TEXTS.has(name) ? SPECIAL | SCOPE | MATH_TEXT : 0;
}

function respell(attributes: Attributes, spellings: Map<string, string>): Attributes {
  const names = Object.keys(attributes);
  if (!names.some((name) => spellings.has(name))) return attributes;
  const respelt = noAttributes();
  for (const name of names) respelt[spellings.get(name) ?? name] = attributes[name] as string;
  return respelt;
}

/** Handles a token while the current element is foreign. False if the rules for HTML must have it. */
export function inForeign(tree: Tree): boolean {
  const { token, open } = tree;
  if (token.kind === 'end') return endForeign(tree);
  if (holdsHtml(tree)) return false;
  if (token.kind === 'text') {
    tree.addText(token.data);
    if (tree.framesetOk && !isBlank(token.data.replaceAll('\ufffd', ''))) tree.framesetOk = false;
    return true;
  }
  const { tag, attributes } = token;
  const isHtmlFont = tag.name === 'font' && (attributes.color ?? attributes.face ?? attributes.size) !== undefined;
  if (tag.classes & ENDS_FOREIGN || isHtmlFont) return leaveForeign(tree);
  startForeign(tree, open.current.namespace ?? SVG);
  return true;
}

function holdsHtml({ token, open }: Tree): boolean {
  const name = token.kind === 'start' ? token.tag.name : '';
  if (open.is(open.top, MATH_TEXT)) return name !== 'mglyph' && name !== 'malignmark';
  if (open.is(open.top, HOLDS_HTML)) return true;
  return name === 'svg' && open.current.name === 'annotation-xml' && open.current.namespace === MATHML;
}

function leaveForeign({ open }: Tree): false {
  while (open.is(open.top, FOREIGN) && !open.is(open.top, HOLDS_HTML | MATH_TEXT)) open.pop();
  return false;
}

function endForeign(tree: Tree): boolean {
  const { open } = tree;
  const { name } = tree.token.tag;
  if (name === 'p' || name === 'br') return leaveForeign(tree);
  const svgName = foreignTagName(name);
  for (let place = open.top; open.is(place, FOREIGN); place--) {
    const found = open.at(place).name;
    if (found === name || found === svgName) return open.close(place);
    open.spend(1);
  }
  return false;
}
