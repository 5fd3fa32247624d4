import {
  type DocumentNode,
  type FieldNode,
  type GraphQLNamedType,
  type GraphQLOutputType,
  type GraphQLSchema,
  getArgumentValues,
  getNamedType,
  getNullableType,
  getOperationAST,
  getVariableValues,
  isInterfaceType,
  isListType,
  isObjectType,
  type OperationTypeNode,
} from 'graphql';
import { fragmentsOf } from './document.js';
import { childrenOf, type Selecting } from './selection.js';

/** One field that an operation selects, with its fragments and variables resolved. */
export interface Selected {
  /** In the result: its alias, or else its name. */
  key: string;
  name: string;
  args: Record<string, unknown>;
  type?: GraphQLOutputType;
  isList: boolean;
  /** It leads further down a recursive type. */
  isBranch: boolean;
  children: Selected[];
}

export interface Operation {
  schema: GraphQLSchema;
  document: DocumentNode;
  operationName?: string | null;
  variableValues?: Record<string, unknown> | null;
}

/** What a valid document asks for. Undefined when it cannot run, which is for the executor to explain. */
export function selectionOf({
  schema,
  document,
  operationName,
  variableValues,
}: Operation): { type: OperationTypeNode; fields: Selected[] } | undefined {
  const operation = getOperationAST(document, operationName);
  const { coerced } = getVariableValues(schema, operation?.variableDefinitions ?? [], variableValues ?? {});
  if (!operation || !coerced) return undefined;
  const info: Selecting = { fragments: fragmentsOf(document), variableValues: coerced };

  function fieldsOf(parents: readonly Pick<FieldNode, 'selectionSet'>[], type?: GraphQLNamedType | null): Selected[] {
    const byKey = new Map<string, FieldNode[]>();
    for (const node of childrenOf(parents, info)) {
      const key = (node.alias ?? node.name).value;
      byKey.set(key, [...(byKey.get(key) ?? []), node]);
    }
    const owners = isInterfaceType(type) ? [type, ...schema.getPossibleTypes(type)] : isObjectType(type) ? [type] : [];
    return [...byKey].map(([key, nodes]) => {
      const [node] = nodes as [FieldNode];
      const name = node.name.value;
      const field = owners.map((owner) => owner.getFields()[name]).find(Boolean);
      const args = field ? getArgumentValues(field, node, coerced) : {};
      return {
        key,
        name,
        args,
        type: field?.type,
        isList: isListType(getNullableType(field?.type)),
        isBranch: field?.extensions.isBranch === true,
        children: fieldsOf(nodes, getNamedType(field?.type)),
      };
    });
  }

  return { type: operation.operation, fields: fieldsOf([operation], schema.getRootType(operation.operation)) };
}
