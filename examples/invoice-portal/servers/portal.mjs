// An energy supplier's portal: a password, a one-time code, and each account's own invoices.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { accounts, validCodes } from './accounts.mjs';
import { invoicePage, invoicePdf, layout, listPage, loginPage } from './pages.mjs';

const sessions = new Map();
const redirect = (location) => ({ status: 303, headers: { location } });

/** What the portal has seen, for the example to check. */
export const seen = { disputes: [], logins: 0, browserRequests: 0 };

function checkPassword(form) {
  const account = accounts[form.get('user')];
  if (account?.password !== form.get('pass')) return { status: 401 };
  const id = randomUUID();
  sessions.set(id, { account, csrf: randomUUID(), verified: false });
  return { headers: { 'set-cookie': `sid=${id}; Path=/; HttpOnly` } };
}

function checkCode(session, form) {
  if (!session || !validCodes(session.account.totp).includes(form.get('otp'))) return { status: 401 };
  session.verified = true;
  seen.logins++;
  return {};
}

function privateReply({ account, csrf }, { pathname, searchParams }, form) {
  if (pathname === '/') return redirect('/invoices');
  if (pathname === '/invoices') return { body: listPage(account, Number(searchParams.get('page') ?? 1)) };
  const invoice = account.invoices.find(({ number }) => number === pathname.match(/NW-\d+/)?.[0]);
  if (!invoice) return { status: 404, body: layout(account, 'Not found', '') };
  if (pathname.endsWith('.pdf'))
    return { headers: { 'content-type': 'application/pdf' }, body: invoicePdf(account, invoice) };
  if (!pathname.endsWith('/dispute')) return { body: invoicePage(account, invoice, csrf) };
  if (form.get('csrf') !== csrf) return { status: 403 };
  seen.disputes.push({ number: invoice.number, reason: form.get('reason') });
  Object.assign(invoice, { status: 'Disputed', ticket: `T-${700 + seen.disputes.length}` });
  return redirect(`/invoices/${invoice.number}`);
}

async function reply(request) {
  const url = new URL(request.url, 'http://portal');
  const form = new URLSearchParams(await text(request));
  const session = sessions.get(request.headers.cookie?.match(/sid=([\w-]+)/)?.[1]);
  if (request.headers['sec-fetch-dest']) seen.browserRequests++;
  if (url.pathname === '/robots.txt') return { status: 404 };
  if (url.pathname === '/login') return { body: loginPage };
  if (url.pathname === '/auth/password') return checkPassword(form);
  if (url.pathname === '/auth/code') return checkCode(session, form);
  return session?.verified ? privateReply(session, url, form) : redirect('/login');
}

/** Starts the portal, on a free port unless one is named, and gives its origin. */
export async function openPortal(port = 0) {
  const server = createServer(async (request, response) => {
    const { status = 200, headers, body } = await reply(request);
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(body);
  });
  await once(server.listen(port, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}
