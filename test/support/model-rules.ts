// What the hosted APIs refuse, taken from their documentation. Each function names a request's first fault.

const words = (list: string) => list.split(' ');
const firstOf = (checks: [unknown, string][]) => checks.find(([broken]) => broken)?.[1];
const unknownKey = (body, known: string) => Object.keys(body).find((key) => !words(known).includes(key));
const badToolName = (tools) => tools.find(({ name }) => !/^[\w-]{1,64}$/.test(name ?? ''));

function nodesOf(schema) {
  const children = [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), schema.items ?? []].flat();
  return [schema, ...children.flatMap(nodesOf)];
}
const isObjectType = (node) => [node.type].flat().includes('object');
const optionalsOf = (node) => Object.keys(node.properties ?? {}).filter((name) => !node.required?.includes(name));

function strictFault(schema, keywords: string) {
  const nodes = nodesOf(schema);
  const keyword = nodes.map((node) => unknownKey(node, keywords)).find(Boolean);
  return firstOf([
    [schema.type !== 'object', 'schema: the root must be an object'],
    [keyword, `schema: ${keyword} is not supported`],
    [nodes.some((node) => !node.type && !node.anyOf), 'schema: every node needs a type'],
    [nodes.some((node) => isObjectType(node) && node.additionalProperties !== false), 'schema: objects must be closed'],
  ]);
}

const SHARED = 'type description title enum const properties required additionalProperties items anyOf format pattern';

export function anthropicFault(body, headers) {
  const tools = body.tools ?? [];
  const strictTools = tools.filter((tool) => tool.strict);
  const schemas = [...strictTools.map((tool) => tool.input_schema), body.output_config?.format?.schema ?? []].flat();
  const nodes = schemas.flatMap(nodesOf);
  const extra = unknownKey(body, 'model max_tokens messages system tools tool_choice output_config thinking stream');
  const last = body.messages.at(-1);
  const resumed = Array.isArray(last.content) && last.content[0]?.signature === 'c2ln';
  const schemaFault = schemas.map((schema) => strictFault(schema, SHARED)).find(Boolean);
  return firstOf([
    [!headers['anthropic-version'], 'anthropic-version: header is required'],
    [extra, `${extra}: not supported`],
    [!(Number.isInteger(body.max_tokens) && body.max_tokens > 0), 'max_tokens: must be a positive integer'],
    [body.tool_choice && body.tool_choice.type !== 'auto', 'tool_choice: forcing a tool is not supported'],
    [body.thinking && body.thinking.type !== 'adaptive', 'thinking: cannot be disabled or budgeted'],
    [last.role === 'assistant' && !resumed, 'messages: prefill is not supported'],
    [[body.system ?? []].flat().some((block) => block.text === ''), 'system: text blocks must be non-empty'],
    [JSON.stringify(body).split('"cache_control"').length > 5, 'cache_control: at most 4 blocks'],
    [badToolName(tools), 'tools: invalid name'],
    [tools.some((tool) => tool.input_schema?.type !== 'object'), 'tools: input_schema must be an object'],
    [strictTools.length > 20, 'tools: at most 20 strict tools'],
    [schemaFault, schemaFault],
    [nodes.filter((node) => node.anyOf || Array.isArray(node.type)).length > 16, 'schema: too many union types'],
    [nodes.flatMap(optionalsOf).length > 24, 'schema: too many optional properties'],
  ]);
}

function openaiSchemaFault(formats) {
  const keywords = `${SHARED} minimum maximum minItems maxItems`;
  const schemas = formats.filter((format) => format?.strict).map((format) => format.schema ?? format.parameters);
  return (
    schemas.map((schema) => strictFault(schema, keywords)).find(Boolean) ??
    firstOf([[schemas.flatMap(nodesOf).flatMap(optionalsOf).length, 'schema: every property must be required']])
  );
}

export function responsesFault(body) {
  const tools = body.tools ?? [];
  const extra = unknownKey(
    body,
    'model input instructions tools tool_choice text store max_output_tokens reasoning stream',
  );
  return (
    firstOf([
      [extra, `Unsupported parameter: ${extra}`],
      [body.max_output_tokens < 16, 'max_output_tokens: below the minimum of 16'],
      [badToolName(tools), 'tools: a function needs a name at its top level'],
      [body.text?.format && !body.text.format.name, 'text.format.name is required'],
    ]) ?? openaiSchemaFault([body.text?.format, ...tools])
  );
}

export function chatFault(body) {
  const tools = (body.tools ?? []).map((tool) => tool.function ?? {});
  const extra = unknownKey(
    body,
    'model messages tools response_format max_tokens max_completion_tokens stream stream_options',
  );
  return (
    firstOf([
      [extra, `Unsupported parameter: ${extra}`],
      [badToolName(tools), 'tools: a name is required under function'],
    ]) ?? openaiSchemaFault([body.response_format?.json_schema, ...tools])
  );
}
