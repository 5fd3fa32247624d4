import { pdf } from './pdf.mjs';

const PAGE_SIZE = 4;
const euros = (cents) => `€${(cents / 100).toLocaleString('en-IE', { minimumFractionDigits: 2 })}`;
const day = (date) =>
  date.toLocaleDateString('en-GB', { day: 'numeric', month: 'long', year: 'numeric', timeZone: 'UTC' });
const units = (kwh) => `${kwh.toLocaleString('en-IE')} kWh`;
const head = (title) => `<!doctype html><html lang="en-IE"><meta charset="utf-8"><title>${title} · Northwatt</title>`;

// A script draws and sends this form, so signing in takes a browser.
export const loginPage = `${head('Sign in')}<h1>Northwatt for business</h1><div id="app"></div><script>
function step(fields, button, path, then) {
  app.innerHTML = '<form>' + fields + '<button>' + button + '</button><p role="alert"></p></form>';
  app.firstChild.onsubmit = async (event) => {
    event.preventDefault();
    const reply = await fetch(path, { method: 'POST', body: new URLSearchParams(new FormData(event.target)) });
    if (reply.ok) then(); else app.querySelector('p').textContent = 'That is incorrect.';
  };
}
step('<label>User name <input name="user"></label><label>Password <input name="pass" type="password"></label>',
  'Continue', '/auth/password', () =>
    step('<label>6-digit code from your app <input name="otp" inputmode="numeric"></label>',
      'Verify', '/auth/code', () => location.assign('/invoices')));
</script>`;

export function layout(account, title, main) {
  const [latest] = account.invoices;
  return `${head(title)}<header><a href="/invoices">Invoices</a> <a href="/meters">Meters</a> ${account.company}
    <a href="/logout">Sign out</a></header>
    <aside><h2>Next direct debit</h2><a href="/invoices/${latest.number}">${latest.number}</a> <b>${euros(latest.total)}</b></aside>
    <main><h1>${title}</h1>${main}</main><footer>Refer a business and get €50.00</footer>`;
}

export function listPage(account, page) {
  const shown = account.invoices.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const rows = shown.map(
    ({ number, issued, total, status }) => `<tr><td><a href="/invoices/${number}">${number}</a><td>${day(issued)}
      <td class="num">${euros(total)}<td><span class="pill ${status.toLowerCase()}">${status}</span>
      <td><a href="/documents/${number}.pdf">PDF</a>`,
  );
  const older = page * PAGE_SIZE < account.invoices.length ? `<a href="?page=${page + 1}">Older »</a>` : '';
  const sum = euros(shown.reduce((cents, { total }) => cents + total, 0));
  return layout(
    account,
    'Invoices',
    `<table><thead><tr><th>Invoice<th>Issued<th>Amount<th>Status<th><tbody>${rows.join('')}
    <tfoot><tr><td>This page<td><td class="num">${sum}<td><td></table><p>${older}`,
  );
}

export function invoicePage(account, { number, issued, total, status, ticket }, csrf) {
  const form = `<form method="post" action="/invoices/${number}/dispute"><input type="hidden" name="csrf" value="${csrf}">
    <label>What is wrong? <textarea name="reason"></textarea></label><button>Dispute this invoice</button></form>`;
  return layout(
    account,
    `Invoice ${number}`,
    `<dl><dt>Issued<dd>${day(issued)}<dt>Amount<dd>${euros(total)}<dt>Status<dd>${status}</dl>
    <a href="/documents/${number}.pdf">Download PDF</a>
    ${ticket ? `<p role="status">We have your dispute. Your ticket is <b>${ticket}</b>.` : form}`,
  );
}

/** The only place that gives the energy used. */
export function invoicePdf(account, { number, issued, kwh, net, vat, total }) {
  const table = [
    ['Same month last year', units(Math.round(kwh * 1.08))],
    ['Energy used', units(kwh)],
    ['Standing charge', euros(1250)],
    ['Subtotal', euros(net)],
    ['VAT at 9%', euros(vat)],
    ['Total due', euros(total)],
  ];
  return pdf([
    [60, 780, 'Northwatt Energy Ltd'],
    [380, 780, `Invoice ${number}`],
    [60, 764, `Billed to ${account.company}`],
    [380, 764, day(issued)],
    ...table.flatMap(([label, value], row) => [
      [60, 700 - row * 18, label],
      [380, 700 - row * 18, value],
    ]),
    [60, 560, 'A typical small business uses 1,500 kWh a month.'],
  ]);
}
