import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { layout, listPage, productPage } from './pages.js';
import { MAKERS, PRODUCTS, type Product } from './products.js';

const PAGE_SIZE = 8;
/** The port that the docs name. Another is taken if it is busy. */
const PORT = 4100;

/** Starts the demo shop on loopback, and answers with its origin. It does not keep the process alive. */
export async function startShop(port: number = PORT): Promise<string> {
  const server = createServer((request, response) => {
    const body = answer(new URL(request.url ?? '/', 'http://shop'));
    const type = typeof body === 'object' ? 'application/json' : 'text/html; charset=utf-8';
    response.writeHead(body === undefined ? 404 : 200, { 'content-type': type });
    response.end(typeof body === 'object' ? JSON.stringify(body) : (body ?? layout('Not found', '<h1>Not found</h1>')));
  });
  server.on('connection', (socket) => socket.unref());
  await once(server.listen(port, '127.0.0.1'), 'listening').catch(() =>
    once(server.listen(0, '127.0.0.1'), 'listening'),
  );
  return `http://127.0.0.1:${(server.unref().address() as AddressInfo).port}`;
}

function answer(url: URL): string | object | undefined {
  const [, section, slug, rest] = url.pathname.split('/');
  const maker = MAKERS.find((each) => each.slug === (rest ?? slug));
  if (section === 'api') return slug === 'makers' ? maker : undefined;
  if (section === 'makers')
    return (
      maker &&
      paged(
        url,
        maker.name,
        PRODUCTS.filter((product) => product.maker === maker),
      )
    );
  if (section === 'search') {
    const wanted = url.searchParams.get('q') ?? '';
    return paged(
      url,
      `Search: ${wanted}`,
      PRODUCTS.filter(({ name }) => name.toLowerCase().includes(wanted.toLowerCase())),
    );
  }
  if (section && section !== 'products') return undefined;
  const product = PRODUCTS.find((each) => each.slug === slug);
  return slug ? product && productPage(product) : paged(url, 'All products', PRODUCTS);
}

function paged(url: URL, title: string, products: Product[]): string {
  const page = Number(url.searchParams.get('page')) || 1;
  url.searchParams.set('page', String(page + 1));
  const next = page * PAGE_SIZE < products.length ? url.pathname + url.search : undefined;
  return listPage(title, products.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE), next);
}
