import type { JsonObject } from '../../../contracts/json.js';
import { percentDecoded } from '../../../contracts/url-template.js';

const PIECE = /(?<=^|[/=])[^/?&=#]+(?=$|[/?&#])/g;

/** `address`, with a placeholder for each segment or parameter that is an input's value. */
export function withInputs(address: string, inputs: JsonObject): string {
  const nameOf = (text: string): string | undefined =>
    Object.keys(inputs).find((name) => typeof inputs[name] !== 'object' && String(inputs[name]) === text);
  const whole = nameOf(address);
  if (whole) return `{{input.${whole}}}`;
  const [, origin = '', rest = ''] = /^(https?:\/\/[^/?#]*)?(.*)$/is.exec(address) ?? [];
  return (
    origin +
    rest.replace(PIECE, (piece, at: number) => {
      const name = nameOf(percentDecoded(rest[at - 1] === '=' ? piece.replaceAll('+', ' ') : piece));
      return name ? `{{input.${name}}}` : piece;
    })
  );
}

/** The parts of an address that look like a record's id, and that neither an input nor the present address has. */
export function newIdsIn(address: string, here: string, inputs: JsonObject): string[] {
  const idsOf = (url: string): string[] => {
    if (!URL.canParse(url)) return [];
    const { pathname, searchParams, hash } = new URL(url);
    const named = [...searchParams].flatMap(([name, value]) => (/^(p|post|item)$|id$/i.test(name) ? [value] : []));
    return [...`${pathname}/${/^#!?\//.test(hash) ? hash : ''}`.split('/').map(percentDecoded), ...named].filter(
      (part) => /\d/.test(part),
    );
  };
  const known = [...idsOf(here), ...Object.values(inputs).map(String)];
  return idsOf(address).filter((id) => !known.includes(id));
}

/** The parameters of an address whose values are inputs. */
export function queryOf(url: string, inputs: JsonObject): Record<string, string> {
  const entries = [...new URL(url).searchParams].flatMap(([parameter, value]) => {
    const name = Object.keys(inputs).find(
      (each) => value && typeof inputs[each] !== 'object' && String(inputs[each]) === value,
    );
    return name ? [[parameter, `{{input.${name}}}`]] : [];
  });
  return Object.fromEntries(entries);
}

/**
 * A template for the pages that are like this one. A segment is taken to vary when it has a digit, or when it is the
 * last and `varies` says that an input led here.
 */
export function pagePattern(url: string, inputs: JsonObject, varies: boolean): string {
  const segments = withInputs(new URL(url).pathname.replace(/(?<=.)\/$/, ''), inputs).split('/');
  const isNamed = segments.some((segment) => segment.startsWith('{{'));
  return segments
    .map((segment, index) => {
      if (!segment || segment.startsWith('{{')) return segment;
      const isLast = index === segments.length - 1;
      return /\d/.test(segment) || (varies && isLast && !isNamed) ? `{part${index}}` : segment;
    })
    .join('/');
}
