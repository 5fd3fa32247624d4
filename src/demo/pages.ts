import { escapeUTF8 as text } from 'entities';
import type { Product } from './products.js';

const STYLE = `
  body { font: 16px/1.5 system-ui, sans-serif; margin: 0; color: #24201b; background: #faf7f2; }
  header, main, footer { max-width: 56rem; margin: auto; padding: 1rem 1.5rem; }
  header { display: flex; justify-content: space-between; align-items: center; border-bottom: 1px solid #e4dccd; }
  header a { font-weight: 700; font-size: 1.2rem; } a { color: #8a4b14; text-decoration: none; }
  input { font: inherit; padding: .3rem .7rem; border: 1px solid #d5cab6; border-radius: .4rem; }
  .products { display: grid; grid-template-columns: repeat(auto-fill, minmax(11rem, 1fr)); gap: 1rem; padding: 0; }
  .card { list-style: none; background: #fff; border: 1px solid #e4dccd; border-radius: .6rem; padding: 1rem; }
  .card h2 { font-size: 1rem; margin: 0 0 .4rem; } .price { font-weight: 700; } del, footer { color: #7d7465; }
  .tags { display: flex; gap: .5rem; padding: 0; } .tags li { list-style: none; background: #efe7d8; padding: 0 .7rem; border-radius: 1rem; }
  th { text-align: left; padding-right: 2rem; color: #7d7465; font-weight: 400; }`;

const euros = (cents: number): string => `€${(cents / 100).toFixed(2)}`;

export function layout(title: string, main: string): string {
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${text(title)} | Demo Shop</title><style>${STYLE}</style></head>
<body><header><a href="/products">Demo Shop</a><form action="/search"><input name="q" aria-label="Search" placeholder="Search"></form></header>
<main>${main}</main><footer>A shop that Sitegraph runs on your own machine.</footer></body></html>`;
}

function prices({ cents, wasCents }: Product): string {
  return `<span class="price">${euros(cents)}</span>${wasCents ? ` <del>${euros(wasCents)}</del>` : ''}`;
}

export function listPage(title: string, products: Product[], next?: string): string {
  const cards = products.map(
    (product) =>
      `<li class="card"><h2><a href="/products/${product.slug}">${text(product.name)}</a></h2>${prices(product)}</li>`,
  );
  const list = cards.length ? `<ul class="products">${cards.join('\n')}</ul>` : '<p>No results found.</p>';
  return layout(
    title,
    `<h1>${text(title)}</h1>${list}${next ? `<nav><a rel="next" href="${text(next)}">Next page</a></nav>` : ''}`,
  );
}

export function productPage(product: Product): string {
  const { name, sku, inStock, grams, added, description, tags, maker } = product;
  const day = new Date(added).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
  return layout(
    name,
    `<article><h1>${text(name)}</h1><p>${prices(product)}</p><p class="stock">${inStock ? 'In stock' : 'Sold out'}</p>
<p class="description">${text(description)}</p>
<table><tr><th>SKU</th><td>${sku}</td></tr>${grams ? `<tr><th>Weight</th><td>${grams} g</td></tr>` : ''}
<tr><th>Maker</th><td><a href="/makers/${maker.slug}">${text(maker.name)}</a></td></tr>
<tr><th>Added</th><td><time datetime="${added}">${day}</time></td></tr></table>
<ul class="tags">${tags.map((tag) => `<li>${tag}</li>`).join('')}</ul></article>`,
  );
}
