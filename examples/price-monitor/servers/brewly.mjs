// A single-page app: every address gives the same empty shell, and a script draws it from an API that counts in cents.
import { othersThan, stock } from './stock.mjs';

export const goods = stock(-130);

const SHELL = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Brewly</title>
<div id="root"></div><noscript>You need to enable JavaScript to run this app.</noscript><script src="/app.js"></script>`;

const APP = `
const get = (path) => fetch('/api/v2' + path).then((reply) => reply.json());
const euros = (cents) => new Intl.NumberFormat('en-IE', { style: 'currency', currency: 'EUR' }).format(cents / 100);
const prices = ({ pricing }) => '<div class="css-9x1k">' +
  (pricing.list > pricing.current ? '<span style="text-decoration:line-through">' + euros(pricing.list) + '</span>' : '') +
  '<span>' + euros(pricing.current) + '</span></div>';
const tile = (item) => '<a class="css-t41e" href="/p/' + item.id + '"><div>' + item.title + '</div>' + prices(item) + '</a>';
async function view() {
  const id = location.pathname.split('/p/')[1];
  if (!id) return '<h2>All gear</h2><div>' + (await get('/catalog')).results.map(tile).join('') + '</div>';
  const [{ item }, { results }] = await Promise.all([get('/items/' + id), get('/items/' + id + '/similar')]);
  return '<div class="css-h3r0"><h2>' + item.title + '</h2>' + prices(item) + '<button>Buy now</button></div>' +
    '<h3>Others bought</h3><div>' + results.map(tile).join('') + '</div>';
}
root.textContent = 'Loading…';
Promise.all([get('/cart'), view()]).then(([cart, html]) => {
  root.innerHTML = '<div class="css-n4v"><a href="/">Brewly</a><a href="/gear">Gear</a><a href="/cart">Cart ' +
    euros(cart.total) + '</a></div><div>' + html + '</div><div>Shipping from ' + euros(cart.shipping) + '</div>';
});`;

const item = ({ id, name, cents, was }) => ({
  id,
  title: name,
  pricing: { list: was ?? cents, current: cents, net: Math.round(cents / 1.23), currency: 'EUR' },
});

function api(path) {
  if (path === '/cart') return { total: 0, shipping: 495 };
  if (path === '/catalog') return { count: goods.length, results: goods.map(item) };
  const [, , id, similar] = path.split('/');
  const good = goods.find((each) => String(each.id) === id);
  return good && (similar ? { results: othersThan(good, goods).map(item) } : { item: item(good) });
}

export function reply({ pathname }) {
  if (pathname === '/app.js') return { type: 'text/javascript; charset=utf-8', body: APP };
  if (!pathname.startsWith('/api/v2/')) return { body: SHELL };
  const data = api(pathname.slice('/api/v2'.length));
  return data && { type: 'application/json', body: JSON.stringify(data) };
}
