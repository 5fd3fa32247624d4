// What a site file gets from `import … from 'sitegraph'`.

export { z } from 'zod';
export type { AdapterContext } from './contracts/adapter.js';
export type { AgentDefinition, ToolDefinition, ToolServices } from './contracts/agent.js';
export type { ExtendBuilder, ExtendRefs, RecordHandle } from './contracts/extend.js';
export { type Failure, type FailureCode, SitegraphError } from './contracts/failure.js';
export type { Money } from './contracts/field.js';
export type { Upload } from './contracts/file.js';
export type { MatchContext, Stage, StageContext } from './contracts/stage.js';
export type { AdapterRequest } from './contracts/web.js';
export { decodeBytes } from './engine/page/encoding.js';
export { type DateOptions, type MoneyOptions, parseDate, parseMoney } from './engine/page/values/index.js';
export { defineAgent, defineTool } from './sources/agent.js';
export { action, defineInterface, defineSource, entity, list, one, type SourceDefinition } from './sources/define.js';
export { file, link, money } from './sources/field-types.js';
export { defineStage } from './sources/stage.js';
export { defineWorkflow } from './sources/workflow.js';
