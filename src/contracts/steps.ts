import { z } from 'zod';
import { SitegraphError } from './failure.js';
import type { Json } from './json.js';
import { Selector } from './selector.js';
import { escapeRegExp } from './url-template.js';

/** It may hold `{{input.NAME}}`. The value of a `fill`, and nothing else, may hold `{{secret.NAME}}` too. */
const Text = z.string().max(100_000);
const FieldName = z.string().regex(/^[A-Za-z]\w*$/);

/** One element, as data. Every part that is given must hold. */
export const Target = z
  .strictObject({
    role: z
      .string()
      .regex(/^[a-z]+$/)
      .optional(),
    /** The accessible name. It needs a `role`. */
    name: Text.optional(),
    label: Text.optional(),
    placeholder: Text.optional(),
    text: Text.optional(),
    css: Text.optional(),
    /** `name`, `label`, `placeholder` and `text` need only be a part of the element's. */
    partial: z.boolean().optional(),
    /** The row or the form to look in: what `css` matches, if it holds an element with just this `text`. */
    within: z.strictObject({ css: Text, text: Text.optional() }).optional(),
    /** Of all that fit, the first that shows. Without it, exactly one must fit. */
    first: z.literal(true).optional(),
    /** CSS for the element of each frame on the way down. */
    frames: z.array(z.string()).optional(),
  })
  .refine(({ role, label, placeholder, text, css }) => role ?? label ?? placeholder ?? text ?? css, {
    error: 'needs a role, label, placeholder, text or css',
  })
  .refine(({ role, name }) => role !== undefined || name === undefined, { error: 'needs a role for its name' });
export type Target = z.infer<typeof Target>;

/** A state of the page, as data. */
export const PageState = z.strictObject({
  /** A URL template, such as `/issues/{number}`. Its host and any further parameters do not count. */
  url: Text.optional(),
  /** Parameters that the address must have, with these values. */
  query: z.record(z.string(), Text).optional(),
  visible: z.array(Target).optional(),
  absent: z.array(Target).optional(),
});
export type PageState = z.infer<typeof PageState>;

function step<const Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) {
  return z.strictObject({
    do: z.literal(kind),
    ...shape,
    /** The step could change something on the site, so a write is recorded as started before it. */
    effect: z.boolean().optional(),
    /** What the page must show just before it, or the step is not done. */
    requires: PageState.optional(),
  });
}

/** All that a recorded or a learned stage can do. Anything more is code, which people write. */
export const Step = z.discriminatedUnion('do', [
  /** The address may be relative to the site. */
  step('navigate', { url: Text }),
  step('back', {}),
  /** With `confirm`, a dialog that the click opens is accepted. */
  step('click', { target: Target, confirm: z.boolean().optional() }),
  step('hover', { target: Target }),
  step('fill', { target: Target, value: Text }),
  /** By an option's value or its label. */
  step('select', { target: Target, value: Text }),
  step('check', { target: Target, checked: z.union([z.boolean(), Text]) }),
  step('press', { key: z.string().regex(/^(\w+\+)*(\w+|\S)$/), target: Target.optional() }),
  /** To the target, or else by a screen. */
  step('scroll', { target: Target.optional(), direction: z.enum(['down', 'up']).optional() }),
  /** For the target to show, or else for a time, or else for the page to go quiet. */
  step('wait', { target: Target.optional(), ms: z.int().min(0).max(30_000).optional() }),
  /** Goes over to another window that the page has opened. */
  step('tab', { index: z.int().min(0) }),
  /** Files are given by content, so that no step can read this machine's. */
  step('upload', {
    target: Target,
    files: z.array(
      z.strictObject({ name: Text, mimeType: z.string().optional(), content: Text, base64: z.boolean().optional() }),
    ),
  }),
  /** Clicks, and takes the file that comes. Its text goes to `output`, if that is given. */
  step('download', { target: Target, output: FieldName.optional() }),
]);
export type Step = z.infer<typeof Step>;

/** What one step needs from its run. */
export interface StepScope {
  inputs: Readonly<Record<string, Json | undefined>>;
  /** What relative addresses resolve against. By default, the page's own address. */
  baseUrl?: string;
  /** Awaited before a step with `effect`, once its element has been found. */
  startEffect?(): Promise<void>;
}

export interface StepResult {
  download?: { name: string; url: string; bytes: Uint8Array };
}

