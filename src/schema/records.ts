import type { FieldRef, InterfaceRef, ObjectRef } from '@pothos/core';
import { type Field, isRecursive, itemType, type ObjectType, unfolded } from '../contracts/field.js';
import { byName, stableJson } from '../contracts/json.js';
import { pascalCase, type Shape, type SharedInterface, type Source, typeNameOf } from '../contracts/source.js';
import type { FieldProvenance, Nested, RecordNode } from '../resolvers/record.js';
import { type Builder, type Fields, objectType, type Types } from './builder.js';
import { TierType } from './common.js';
import { RunType } from './runs.js';
import { type Composites, outputType } from './value-types.js';

export const ProvenanceType = objectType<FieldProvenance>('Provenance', 'Where a value came from.', (t, builder) => ({
  field: t.exposeString('field', { nullable: false }),
  tier: t.expose('tier', { type: TierType(builder), nullable: false }),
  url: t.expose('url', { type: 'URL', nullable: false }),
  fetchedAt: t.expose('fetchedAt', { type: 'DateTime', nullable: false }),
  cached: t.exposeBoolean('cached', { nullable: false }),
  stale: t.boolean({
    nullable: false,
    description: 'Older than asked for, since the site is down.',
    resolve: ({ stale }) => stale ?? false,
  }),
  inferred: t.boolean({
    nullable: false,
    description: 'Judged by a model, not copied.',
    resolve: ({ inferred }) => inferred ?? false,
  }),
  confidence: t.exposeFloat('confidence', {
    description: 'The chance that a learned value is right. Null for adapters and selectors.',
  }),
  locator: t.exposeString('locator'),
  evidence: t.exposeString('evidence', { description: 'The text that the value was read from.' }),
  run: t.field({ type: RunType(builder), resolve: ({ runId }, _, { services }) => services.runs.get(runId) }),
}));

type RecordRef = ObjectRef<Types, RecordNode>;

/** The object types of all the sources' shapes. References come first, so that links may run in any direction. */
export class RecordTypes implements Composites {
  private readonly refs = new Map<string, RecordRef>();
  private readonly objects = new Map<ObjectType, ObjectRef<Types, Nested>>();
  private readonly interfaces = new Map<string, { shared: SharedInterface; ref: InterfaceRef<Types, RecordNode> }>();

  constructor(
    private readonly builder: Builder,
    sources: readonly Source[],
  ) {
    const shapes = sources.flatMap((source) => Object.values(source.shapes).map((shape) => ({ source, shape })));
    for (const { source, shape } of shapes)
      this.refs.set(`${source.name}.${shape.name}`, builder.objectRef(typeNameOf(source, shape)));
    for (const { source, shape } of shapes) this.implement(source, shape);
  }

  link(entity: string): RecordRef {
    return this.refs.get(entity) as RecordRef;
  }

  object(name: string, type: ObjectType): ObjectRef<Types, Nested> {
    const known = this.objects.get(type);
    if (known) return known;
    // It is known before its fields are made, since one of them may hold it.
    const ref = this.builder.objectRef<Nested>(name);
    this.objects.set(type, ref);
    return ref.implement({
      fields: (t) =>
        byName(this.served(unfolded(type)), (field) =>
          t.field({
            type: outputType(this.builder, field.type, name + pascalCase(field.name), this),
            description: field.description,
            extensions: { isBranch: isRecursive(field.type) },
            resolve: ({ record, value, from }) => record.present(value[field.name], field.type, from),
          }),
        ),
    });
  }

  /** A link to a source that did not load is left out. */
  private served(fields: Field[]): Field[] {
    return fields.filter(({ type }) => {
      const item = itemType(type);
      return item.kind !== 'link' || this.refs.has(item.entity);
    });
  }

  private implement(source: Source, shape: Shape): void {
    const interfaces = shape.interfaces.map((shared) => this.interface(shared));
    // GraphQL wants the interface's very type, so a field that one declares is made from its declaration.
    const inherited = interfaces.flatMap(({ shared }) => shared.fields);
    const fields = shape.fields.map((own) => {
      const declared = inherited.find(({ name }) => name === own.name);
      return declared ? { ...declared, description: own.description ?? declared.description } : own;
    });
    this.builder.objectType(this.link(`${source.name}.${shape.name}`), {
      description: shape.description,
      interfaces: interfaces.map(({ ref }) => ref),
      fields: (t) => this.fields(t, typeNameOf(source, shape), fields, shape.key),
    });
  }

  private interface(shared: SharedInterface): { shared: SharedInterface; ref: InterfaceRef<Types, RecordNode> } {
    const { name, description, fields } = shared;
    let known = this.interfaces.get(name);
    if (!known) {
      const ref = this.builder.interfaceRef<RecordNode>(name).implement({
        description,
        resolveType: ({ source, shape }) => typeNameOf(source, shape),
        fields: (t) => this.fields(t as unknown as Fields<RecordNode>, name, fields) as never,
      });
      known = { shared, ref };
      this.interfaces.set(name, known);
    } else if (stableJson(known.shared.fields) !== stableJson(fields)) {
      throw new Error(`Another source has a different interface named ${name}: define it in one file that both import`);
    }
    return known;
  }

  private fields(t: Fields<RecordNode>, owner: string, fields: Field[], key?: string): Record<string, FieldRef<Types>> {
    return {
      ...byName(this.served(fields), ({ name, type, description }) =>
        t.field({
          type: outputType(this.builder, type, owner + pascalCase(name), this),
          nullable: name !== key,
          description,
          resolve: (record, _, __, { path }) => record.resolve(name, type, path),
        }),
      ),
      _provenance: t.field({
        type: [ProvenanceType(this.builder)],
        description: 'Where these fields came from. A field that failed is left out.',
        args: { fields: t.arg.stringList({ required: true }) },
        resolve: (record, { fields: names }) => record.provenance(names),
      }),
    };
  }
}
