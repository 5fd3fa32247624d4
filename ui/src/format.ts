import type { CostFragment } from './generated/graphql.js';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;
const relative = new Intl.RelativeTimeFormat('en');

export function ago(time: string): string {
  const ms = Date.now() - Date.parse(time);
  const [unit, size] = UNITS.find(([, each]) => ms >= each) ?? [];
  return unit && size ? relative.format(-Math.floor(ms / size), unit) : 'just now';
}

export function ahead(time: string): string {
  const ms = Date.parse(time) - Date.now();
  const [unit, size] = UNITS.find(([, each]) => ms >= each * 0.98) ?? [];
  if (unit && size) return relative.format(Math.round(ms / size), unit);
  return ms > 0 ? 'within a minute' : 'as soon as it can';
}

export function moment(time: string | number): string {
  return new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'medium' });
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.max(0, Math.round(ms))} ms`;
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

export function costText({ fetches, browserPages, modelTokens }: CostFragment): string {
  const parts = [
    fetches && counted(fetches, 'fetch', 'fetches'),
    browserPages && counted(browserPages, 'browser page'),
    modelTokens && counted(modelTokens, 'token'),
  ];
  return parts.filter(Boolean).join(', ') || 'No fetches';
}

/** `ROLLED_BACK` is "Rolled back". */
export function sentence(constant: string): string {
  return constant.charAt(0).toUpperCase() + constant.slice(1).toLowerCase().replaceAll('_', ' ');
}

export function withoutScheme(url: string): string {
  return url.replace(/^https?:\/\//, '').replace(/^([^/]+)\/$/, '$1');
}

export function pathOf(url: string): string {
  return url.replace(/^https?:\/\/[^/]+/, '') || '/';
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