/** A stage that a machine can write: recorded from a demonstration, or learned from an agent's run. */
export const StageData = z.strictObject({
  title: z.string().min(1),
  description: z.string().optional(),
  /** The operations or workflows that it serves. */
  for: z.union([z.string(), z.array(z.string())]).optional(),
  /** `false` for a stage with no step marked `effect` that still changes nothing. In a write, it is otherwise taken to. */
  writes: z.literal(false).optional(),
  /** It is the way to these fields alone. The others are read from the page as it was before. */
  leadsTo: z.array(z.string()).optional(),
  /** The title of a stage that must have run first. */
  after: z.string().optional(),
  /** Its rank among other ways to the same end. See `Stage`. */
  variant: z.int().min(1).optional(),
  match: PageState,
  steps: z.array(Step),
  /** What the page must show after the steps. */
  success: PageState.optional(),
  /** Output fields to take from the page after that. */
  read: z.record(FieldName, Selector).optional(),
  /** A URL template whose slots are output fields, to take from the page's address. */
  readUrl: z.string().optional(),
  /** The operation is complete after this stage. */
  done: z.boolean().optional(),
});
export type StageData = z.infer<typeof StageData>;

const PLACEHOLDER = /\{\{(input|secret)\.(\w+)\}\}/g;

export interface Filling {
  inputs: StepScope['inputs'];
  /** Without it, a secret's placeholder is refused. */
  secret?(name: string): string;
  /** Keeps a value as text in an address or a selector. `at` is where its placeholder stands. */
  escape?(value: string, at: number): string;
}

/** Fills placeholders in one pass, so that a value which looks like one stays as it is. */
export function fillPlaceholders(text: string, { inputs, secret, escape: escaped }: Filling): string {
  return text.replace(PLACEHOLDER, (placeholder, kind: string, name: string, at: number) => {
    if (kind === 'secret') {
      if (secret) return secret(name);
      throw new SitegraphError('FORBIDDEN', `${placeholder} can be typed into a field, and used nowhere else.`);
    }
    const value = Object.hasOwn(inputs, name) ? (inputs[name] ?? '') : '';
    const written = typeof value === 'object' ? JSON.stringify(value) : String(value);
    return escaped ? escaped(written, at) : written;
  });
}

export function placeholdersIn(text: string): { kind: 'input' | 'secret'; name: string }[] {
  return [...text.matchAll(PLACEHOLDER)].map(([, kind, name]) => ({
    kind: kind as 'input' | 'secret',
    name: name as string,
  }));
}

/** `text`, with a placeholder wherever an input's value stands in it as whole words. */
export function withPlaceholders(text: string, inputs: StepScope['inputs']): string {
  const values = Object.entries(inputs)
    .flatMap(([name, value]) =>
      (typeof value === 'string' && value) || typeof value === 'number' ? [{ name, value: String(value) }] : [],
    )
    .filter(({ value }) => value === text || value.length > 2)
    .sort((a, b) => b.value.length - a.value.length);
  if (!values.length) return text;
  const anyValue = values.map(({ value }) => escapeRegExp(value)).join('|');
  return text.replace(
    new RegExp(`(?<![\\p{L}\\p{N}])(?:${anyValue})(?![\\p{L}\\p{N}])`, 'gu'),
    (found) => `{{input.${values.find(({ value }) => value === found)?.name}}}`,
  );
}

/** As messages and events show it. */
export function describeTarget({ role, name, label, placeholder, text, css, within, first }: Target): string {
  const quoted = (word: string, value: string | undefined): string => (value === undefined ? '' : `${word} "${value}"`);
  const parts = [
    first && 'the first',
    role && (quoted(role, name) || role),
    quoted('label', label),
    quoted('placeholder', placeholder),
    quoted('text', text),
    css,
  ];
  return [...parts, within && `in ${within.css}`, quoted('with', within?.text)].filter(Boolean).join(' ');
}

export function describeState({ url, query = {}, visible = [], absent = [] }: PageState): string {
  const parts = [
    url && `the address ${url}`,
    ...Object.entries(query).map(([name, value]) => `the parameter ${name}=${value}`),
    ...visible.map(describeTarget),
    ...absent.map((target) => `no ${describeTarget(target)}`),
  ];
  return parts.filter(Boolean).join(', ');
}

export function hasQuery(url: string, { query = {} }: PageState, inputs: StepScope['inputs']): boolean {
  return Object.entries(query).every(([name, value]) =>
    new URL(url).searchParams.getAll(name).includes(fillPlaceholders(value, { inputs })),
  );
}

/** The names of the inputs that a step, a target or a state holds. */
export function inputsIn(data: unknown): string[] {
  return placeholdersIn(JSON.stringify(data)).flatMap(({ kind, name }) => (kind === 'input' ? [name] : []));
}
