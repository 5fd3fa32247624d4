import { responsePathAsArray } from 'graphql';
import type { RecordHandle } from '../contracts/extend.js';
import { type Failure, SitegraphError } from '../contracts/failure.js';
import { isFile, type LinkType, type ValueType } from '../contracts/field.js';
import type { Json, JsonObject } from '../contracts/json.js';
import type { Loaded, RecordData } from '../contracts/load.js';
import {
  type FieldResult,
  type FieldResults,
  type LinkedValues,
  type Provenance,
  valuesOf,
} from '../contracts/reading.js';
import { isTaughtByRows, lookupOf, mayRead, type Shape, type Source } from '../contracts/source.js';
import { fillTemplate } from '../contracts/url-template.js';
import { FileNode } from './files.js';
import { loaderFor } from './loaders.js';
import type { Path } from './reply.js';
import type { Branch } from './scope.js';

/** A field's provenance, as GraphQL shows it. */
export type FieldProvenance = Provenance & { field: string; cached: boolean };

/** The parent value of an object within a record. */
export interface Nested {
  record: RecordNode;
  from: Provenance;
  value: JsonObject;
}

/** The parent value of a record's fields. A field resolves from what is here, or else asks the entity's loader. */
export class RecordNode implements RecordHandle {
  constructor(
    readonly branch: Branch,
    readonly source: Source,
    readonly shape: Shape,
    private readonly results: FieldResults,
    /** The results came from the entity's own lookup, so a failure among them is final. */
    private readonly lookedUp = false,
  ) {}

  async get(field: string): Promise<Json> {
    const result = await this.result(this.known(field));
    if (result.state === 'failed') throw SitegraphError.from(result.failure);
    return result.state === 'found' ? result.value : null;
  }

  /** A field's GraphQL value. One that is already here makes no promise. */
  resolve(field: string, type: ValueType, path: Path): unknown {
    const result = this.result(field, path);
    return result instanceof Promise
      ? result.then((loaded) => this.show(loaded, type, path))
      : this.show(result, type, path);
  }

  /** A field that failed has no provenance, and is left out. */
  async provenance(fields: string[]): Promise<FieldProvenance[]> {
    const results = await Promise.all(fields.map((field) => this.result(this.known(field))));
    return results.flatMap((result, index) =>
      result.state === 'failed'
        ? []
        : { ...result.from, field: fields[index] as string, cached: !this.branch.waitedFor(result.from.runId) },
    );
  }

  /** Links become records, and objects keep their way back to this one. */
  present(value: Json | undefined, type: ValueType, from: Provenance, linked?: LinkedValues): unknown {
    if (value === null || value === undefined) return null;
    if (type.kind === 'array') return (value as Json[]).map((item) => this.present(item, type.of, from, linked));
    if (type.kind === 'object') return { record: this, from, value: value as JsonObject } satisfies Nested;
    if (isFile(type)) return new FileNode(this.branch, this.fileAt(String(value)));
    return type.kind === 'link' ? this.linked(value, type, from, linked?.[String(value)]) : value;
  }

  /** A workflow has no source whose rights its files could be fetched with. */
  private fileAt(url: string): FileNode['ref'] {
    return 'workflow' in this.source ? { url } : { url, source: this.source.name };
  }

  private known(field: string): string {
    const names = this.shape.fields.map(({ name }) => name);
    if (names.includes(field)) return field;
    throw new SitegraphError('BAD_INPUT', `${this.shape.name} has no field "${field}".`, {
      hint: `Its fields are ${names.join(', ')}.`,
    });
  }

  private show(result: FieldResult, type: ValueType, path: Path): unknown {
    if (result.state === 'failed') throw SitegraphError.from(result.failure);
    const { reply, whole } = this.branch.context;
    if (result.from.stale)
      reply.warn({ code: 'STALE', message: `${this.source.name} is not answering, so older values are given.` }, path);
    if (result.state === 'absent') return null;
    if (result.warning) {
      reply.warn(result.warning, path);
      whole?.warned?.(responsePathAsArray(path), result.warning);
    }
    return this.present(result.value, type, result.from, result.linked);
  }

