import { z } from 'zod';
import { isObject, type Json, type JsonObject, parsedJson, stableJson } from './json.js';

const Written = z.union([z.string(), z.number(), z.boolean()]);

/** How an operation fills in and sends a form of its page. A text may hold `{name}` for an input. */
export const Form = z.strictObject({
  /** By a control's name or its label. */
  fill: z.record(z.string(), z.union([Written, z.array(Written)])).default({}),
  /** A button's caption or its name. */
  submit: z.string().min(1).optional(),
  /** Picks the form, where several fit. */
  css: z.string().min(1).optional(),
});
export type Form = z.output<typeof Form>;
export type FormConfig = z.input<typeof Form>;

/** A form's settings for one input. */
export interface Filling extends Omit<Form, 'fill'> {
  /** A control whose input was left out has no entry, and keeps what the page gave it. */
  values: JsonObject;
  /** All the controls that the form is known by. */
  keys: string[];
}

const SLOT = /\{(\w+)\}/g;
const WHOLE_SLOT = /^\{(\w+)\}$/;

/** The inputs that a form takes. */
export function slotsOf({ fill, css = '' }: Form): string[] {
  return [...Object.values(fill).flat(), css].flatMap(slotsIn);
}

function slotsIn(written: Json): string[] {
  return typeof written === 'string' ? [...written.matchAll(SLOT)].map((slot) => slot[1] as string) : [];
}

export function fillingOf({ fill, submit, css }: Form, input: JsonObject): Filling {
  const isGiven = (written: Json): boolean => slotsIn(written).every((name) => (input[name] ?? null) !== null);
  const filledIn = (written: Json): Json => {
    if (typeof written !== 'string') return written;
    // A tick, a list or a file keeps its type.
    const whole = WHOLE_SLOT.exec(written)?.[1];
    return whole ? (input[whole] as Json) : written.replace(SLOT, (_, name: string) => String(input[name]));
  };
  const values = Object.entries(fill).flatMap(([key, written]): [string, Json][] => {
    if (!Array.isArray(written)) return isGiven(written) ? [[key, filledIn(written)]] : [];
    return written.length && !written.some(isGiven) ? [] : [[key, written.filter(isGiven).flatMap(filledIn)]];
  });
  const inCss = (_: string, name: string): string =>
    String(input[name] ?? '').replace(/[^A-Za-z_]/gu, (sign) => `\\${sign.codePointAt(0)?.toString(16)} `);
  return { values: Object.fromEntries(values), keys: Object.keys(fill), submit, css: css?.replace(SLOT, inCss) };
}

/**
 * A page that answers a form has no address of its own, yet recipes, memories and fixtures know pages by address. So
 * its address ends in a fragment directive, which no site is sent: `/results#:~:input=…&page=2`.
 */
export interface FormAddress {
  address: string;
  /** The operation's input that led there. */
  input?: JsonObject;
  /** Which page of a list, from 2 on, if a form was sent to turn to it. */
  page?: number;
}

const DIRECTIVE = /#?:~:((?:input|page)=[^#]*)$/;

export function formAddress({ address, input, page }: FormAddress): string {
  const parts = [input && `input=${encodeURIComponent(stableJson(input))}`, page && `page=${page}`].filter(Boolean);
  const bare = address.replace(DIRECTIVE, '');
  return parts.length ? `${bare}${bare.includes('#') ? '' : '#'}:~:${parts.join('&')}` : bare;
}

export function parseFormAddress(url: string): FormAddress {
  const directive = DIRECTIVE.exec(url)?.[1];
  if (!directive) return { address: url };
  const parts = new URLSearchParams(directive);
  const input = parsedJson(parts.get('input') ?? '');
  return {
    address: url.replace(DIRECTIVE, ''),
    input: isObject(input) ? input : undefined,
    page: Number(parts.get('page')) || undefined,
  };
}
