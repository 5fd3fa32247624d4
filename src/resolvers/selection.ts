import {
  type FieldNode,
  GraphQLIncludeDirective,
  type GraphQLResolveInfo,
  GraphQLSkipDirective,
  getDirectiveValues,
  Kind,
  type SelectionNode,
  valueFromASTUntyped,
} from 'graphql';
import type { Shape } from '../contracts/source.js';

export type Selecting = Pick<GraphQLResolveInfo, 'fragments' | 'variableValues'>;

/** The fields selected under `nodes`, through fragments and past `@skip` and `@include`. */
export function childrenOf(
  nodes: readonly Pick<FieldNode, 'selectionSet'>[],
  info: Selecting,
  name?: string,
): FieldNode[] {
  const spread = new Set<string>();
  const walk = (selection: SelectionNode): FieldNode[] => {
    if (getDirectiveValues(GraphQLSkipDirective, selection, info.variableValues)?.if === true) return [];
    if (getDirectiveValues(GraphQLIncludeDirective, selection, info.variableValues)?.if === false) return [];
    if (selection.kind === Kind.FIELD) return name === undefined || selection.name.value === name ? [selection] : [];
    if (selection.kind === Kind.INLINE_FRAGMENT) return selection.selectionSet.selections.flatMap(walk);
    if (spread.has(selection.name.value)) return [];
    spread.add(selection.name.value);
    return info.fragments[selection.name.value]?.selectionSet.selections.flatMap(walk) ?? [];
  };
  return nodes.flatMap((node) => node.selectionSet?.selections.flatMap(walk) ?? []);
}

/** The shape's fields that are selected under `nodes`, or whose provenance is. */
export function selectedFields(shape: Shape, nodes: readonly FieldNode[], info: GraphQLResolveInfo): string[] {
  const names = childrenOf(nodes, info).flatMap((node) => {
    const argument = node.name.value === '_provenance' && node.arguments?.[0];
    return argument ? valueFromASTUntyped(argument.value, info.variableValues) : node.name.value;
  });
  return shape.fields.map(({ name }) => name).filter((name) => names.includes(name));
}

/** The same for the rows of the connection that is being resolved. */
export function selectedRowFields(shape: Shape, info: GraphQLResolveInfo): string[] {
  const edges = childrenOf(info.fieldNodes, info, 'edges');
  return selectedFields(
    shape,
    [...childrenOf(info.fieldNodes, info, 'nodes'), ...childrenOf(edges, info, 'node')],
    info,
  );
}