  private result(field: string, path?: Path): FieldResult | Promise<FieldResult> {
    const { results, source, shape } = this;
    const own = results[field];
    if (own && (own.state !== 'failed' || this.lookedUp)) return own;
    const lookup = lookupOf(source, shape);
    const key = results[shape.key ?? ''];
    if (!lookup || key?.state !== 'found') return own ?? this.unread(field);
    const hasWay = mayRead(lookup, field) || (!own && isTaughtByRows(source, lookup, field));
    if (!hasWay && !this.isForModel(field)) return own ?? this.unread(field);
    const url = results.url?.state === 'found' ? String(results.url.value) : undefined;
    return loaderFor(this.branch, source, lookup)
      .load({ key: key.value, fields: [field], url, row: () => valuesOf(results) })
      .then((loaded) => {
        const result = this.fromLookup(loaded, field, key.from, path);
        // The row's failure may name a doubt, which says more than that the record's page has no rule either.
        return own && result.state === 'failed' && result.failure.code === 'NOT_LEARNED' ? own : result;
      });
  }

  /** A model can read a record's page for what the source gives no way to. */
  private isForModel(name: string): boolean {
    const { shape, results, branch } = this;
    if (!branch.context.services.hasModel || results[name] || !(shape.template || shape.key === 'url')) return false;
    return this.unread(name).state === 'failed' || shape.fields.some((field) => field.name === name && field.inferred);
  }

  private fromLookup(loaded: Loaded<RecordData>, field: string, from: Provenance, path?: Path): FieldResult {
    if (loaded.state === 'failed') return loaded;
    if (loaded.state === 'loaded') return loaded.fields[field] ?? this.unread(field);
    const key = valuesOf(this.results)[this.shape.key ?? ''];
    const { reply, whole } = this.branch.context;
    const gone: Failure = {
      code: 'NOT_FOUND',
      message: `The site has no ${this.shape.name} "${key}", though it names one.`,
    };
    if (whole?.isKept) return { state: 'failed', failure: gone };
    reply.warn(gone, path);
    return { state: 'absent', from };
  }

  /** Nothing can read this field. An API that leaves out an optional one says that there is none. */
  private unread(field: string): FieldResult {
    const from = Object.values(this.results).find((result) => result.state !== 'failed')?.from;
    const optional = this.shape.fields.find(({ name }) => name === field)?.optional;
    if (optional && from?.tier === 'API') return { state: 'absent', from };
    const name = `${this.source.name}.${this.shape.name}.${field}`;
    const failure: Failure =
      from?.tier === 'API'
        ? {
            code: 'DRIFT',
            message: `${name}: the api did not give it.`,
            hint: 'Return it, read it from the page, or make it optional.',
          }
        : {
            code: 'NOT_LEARNED',
            message: `${name}: the source gives no way to read it.`,
            hint: 'Give it an example, or a selector in read.',
          };
    return { state: 'failed', failure: { ...failure, field } };
  }

  private linked(value: Json, { entity }: LinkType, from: Provenance, known: JsonObject = {}): RecordNode {
    const [owner = '', name = ''] = entity.split('.');
    const { services, reply } = this.branch.context;
    const source = services.catalog.sources.get(owner);
    if (!source) throw new SitegraphError('FORBIDDEN', `This key may not read ${owner}.`);
    if (source.extend) reply.isRepeatable = false;
    const shape = source.shapes[name] as Shape;
    const { key = 'url', template, schemas } = shape;
    const numeric = ['int', 'number'].includes(shape.fields.find((field) => field.name === key)?.type.kind ?? '');
    const results: FieldResults = {};
    for (const [field, given] of Object.entries(known))
      results[field] = given === null ? { state: 'absent', from } : { state: 'found', value: given, from };
    results[key] = { state: 'found', value: numeric ? Number(value) : String(value), from };
    if (template && !schemas.url)
      results.url = { state: 'found', value: fillTemplate(template, { [key]: value }), from };
    return new RecordNode(this.branch, source, shape, results);
  }
}
