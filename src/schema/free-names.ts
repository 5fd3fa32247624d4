import type { GraphQLSchema } from 'graphql';

/** Names for the parts of the core that came after the first release. One that a source has already taken gets a `_`. */
export class FreeNames {
  private readonly types: Set<string>;

  /** `taken` is the schema without those parts. */
  constructor(private readonly taken?: GraphQLSchema) {
    this.types = new Set(Object.keys(taken?.getTypeMap() ?? {}));
  }

  /** Each call gives another name. */
  type(wanted: string): string {
    if (this.types.has(wanted)) return this.type(`${wanted}_`);
    this.types.add(wanted);
    return wanted;
  }

  field(root: 'query' | 'mutation' | 'subscription', wanted: string): string {
    return this.taken?.getRootType(root as never)?.getFields()[wanted] ? this.field(root, `${wanted}_`) : wanted;
  }
}
