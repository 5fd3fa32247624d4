import { expect, it } from 'vitest';
import { errorsOf } from '../support/gateway.js';
import { checkedRoute, FIVE, loadSpec, slice, startSource } from './support.js';

const spec = loadSpec('gmail.json');
const BASE = '/gmail/v1/users/{userId}';
const RENEWABLE = {
  token: 'ya29.old',
  refresh_token: 'good-refresh',
  client_id: 'the-app',
  client_secret: 'app-secret',
};
const data = (text, encoding: BufferEncoding = 'utf8') => ({ data: Buffer.from(text, encoding).toString('base64url') });
const html = { mimeType: 'text/html', filename: '', body: data('<p>Grüße &amp; more</p>') };
const BODIES = {
  m1: [
    { mimeType: 'multipart/alternative', parts: [{ mimeType: 'text/plain', body: data('Grüße???') }, html] },
    { mimeType: 'text/plain', filename: 'notes.txt', body: { attachmentId: 'a1', size: 12 } },
  ],
  m2: [html],
  m3: [
    {
      mimeType: 'text/plain',
      headers: [{ name: 'Content-Type', value: 'text/plain; charset="ISO-8859-1"' }],
      body: data('Café', 'latin1'),
    },
  ],
  m4: [{ mimeType: 'text/plain', body: { attachmentId: 'long' } }],
};
const message = (id) => ({
  id,
  threadId: 't1',
  labelIds: ['INBOX', 'UNREAD'],
  snippet: 'It&#39;s here',
  internalDate: '1772359200000',
  payload: {
    mimeType: 'multipart/mixed',
    headers: [
      { name: 'subject', value: `Subject ${id}` },
      { name: 'From', value: 'Ann <ann@acme.example>' },
    ],
    parts: BODIES[id],
  },
});
const refusal = (code, reason, headers = {}) => ({
  status: code,
  headers,
  json: { error: { code, message: reason, errors: [{ reason }] } },
});

function listed(name, all, { q, pageToken }) {
  const { items, next } = slice(all, pageToken);
  return { json: q === 'nothing' ? { resultSizeEstimate: 0 } : { [name]: items, nextPageToken: next } };
}

function renew({ body }) {
  const { token: _, ...wanted } = { ...RENEWABLE, grant_type: 'refresh_token' };
  const form = new URLSearchParams(body);
  const good = Object.entries(wanted).every(([name, value]) => form.get(name) === value);
  return good
    ? { json: { access_token: 'ya29.good', expires_in: 3599 } }
    : { status: 400, json: { error: 'invalid_grant' } };
}

function start(secrets: object = { token: 'ya29.good' }) {
  const route = checkedRoute(spec, {
    [`GET ${BASE}/messages`]: {
      params: 'MessagesList',
      reply: 'ListMessagesResponse',
      answer: ({ params }) =>
        listed(
          'messages',
          FIVE.map((n) => ({ id: `m${n}`, threadId: 't1' })),
          params,
        ),
    },
    [`GET ${BASE}/messages/{id}`]: {
      params: 'MessagesGet',
      reply: 'Message',
      answer: ({ params: { id } }) => (id === 'gone' ? refusal(404, 'notFound') : { json: message(id) }),
    },
    [`GET ${BASE}/messages/{messageId}/attachments/{id}`]: {
      params: 'MessagesAttachmentsGet',
      reply: 'MessagePartBody',
      answer: () => ({ json: data('A long text') }),
    },
    [`GET ${BASE}/threads`]: {
      params: 'ThreadsList',
      reply: 'ListThreadsResponse',
      answer: ({ params }) =>
        listed(
          'threads',
          FIVE.map((n) => ({ id: `t${n}`, snippet: 'Hi' })),
          params,
        ),
    },
    [`GET ${BASE}/threads/{id}`]: {
      params: 'ThreadsGet',
      reply: 'Thread',
      answer: ({ params: { id } }) => ({ json: { id, messages: ['m1', 'm2'].map(message) } }),
    },
    [`GET ${BASE}/labels`]: {
      params: 'LabelsList',
      reply: 'ListLabelsResponse',
      answer: () => ({ json: { labels: ['INBOX', 'UNREAD'].map((id) => ({ id, name: id, type: 'system' })) } }),
    },
    'POST /gmail/v1/users/me/drafts': {
      body: 'Draft',
      reply: 'Draft',
      answer: () => ({ json: { id: 'r1', message: { id: 'm9', threadId: 't9' } } }),
    },
  });
  const guarded = (visit) => {
    if (visit.url.pathname === '/token') return renew(visit);
    return visit.headers.authorization === 'Bearer ya29.good' ? route(visit) : refusal(401, 'authError');
  };
  return startSource('gmail', guarded, secrets);
}

it('pages through messages, and loads none while only ids are selected', async () => {
  const { site, read } = await start();
  const { messages } = await read('messages(query: "from:ann", label: "INBOX") { end nodes { id thread { id } } }');
  expect(messages).toEqual({ end: 'EXHAUSTED', nodes: FIVE.map((n) => ({ id: `m${n}`, thread: { id: 't1' } })) });
  expect(site.visits).toHaveLength(3);
  expect(Object.fromEntries(site.visits[0].url.searchParams)).toMatchObject({ q: 'from:ann', labelIds: 'INBOX' });
});

