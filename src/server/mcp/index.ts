import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Gateway } from '../../gateway.js';
import { addBuildingTools, type RunCommand } from './building.js';
import { addDatasetTools } from './datasets.js';
import { addDoubtTools } from './doubts.js';
import { addReadingTools } from './reading.js';
import { addRunningTools } from './running.js';
import { Toolbox } from './toolbox.js';

const INSTRUCTIONS = `Sitegraph serves websites as typed GraphQL sources.
For one page, use fetch or extract. For a site that will be read again, build a source, which needs no model:
1. fetch a page of the kind that you want, and note the values that it shows.
2. add_source with those values. It writes source.ts, learns it, and shows a working query.
3. To add fields, lists or a second example, edit that source.ts and call learn_source.
4. Read the types with schema, and ask with query.
5. To keep all of a list and learn what changes, use save_dataset and sync_dataset.
6. If a value fails with a doubt, answer it with settle_doubt. If one is wrong, give the right one to correct.`;

/** Serves MCP on standard input and output, until `close`. */
export async function serveMcp(
  gateway: Gateway,
  version: string,
  runCommand: RunCommand,
): Promise<{ close(): Promise<void> }> {
  const server = new McpServer({ name: 'sitegraph', version }, { instructions: INSTRUCTIONS });
  const tools = new Toolbox(server, gateway);
  addReadingTools(tools);
  addBuildingTools(tools, runCommand);
  addDoubtTools(tools);
  addRunningTools(tools);
  addDatasetTools(tools);
  await server.connect(new StdioServerTransport());
  return server;
}
