import fc from 'fast-check';
import { htmlSnapshot } from '../../src/contracts/snapshot.js';
import { all, checkCss, documentOf, htmlOf, matches, parseHtml } from '../../src/engine/page/dom.js';
import { flightProps } from '../../src/engine/page/embedded/flight.js';
import { literalsIn } from '../../src/engine/page/embedded/scripts.js';
import { literalAt } from '../../src/engine/page/script-literal.js';
import { textOf } from '../../src/engine/page/text.js';
import { randomCss, randomPage } from '../../test/support/random-css.js';
import { sloppyHtml } from '../../test/support/sloppy-html.js';

export interface Target {
  /** Inputs that are nearly right, to be spoiled. */
  seeds: fc.Arbitrary<string>;
  /** Pieces of its syntax, to be put in anywhere. */
  tokens: string[];
  /** Parses the input and uses the result, as the gateway would. It may throw only a SitegraphError. */
  run(input: string): void;
}

const json = fc.jsonValue({ maxDepth: 4 }).map((value) => JSON.stringify(value));
const reference = fc.constantFrom('$1', '$@2', '$0:props:a', '$1:0:3', '$L2', '$$', '$D2024', '$Q0', '$3', 'text');
const component = fc
  .tuple(
    fc.constantFrom('$L1', 'div', null, { toString: 1 }),
    fc.dictionary(
      fc.constantFrom('a', 'children', 'className', '__proto__'),
      fc.oneof(reference, fc.array(reference), fc.jsonValue({ maxDepth: 2 })),
    ),
  )
  .map(([tag, props]) => JSON.stringify(['$', tag, null, props]));
const PAGES = fc.sample(randomPage, { numRuns: 3, seed: 1 }).map(parseHtml);

export const TARGETS: Record<string, Target> = {
  html: {
    seeds: sloppyHtml({
      tags: ['select', 'plaintext', 'a', 'table'],
      texts: [
        '\0',
        '$RC("B:0","S:0")',
        '<template id="B:0">',
        '<div hidden id="S:0">',
        '<template shadowrootmode=open>',
        '<slot>',
        '<a data-cfemail=0a6b>',
      ],
    }),
    tokens: [
      '<',
      '>',
      '</',
      '/>',
      '<!--',
      '-->',
      '"',
      "'",
      '=',
      '&',
      '&#',
      '\0',
      '\r',
      '<table>',
      '<b>',
      '</b>',
      '<a>',
      '<p>',
      '<svg>',
      '<template>',
      '<script>',
      '<td>',
      '<form>',
    ],
    run(input) {
      const document = documentOf(htmlSnapshot('http://fuzz.test/', input));
      for (const element of all(document, '*'))
        if (
          element.children.some(
            (child, at) => child.parent !== element || child.prev !== (element.children[at - 1] ?? null),
          )
        )
          throw new Error(`The children of <${element.name}> are not linked as they are listed.`);
      htmlOf(document);
      textOf(document);
    },
  },
  selectors: {
    seeds: randomCss,
    tokens: [
      ' ',
      '>',
      '+',
      '~',
      ',',
      '(',
      ')',
      '[',
      ']',
      '"',
      '\\',
      '|',
      '*',
      ':',
      '::',
      ':is(',
      ':not(',
      ':has(',
      ':nth-child(',
      ' of ',
      '-9999999999n',
      ':scope',
      ':contains(',
      '\\0 ',
    ],
    run(input) {
      if (checkCss(input) !== undefined) return;
      for (const page of PAGES)
        for (const element of all(page, input).slice(0, 2)) [all(element, input), matches(element, input)];
    },
  },
  literals: {
    seeds: fc
      .tuple(
        fc.constantFrom(
          '',
          'var a = ',
          'window.__STATE__=',
          'dataLayer.push(',
          'x = JSON.parse(',
          'window.__NUXT__=(function(a,b){return ',
        ),
        json,
        fc.constantFrom('', ';', ')', '}(1,"x"));'),
      )
      .map((parts) => parts.join('')),
    tokens: [
      '{',
      '}',
      '[',
      ']',
      '(',
      ')',
      ',',
      ':',
      '"',
      "'",
      '`',
      '${',
      '\\',
      '\\u',
      '\\u{',
      '\\x',
      '/*',
      '*/',
      '//',
      '/',
      '<!--',
      ' ',
      '\n',
      '=',
      'a.',
      '1,',
      '!0',
      'void 0',
      '0x',
      'JSON.parse(',
      'decodeURIComponent(',
      'new Date(',
      '%',
      '__proto__',
    ],
    run: (input) => void JSON.stringify([literalAt(input, 0), literalAt(input, 0, { mend: true }), literalsIn(input)]),
  },
  props: {
    seeds: fc
      .array(
        fc.oneof(
          component,
          json,
          reference.map((text) => `"${text}"`),
          fc.constant('T3,abc'),
        ),
        { minLength: 1 },
      )
      .map((rows) => rows.map((row, id) => `${id.toString(16)}:${row}`).join('\n')),
    tokens: [
      '\n',
      ':',
      '0:',
      'T',
      'Tffffffffffff,',
      'T0,',
      '[',
      ']',
      '"$0"',
      '"$1",',
      '["$","$L1",null,{"a":',
      '}]',
      ':props',
      'é',
    ],
    run: (input) => void JSON.stringify(flightProps(input)),
  },
};
