import type { JsonObject } from '../../../contracts/json.js';
import { inputsIn, type Target } from '../../../contracts/steps.js';
import type { Place, Tab } from '../../../contracts/tab.js';
import { newIdsIn } from './addresses.js';
import { generalTarget } from './general-target.js';

/** Why the agent took this element, in its own word. */
export const PICKS = ['fixed', 'input', 'first', 'judged'] as const;
export type Pick = (typeof PICKS)[number];

/** What makes a target one record's own, so that it would reach that record whatever the inputs. */
export interface Particular {
  why: string;
  /** The words that it goes by. An objective that names them asks for that very record. */
  words?: string;
}

export interface Aim {
  target: Target;
  particular?: Particular;
  /** The words of a link that may be a record's title. They are one if the page that it opens is named so. */
  title?: string;
}

export interface Aiming {
  inputs: JsonObject;
  pick?: Pick;
  /** An input has brought up this page, so what it lists may differ next time. */
  isLed: boolean;
}

const WHOLE_INPUT = /^\{\{input\.\w+\}\}$/;
const ID_IN_CSS = /\[(href|action|value)="[^"]*\d/;

/**
 * A target for a ref: the page's furniture, a function of the inputs, or a place in a list. The agent's word for it is
 * checked against the page, and any other target still serves this once.
 */
export async function aimAt(tab: Tab, ref: string, aiming: Aiming): Promise<Aim> {
  const { inputs, pick, isLed } = aiming;
  const target = await generalTarget(tab, ref, inputs);
  const place = await tab.placeOf?.(ref, inputs);
  const { row, text = target.name ?? target.text ?? '', href } = place ?? {};
  const particular = (why: string, words?: string): Aim => ({ target, particular: { why, words } });

  if (pick === 'judged') return particular(`the agent chose "${text}" by its own judgement`);
  if (pick === 'first')
    return row?.first ? { target: row.first } : particular(`"${text}" is not the first row of a list`);

  const rowText = target.within?.text;
  const isInNamedRow = rowText !== undefined && WHOLE_INPUT.test(rowText);
  const isPinned = isPinnedDown(target, place);
  if (!isPinned && (isByInput(target, place) || (isInNamedRow && (!href || row?.isShared)))) return { target };

  const hasId = href !== undefined && newIdsIn(href, tab.page.url(), inputs).length > 0;
  if (isPinned || pick === 'input' || (place && isOfRecord(place, hasId, aiming))) {
    if (row?.byInput) return { target: row.byInput };
    const words = target.css && isPinned ? undefined : isPinned ? rowText : text;
    return particular(
      `no input or place in a list explains the choice of "${rowText && isPinned ? rowText : text}"`,
      words,
    );
  }
  const steady = pick === 'fixed' || place?.isNavigation ? place?.steady : undefined;
  return {
    target: steady ?? target,
    ...(hasId && (isLed || pick !== 'fixed') && !place?.isNavigation && { title: text }),
  };
}

/** Its words or its address are an input's. Other words beside the input in a row's link are the rest of a title. */
function isByInput({ within: _, ...own }: Target, place: Place | undefined): boolean {
  if (!inputsIn(own).length) return false;
  const words = own.name ?? own.text;
  return words === undefined || WHOLE_INPUT.test(words) || !place?.href || !place.row || place.isNavigation;
}

/** It is told from its like by an id, by a position or by a neighbour's text. */
function isPinnedDown({ css = '', within }: Target, place: Place | undefined): boolean {
  if (ID_IN_CSS.test(css) && !inputsIn(css).length) return true;
  if (!place?.row || place.isNavigation || place.row.count < 2) return false;
  const isByNeighbour = within?.text !== undefined && !WHOLE_INPUT.test(within.text);
  return css.includes(':nth-of-type') || (isByNeighbour && (!place.isField || place.row.isShared));
}

function isOfRecord({ row, isField, isNavigation, href }: Place, hasId: boolean, { pick, isLed }: Aiming): boolean {
  if (isField || isNavigation) return false;
  const isFixed = pick === 'fixed';
  if (!row) return hasId && isLed && !isFixed;
  if (row.count > 1) return hasId || (row.hasValues ? isLed || !isFixed : isLed && !isFixed);
  if (!href) return false;
  return hasId ? isLed || !isFixed : row.hasValues && isLed && !isFixed;
}
