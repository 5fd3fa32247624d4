import {
  type ArgumentNode,
  type ASTNode,
  type DocumentNode,
  type FragmentDefinitionNode,
  GraphQLError,
  type GraphQLSchema,
  Kind,
  Lexer,
  parse,
  print,
  type SelectionSetNode,
  Source,
  TokenKind,
  TypeInfo,
  type ValidationRule,
  validate,
  visit,
  visitWithTypeInfo,
} from 'graphql';
import { messageOf } from '../contracts/failure.js';
import { LIMITS } from '../contracts/limits.js';

const OPENING: string[] = [TokenKind.BRACE_L, TokenKind.BRACKET_L];
const CLOSING: string[] = [TokenKind.BRACE_R, TokenKind.BRACKET_R];

export function tooLarge(message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code: 'TOO_LARGE' } });
}

/** An error's message, with its place in the document if it has one. */
export function placed(error: unknown): string {
  const [place] = error instanceof GraphQLError ? (error.locations ?? []) : [];
  return place ? `Line ${place.line}, column ${place.column}: ${messageOf(error)}` : messageOf(error);
}

/** Parses a caller's document. One past the limits is refused here, since validating it is what would take the time. */
export function parseDocument(text: string | Source): DocumentNode {
  checkTokens(typeof text === 'string' ? new Source(text) : text);
  const document = parse(text);
  const fragments = fragmentsOf(document);
  let selections = 0;

  function walk({ selections: set }: SelectionSetNode, depth: number, spread: string[]): void {
    if (depth > LIMITS.queryDepth)
      throw tooLarge(`The query is more than ${LIMITS.queryDepth} fields deep. Split it into several.`);
    for (const selection of set) {
      selections += 1;
      if (selections > LIMITS.queryFields)
        throw tooLarge(`The query selects more than ${LIMITS.queryFields} fields. Split it into several.`);
      if (selection.kind !== Kind.FRAGMENT_SPREAD) {
        if (selection.selectionSet) walk(selection.selectionSet, depth + Number(selection.kind === Kind.FIELD), spread);
        continue;
      }
      // An unknown fragment, or one that spreads itself, is for validation to name.
      const name = selection.name.value;
      const fragment = spread.includes(name) ? undefined : fragments[name];
      if (spread.length > LIMITS.queryNesting)
        throw tooLarge(`Fragments spread one another more than ${LIMITS.queryNesting} deep.`);
      if (fragment) walk(fragment.selectionSet, depth, [...spread, name]);
    }
  }

  for (const definition of document.definitions) if ('selectionSet' in definition) walk(definition.selectionSet, 1, []);
  return document;
}

/** GraphQL's validation, except that a key that is an integer, and so an `ID`, takes an `Int!` variable too. */
export function validateDocument(
  schema: GraphQLSchema,
  document: DocumentNode,
  rules?: readonly ValidationRule[],
): readonly GraphQLError[] {
  const errors = validate(schema, document, rules);
  if (!errors.length) return errors;
  const [info, keys] = [new TypeInfo(schema), new Set<ASTNode | undefined>()];
  const Argument = ({ value }: ArgumentNode): void => {
    if (info.getArgument()?.extensions.isIntegerKey) keys.add(value);
  };
  visit(document, visitWithTypeInfo(info, { Argument }));
  const isInteger = (node?: ASTNode): boolean =>
    node?.kind === Kind.VARIABLE_DEFINITION && /: (Safe)?Int(!| = -?\d)/.test(print(node));
  return errors.filter(({ nodes: [definition, usage] = [] }) => !(isInteger(definition) && keys.has(usage)));
}

/** The parser recurses, so nesting is measured before it starts. */
function checkTokens(source: Source): void {
  const lexer = new Lexer(source);
  for (let [tokens, depth] = [0, 0]; lexer.advance().kind !== TokenKind.EOF; tokens += 1) {
    depth += Number(OPENING.includes(lexer.token.kind)) - Number(CLOSING.includes(lexer.token.kind));
    if (depth > LIMITS.queryNesting)
      throw tooLarge(`The query nests more than ${LIMITS.queryNesting} deep. Split it into several.`);
    if (tokens > LIMITS.queryTokens)
      throw tooLarge(`The query has more than ${LIMITS.queryTokens} tokens. Pass long values as variables.`);
  }
}

export function fragmentsOf({ definitions }: DocumentNode): Record<string, FragmentDefinitionNode> {
  const fragments = definitions.filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION);
  return Object.assign(
    Object.create(null),
    Object.fromEntries(fragments.map((fragment) => [fragment.name.value, fragment])),
  );
}
