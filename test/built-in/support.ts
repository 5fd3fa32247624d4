import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, onTestFinished } from 'vitest';
import { errorsOf, startGateway } from '../support/gateway.js';
import { type Reply, type Route, startSite, type Visit } from '../support/site.js';

export function readSpec(file: string) {
  return readFileSync(new URL(`specs/generated/${file}`, import.meta.url), 'utf8');
}

/** A maker's schemas, by name. */
export function loadSpec(file: string) {
  const { definitions } = JSON.parse(readSpec(file));
  const checker = (options) =>
    new Ajv({ strict: false, validateFormats: false, validateSchema: false, inlineRefs: false, ...options }).addSchema(
      { definitions },
      'spec',
    );
  // In an address, every value is text.
  const [exact, fromText] = [checker({}), checker({ coerceTypes: 'array' })];

  /** `given`, with something for each required part that it lacks. */
  function fill(schema, given) {
    if (given === null) return null;
    if (schema.$ref) return fill(definitions[schema.$ref.split('/').at(-1)], given);
    const options = schema.anyOf ?? schema.oneOf;
    if (options) return fill(options.find(({ type }) => type === typeof given) ?? options[0], given);
    if (schema.type === 'array') return (given ?? []).map((item) => fill(schema.items, item));
    if (!schema.properties)
      return given ?? schema.enum?.[0] ?? { string: 'x', boolean: false, object: {} }[schema.type] ?? 1;
    const names = [...(schema.required ?? []), ...Object.keys(given ?? {})];
    return Object.fromEntries(names.map((name) => [name, fill(schema.properties[name], given?.[name])]));
  }

  return {
    fill: (name: string, given) => fill(definitions[name], given),
    faultsOf(name: string, value, inAddress = false) {
      const validate = (inAddress ? fromText : exact).getSchema(`spec#/definitions/${name}`);
      if (!validate) return [`The specification has no ${name}.`];
      return validate(structuredClone(value)) ? [] : [`${name}: ${exact.errorsText(validate.errors)}`];
    },
  };
}

export interface Endpoint {
  /** The names of the schemas of its parameters (those of the path and the query), its body and its reply. */
  params?: string;
  body?: string;
  reply: string;
  answer(request: { params; body; visit: Visit }): Exclude<Reply, string>;
}

/** A route that serves `METHOD /path/{name}` endpoints, and fails the test if anything breaks the specification. */
export function checkedRoute(spec: ReturnType<typeof loadSpec>, endpoints: Record<string, Endpoint>) {
  const faults: string[] = [];
  onTestFinished(() => expect(faults).toEqual([]));
  return (visit: Visit) => {
    const line = `${visit.method} ${visit.url.pathname}`;
    for (const [template, endpoint] of Object.entries(endpoints)) {
      const match = new RegExp(`^${template.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)').replaceAll('*', '[^/]+')}$`).exec(
        line,
      );
      if (!match) continue;
      const params = { ...match.groups, ...Object.fromEntries(visit.url.searchParams) };
      const body = visit.body ? JSON.parse(visit.body) : undefined;
      const reply = endpoint.answer({ params, body, visit });
      if (endpoint.params) faults.push(...spec.faultsOf(endpoint.params, params, true));
      if (endpoint.body) faults.push(...spec.faultsOf(endpoint.body, { ...match.groups, ...body }));
      if ((reply.status ?? 200) < 300) faults.push(...spec.faultsOf(endpoint.reply, reply.json));
      return reply;
    }
    faults.push(`There is no endpoint ${line}.`);
    return { status: 404 };
  };
}

/** A gateway whose built-in source `name` is pointed at a local server, with the profile `me`. */
export async function startSource(name: string, route: Route, secrets: object) {
  const site = await startSite({ '*': route });
  const gateway = await startGateway({ use: [name], origin: { [name]: site.origin } });
  expect(gateway.services.catalog.problems).toEqual([]);
  const save =
    'mutation($origin: URL!, $secrets: JSON) { saveProfile(id: "me", origin: $origin, secrets: $secrets) { id } }';
  expect((await gateway.query(save, { origin: site.origin, secrets })).errors).toBeUndefined();
  const ask = (selection: string) => gateway.query(`{ ${name}(profile: "me") { ${selection} } }`);

  async function dataOf(pending) {
    const { data, errors } = await pending;
    expect(errors).toBeUndefined();
    return Object.values(data)[0];
  }

  return {
    site,
    gateway,
    ask,
    read: (selection: string) => dataOf(ask(selection)),
    write: (field: string) => dataOf(gateway.query(`mutation { ${field} }`)),
    codesOf: async (selection: string) => errorsOf(await ask(selection)).map((error) => error.split(' ')[0]),
    /** The next request alone gets this reply. */
    interrupt(reply: Reply) {
      site.routes['*'] = () => {
        site.routes['*'] = route;
        return reply;
      };
    },
  };
}

/** Two items a page, whatever was asked for, as a service may. */
export function slice<Item>(items: Item[], from: string | number | null | undefined) {
  const start = Number(from ?? 0);
  return { items: items.slice(start, start + 2), next: start + 2 < items.length ? String(start + 2) : undefined };
}

export const FIVE = [1, 2, 3, 4, 5];
