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
