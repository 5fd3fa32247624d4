import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { CLI, tempFolder } from './gateway.js';

/** The official client on `sitegraph mcp`, in an empty folder. `call` gives a tool's text, and throws if it failed. */
export async function startMcp(flags: string[] = []) {
  const cwd = tempFolder();
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, 'mcp', '--only-hosts', '127.0.0.1', ...flags],
      cwd,
    }),
  );
  onTestFinished(() => client.close());
  async function call(name: string, args: Record<string, unknown> = {}) {
    const { content, isError } = await client.callTool({ name, arguments: args }, undefined, { timeout: 200_000 });
    if (isError) throw new Error(content[0].text);
    return content[0].text as string;
  }
  return { client, cwd, call };
}
