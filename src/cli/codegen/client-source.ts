/** The text of the `client.ts` that `sitegraph codegen` writes. It needs only `fetch`, so it runs in browsers too. */
export const CLIENT_SOURCE = String.raw`/* eslint-disable */
// Written by "sitegraph codegen". Run that again instead of editing this.
import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import { print } from 'graphql';

export interface Result<Data> {
  /** Null with no error means that the site has no such value. Null with an error means that it could not be told. */
  data?: Data | null;
  errors?: { message: string; path?: (string | number)[]; extensions?: { code?: string; hint?: string } }[];
  extensions?: {
    cost: { fetches: number; browserPages: number; modelCalls: number; modelTokens: number; runs: string[] };
    warnings: { code: string; message: string; path: (string | number)[] }[];
  };
}

export interface ClientOptions {
  /** The gateway's GraphQL address. */
  url?: string;
  apiKey?: string;
}

type Rest<Variables> = {} extends Variables
  ? [variables?: Variables, signal?: AbortSignal]
  : [variables: Variables, signal?: AbortSignal];

export function createClient({ url = 'http://127.0.0.1:4000/graphql', apiKey }: ClientOptions = {}) {
  function send(document: TypedDocumentNode<any, any>, variables: unknown, accept: string, signal?: AbortSignal) {
    const headers = { accept, 'content-type': 'application/json', ...(apiKey ? { authorization: 'Bearer ' + apiKey } : {}) };
    return fetch(url, { method: 'POST', headers, body: JSON.stringify({ query: print(document), variables }), signal });
  }

  return {
    /** Runs a query or a mutation. */
    async query<Data, Variables>(
      document: TypedDocumentNode<Data, Variables>,
      ...[variables, signal]: Rest<NoInfer<Variables>>
    ): Promise<Result<Data>> {
      return (await (await send(document, variables, 'application/json', signal)).json()) as Result<Data>;
    },

    /** Follows a subscription over server-sent events. Leave the loop, or abort the signal, to end it. */
    async *subscribe<Data, Variables>(
      document: TypedDocumentNode<Data, Variables>,
      ...[variables, signal]: Rest<NoInfer<Variables>>
    ): AsyncGenerator<Result<Data>> {
      const reply = await send(document, variables, 'text/event-stream', signal);
      if (!reply.body || !reply.headers.get('content-type')?.startsWith('text/event-stream')) {
        return yield (await reply.json()) as Result<Data>;
      }
      const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
      try {
        for (let rest = '', chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
          const lines = (rest + chunk.value).split('\n');
          rest = lines.pop() ?? '';
          for (const line of lines) if (line.startsWith('data: {')) yield JSON.parse(line.slice(6));
        }
      } catch (error) {
        if (!signal?.aborted) throw error;
      } finally {
        await reader.cancel().catch(() => {});
      }
    },
  };
}
`;
