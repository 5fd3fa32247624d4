import { type AdapterContext, action, defineSource, entity, link, list, one, z } from 'sitegraph';
import { call, ORIGIN, page, TOKEN_HOST } from './api.js';
import { type ApiMessage, rawMail, textOf, toMessage } from './mail.js';

// It goes into paths, so it is held to its form.
const id = z.string().regex(/^[\w-]+$/, 'Write the id alone');
const search = {
  query: z.string().optional().describe("Gmail's search syntax, such as: from:ann is:unread"),
  label: id.optional().describe("A label's id, such as INBOX"),
};

const Label = entity('Label', {
  key: 'id',
  auth: true,
  fields: { id, name: z.string(), type: z.enum(['system', 'user']) },
  batch: async (ids, ctx) => {
    const labels = await allLabels(ctx);
    return labels.filter((label) => ids.includes(label.id));
  },
});

const Message = entity('Message', {
  key: 'id',
  auth: true,
  fields: {
    id,
    thread: link('Thread'),
    subject: z.string().optional(),
    from: z.string().optional(),
    to: z.string().optional(),
    cc: z.string().optional(),
    date: z.iso.datetime().describe('When Gmail took it in'),
    snippet: z.string().optional(),
    text: z.string().optional().describe('The plain body, or else the text of the HTML one'),
    html: z.string().optional().describe('As its sender wrote it: clean it before you show it'),
    unread: z.boolean(),
    labels: z.array(link('Label')),
    attachments: z.array(z.object({ filename: z.string(), mimeType: z.string(), size: z.int().optional() })),
  },
  api: async ({ id }, ctx) => toMessage(ctx, await call(ctx, `/messages/${id}`, { query: { format: 'full' } })),
});

const Thread = entity('Thread', {
  description: 'A conversation.',
  key: 'id',
  auth: true,
  fields: { id, snippet: z.string().optional(), messages: z.array(link('Message')).describe('Oldest first') },
  api: async ({ id }, ctx) => {
    const thread = await call<{ messages: ApiMessage[] }>(ctx, `/threads/${id}`, { query: { format: 'full' } });
    const messages = await Promise.all(thread.messages.map((message) => toMessage(ctx, message)));
    return { messages, snippet: messages.at(-1)?.snippet };
  },
});

async function allLabels(ctx: AdapterContext): Promise<{ id: string }[]> {
  return (await call<{ labels?: { id: string }[] }>(ctx, '/labels')).labels ?? [];
}

export default defineSource({
  name: 'gmail',
  description: "One Gmail account's mail. It writes drafts, and sends nothing.",
  origin: ORIGIN,
  hosts: [TOKEN_HOST],
  robots: false,
  queries: {
    message: one(Message),
    messages: list(Message, {
      description: 'Mail, newest first. Any field but id and thread costs one request a message.',
      auth: true,
      input: search,
      on: { Label: { label: 'id' } },
      api: async ({ query, label }, ctx) => {
        const { items, next } = await page<ApiMessage>(ctx, 'messages', { q: query, labelIds: label });
        return { items: items.map(({ id, threadId }) => ({ id, thread: threadId })), next };
      },
    }),
    thread: one(Thread),
    threads: list(Thread, {
      description: 'Conversations, newest first.',
      auth: true,
      input: search,
      on: { Label: { label: 'id' } },
      api: async ({ query, label }, ctx) => {
        const { items, next } = await page<ApiMessage>(ctx, 'threads', { q: query, labelIds: label });
        return { items: items.map(({ id, snippet = '' }) => ({ id, snippet: textOf(ctx, snippet) })), next };
      },
    }),
    labels: list(Label, { auth: true, api: (_, ctx) => allLabels(ctx) }),
  },
  mutations: {
    createDraft: action({
      description: 'Saves a plain-text draft.',
      auth: true,
      input: { to: z.array(z.email()), cc: z.array(z.email()).optional(), subject: z.string(), body: z.string() },
      output: { id: z.string().describe("The draft's id"), message: link('Message') },
      api: async (mail, ctx) => {
        const json = { message: { raw: rawMail(mail) } };
        const { id, message } = await call<{ id: string; message: ApiMessage }>(ctx, '/drafts', { json });
        return { id, message: { id: message.id, thread: message.threadId } };
      },
    }),
  },
});
