import {
  type GraphQLSchema,
  type GraphQLType,
  getNullableType,
  isEnumType,
  isListType,
  isScalarType,
  type OperationDefinitionNode,
  typeFromAST,
} from 'graphql';
import { SitegraphError } from '../contracts/failure.js';
import { parsedJson } from '../contracts/json.js';

const NOT_TEXT = ['Int', 'Float', 'Boolean', 'SafeInt', 'JSON'];

/** Variables from a command line or a query string. Each text is read by its variable's type, so "007" stays a string. */
export function variablesFromText(
  schema: GraphQLSchema,
  operation: OperationDefinitionNode,
  pairs: Iterable<[string, string]>,
): Record<string, unknown> {
  const types = new Map(
    operation.variableDefinitions?.map(({ variable, type }) => [variable.name.value, typeFromAST(schema, type)]),
  );
  const variables: Record<string, unknown> = {};
  for (const [name, text] of pairs) {
    if (!types.has(name)) {
      throw new SitegraphError('BAD_INPUT', `The operation has no variable "${name}".`, {
        hint: `It has: ${[...types.keys()].join(', ') || 'none'}.`,
      });
    }
    const type = getNullableType(types.get(name));
    if (!isListType(type)) variables[name] = fromText(text, type);
    else
      variables[name] = text.startsWith('[')
        ? fromText(text)
        : [...((variables[name] ?? []) as unknown[]), fromText(text, getNullableType(type.ofType))];
  }
  return variables;
}

/** Text that is not JSON stays text, for GraphQL to refuse with the variable's name. */
function fromText(text: string, type?: GraphQLType): unknown {
  if (isEnumType(type) || (isScalarType(type) && !NOT_TEXT.includes(type.name))) return text;
  const json = parsedJson(text);
  return json === undefined ? text : json;
}
