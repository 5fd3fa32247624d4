import { z } from 'zod';
import type { BrowserVerb } from '../../../contracts/agent.js';
import { withPlaceholders } from '../../../contracts/steps.js';
import { cut, type Verb, verb } from '../verb.js';
import { withInputs } from './addresses.js';
import { PICKS } from './aim.js';
import type { Drive } from './drive.js';

const ref = z.string().describe('The ref of an element on the current page, such as e12');
const pick = z
  .enum(PICKS)
  .optional()
  .describe(
    'Why this element. fixed: it is part of the site, whatever its data. input: it or its row shows an input. first: it is in the first row of a list, or the first that shows an input. judged: you compared or reasoned.',
  );
const onlyIf = z
  .array(z.string().min(1))
  .max(5)
  .optional()
  .describe(
    'For the step that makes a change: words on this page that the objective requires of the record, such as its state',
  );
const LONGEST_WAIT_SECONDS = 10;
const RESULT_CHARACTERS = 20_000;

/** Each verb is one step of the closed list, so that whatever the agent does can be learned. */
export function browserVerbs(drive: Drive): Record<BrowserVerb | 'evaluate', Verb> {
  // A secret that was scrubbed from a page reads {{secret:NAME}}, and a model may copy that spelling.
  const general = (text: string): string =>
    text.includes('{{') ? text.replaceAll('{{secret:', '{{secret.') : withPlaceholders(text, drive.inputs);
  return {
    navigate: verb(
      'navigate',
      'Opens an address. Where the page has a link to it, click that instead.',
      { url: z.string() },
      ({ url }) => drive.do({ do: 'navigate', url: addressOf(url, drive) }),
    ),
    click: verb(
      'click',
      'Clicks an element.',
      { ref, pick, onlyIf, confirm: z.boolean().optional().describe('Accept the dialog that the click opens') },
      ({ ref, confirm, ...reasons }) =>
        drive.on(ref, (target) => ({ do: 'click', target, ...(confirm && { confirm }) }), reasons),
    ),
    fill: verb('fill', "Replaces a field's text.", { ref, value: z.string() }, ({ ref, value }) =>
      drive.on(ref, (target) => ({ do: 'fill', target, value: general(value) })),
    ),
    select: verb(
      'select',
      'Chooses an option of a drop-down list by its label.',
      { ref, value: z.string() },
      ({ ref, value }) => drive.on(ref, (target) => ({ do: 'select', target, value: general(value) })),
    ),
    check: verb(
      'check',
      'Sets a checkbox, a switch or a radio button.',
      { ref, pick, checked: z.boolean().default(true) },
      ({ ref, checked, pick }) => drive.on(ref, (target) => ({ do: 'check', target, checked }), { pick }),
    ),
    press: verb(
      'press',
      'Presses a key, such as Enter or Escape, in an element or wherever the focus is.',
      { key: z.string().regex(/^(\w+\+)*(\w+|\S)$/), ref: ref.optional() },
      ({ key, ref }) =>
        ref ? drive.on(ref, (target) => ({ do: 'press', key, target })) : drive.do({ do: 'press', key }),
    ),
    hover: verb('hover', 'Moves the pointer over an element.', { ref }, ({ ref }) =>
      drive.on(ref, (target) => ({ do: 'hover', target })),
    ),
    scroll: verb(
      'scroll',
      'Shows the next or the previous part of a long page, or makes it load more.',
      { direction: z.enum(['down', 'up']).default('down') },
      async ({ direction }) =>
        drive.turn(direction === 'up' ? -1 : 1) ? 'Done.' : drive.do({ do: 'scroll', direction }),
    ),
    wait: verb(
      'wait',
      'Waits for a text to show, or for some seconds, or else until the page is quiet.',
      { text: z.string().optional(), seconds: z.number().min(0).max(LONGEST_WAIT_SECONDS).optional() },
      ({ text, seconds }) =>
        drive.do({
          do: 'wait',
          ...(text
            ? { target: { text: general(text), partial: true } }
            : seconds && { ms: Math.round(seconds * 1000) }),
        }),
    ),
    back: verb('back', 'Goes back one page.', {}, () => drive.do({ do: 'back' })),
    tabs: verb('tabs', 'Goes over to another open tab, by its number.', { index: z.int().min(0) }, ({ index }) =>
      drive.do({ do: 'tab', index }),
    ),
    upload: verb(
      'upload',
      'Gives a file field a file with this name and text.',
      { ref, name: z.string(), content: z.string() },
      ({ ref, name, content }) =>
        drive.on(ref, (target) => ({
          do: 'upload',
          target,
          files: [{ name: general(name), content: general(content) }],
        })),
    ),
    download: verb('download', 'Clicks an element and reads the file that comes.', { ref }, ({ ref }) =>
      drive.fetchFile(ref),
    ),
    evaluate: verb(
      'evaluate',
      'Evaluates a JavaScript expression in the page, and gives its value as JSON.',
      { expression: z.string() },
      async ({ expression }) => {
        const value = await drive.unrecorded(() => drive.tab.page.evaluate(expression));
        return cut(JSON.stringify(value) ?? 'undefined', RESULT_CHARACTERS);
      },
    ),
  };
}

/** An address on the current site is kept as a path, so that a learned stage survives the site's moving. */
function addressOf(url: string, { tab, inputs }: Drive): string {
  const here = tab.page.url();
  if (url.includes('{{') || !URL.canParse(url, here)) return url;
  const { origin, href } = new URL(url, here);
  const general = withInputs(href, inputs);
  return here.startsWith(`${origin}/`) && general.startsWith(origin) ? general.slice(origin.length) : general;
}