it('reads headers, labels and attachments', async () => {
  const { site, read } = await start();
  const { message } = await read(
    'message(id: "m1") { subject from cc date snippet unread html labels { name } attachments { filename size } }',
  );
  expect(message).toEqual({
    subject: 'Subject m1',
    from: 'Ann <ann@acme.example>',
    cc: null,
    date: expect.stringMatching(/^2026-03-01T10:00:00/),
    snippet: "It's here",
    unread: true,
    html: '<p>Grüße &amp; more</p>',
    labels: [{ name: 'INBOX' }, { name: 'UNREAD' }],
    attachments: [{ filename: 'notes.txt', size: 12 }],
  });
  expect(site.visits).toHaveLength(2);
});

it('finds the text in a nested part, in HTML, in another charset, and kept apart', async () => {
  const { read } = await start();
  const { messages } = await read('messages { nodes { text } }');
  expect(messages.nodes.map(({ text }) => text)).toEqual(['Grüße???', 'Grüße & more', 'Café', 'A long text', null]);
});

it("reads a thread's messages with one request, and a label's threads", async () => {
  const { site, read } = await start();
  expect(await read('thread(id: "t1") { messages { subject } }')).toEqual({
    thread: { messages: [{ subject: 'Subject m1' }, { subject: 'Subject m2' }] },
  });
  expect(site.visits).toHaveLength(1);
  const { labels } = await read('labels(first: 1) { nodes { threads { nodes { id snippet } } } }');
  expect(labels.nodes[0].threads.nodes).toEqual(FIVE.map((n) => ({ id: `t${n}`, snippet: 'Hi' })));
});

it('tells an empty list and a missing message from a failure', async () => {
  const { read } = await start();
  expect(await read('messages(query: "nothing") { nodes { id } } message(id: "gone") { id }')).toEqual({
    messages: { nodes: [] },
    message: null,
  });
});

it('waits out a 403 that is a rate limit, reports a long one, and tells both from a missing scope', async () => {
  const { read, codesOf, interrupt } = await start();
  interrupt(refusal(403, 'userRateLimitExceeded'));
  expect(await read('message(id: "m1") { id }')).toEqual({ message: { id: 'm1' } });
  interrupt(refusal(403, 'insufficientPermissions'));
  expect(await codesOf('labels { end }')).toEqual(['FORBIDDEN']);
  interrupt(refusal(429, 'rateLimitExceeded', { 'retry-after': '600' }));
  expect(await codesOf('labels { end }')).toEqual(['RATE_LIMITED']);
});

it('renews an expired token once for all who meet it, and keeps the new one', async () => {
  const { site, read } = await start(RENEWABLE);
  const data = await read('a: message(id: "m1") { id } b: message(id: "m2") { id } c: message(id: "m3") { id }');
  expect(data).toEqual({ a: { id: 'm1' }, b: { id: 'm2' }, c: { id: 'm3' } });
  await read('labels { end }');
  expect([site.hits('/token'), site.hits('/gmail/v1/users/me/labels')]).toEqual([1, 1]);
});

it.each([
  ['cannot be renewed', { token: 'ya29.old' }],
  ['Google will not renew', { ...RENEWABLE, refresh_token: 'old-refresh' }],
])('reports an expired token that %s', async (_, secrets) => {
  const { codesOf } = await start(secrets);
  expect(await codesOf('messages { end }')).toEqual(['LOGIN_REQUIRED']);
});

it('saves a draft once, with a subject that stays in its header', async () => {
  const { site, write } = await start(RENEWABLE);
  const subject = 'Grüße aus Köln 🪁\r\nBcc: bob@acme.example';
  const draft = await write(
    `gmailCreateDraft(profile: "me", to: "ann@acme.example", subject: ${JSON.stringify(subject)}, body: "Schön\\nso") { id message { id } }`,
  );
  expect(draft).toEqual({ id: 'r1', message: { id: 'm9' } });
  expect(site.requestedPaths()).toEqual(['/token', '/gmail/v1/users/me/drafts']);
  const [head, body] = Buffer.from(JSON.parse(site.visits[1].body).message.raw, 'base64url')
    .toString()
    .split('\r\n\r\n');
  const decoded = (text) => Buffer.from(text, 'base64').toString();
  expect(head.match(/^[\w-]+(?=:)/gm)).toEqual([
    'To',
    'Subject',
    'MIME-Version',
    'Content-Type',
    'Content-Transfer-Encoding',
  ]);
  expect([...head.matchAll(/=\?UTF-8\?B\?(.*?)\?=/g)].map(([, word]) => decoded(word)).join('')).toBe(subject);
  expect(decoded(body)).toBe('Schön\r\nso');
});

it('refuses a recipient that is no address', async () => {
  const { site, gateway } = await start();
  const result = await gateway.query(
    'mutation { gmailCreateDraft(profile: "me", to: "ann\\nBcc: bob@acme.example", subject: "", body: "") { id } }',
  );
  expect(errorsOf(result)).toEqual(['BAD_INPUT gmailCreateDraft']);
  expect(site.visits).toEqual([]);
});
