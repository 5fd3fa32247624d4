import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { z } from 'sitegraph';
import { type Application, type Lab, WORDS } from './task.js';

export function djangoadmin({ folder }: Lab): Application {
  function sql(statement: string, ...values: string[]) {
    const database = new DatabaseSync(join(folder, 'data/site.db'), { timeout: 10_000 });
    try {
      return database.prepare(statement).all(...values);
    } finally {
      database.close();
    }
  }
  const add = (sku, title) =>
    sql(
      "INSERT INTO shop_product (sku, title, summary, maker_id, category, stock, active, added, photo) VALUES (?, ?, '', 1, 'Garden', 3, 1, datetime('now'), '')",
      sku,
      title,
    );
  const skus = sql('SELECT sku FROM shop_product WHERE id % 61 = 3 ORDER BY id LIMIT 14').map(({ sku }) => sku);

  const url = '/admin/shop/product/';
  const output = { title: z.string() };

  return {
    login: { url: '/admin/login/', signedIn: 'a[href="/admin/logout/"]' },
    tasks: [
      {
        name: 'product by its SKU',
        url,
        objective: 'Find the title of the product with this SKU',
        output,
        inputs: skus.slice(0, 7).map((sku) => ({ sku })),
        change: ({ sku }) => add(`${sku}x`, 'Lookalike'),
        answer: ({ sku }) => ({ ...sql('SELECT title FROM shop_product WHERE sku = ?', sku)[0] }),
      },
      {
        name: 'newest product with a word',
        url,
        objective: 'Find the title of the newest product that has this word',
        output,
        inputs: [...WORDS.slice(0, 6), WORDS[0]].map((word) => ({ word })),
        change: ({ word }) => add(`${word}-new`, `Walnut ${word}`),
        answer: ({ word }) => ({
          ...sql(
            'SELECT title FROM shop_product WHERE title LIKE ?1 OR sku LIKE ?1 ORDER BY added DESC',
            `%${word}%`,
          )[0],
        }),
      },
      {
        name: "set a product's stock",
        url,
        objective: 'Set the stock of the product with this SKU',
        inputs: skus.slice(7).map((sku, at) => ({ sku, stock: String(640 + at * 7) })),
        change: ({ sku }) => add(`${sku}x`, 'Lookalike'),
        facts: () => sql('SELECT * FROM shop_product').map(({ sku, stock }) => `${sku} ${stock}`),
        adds: ({ sku, stock }) => `${sku} ${stock}`,
      },
      {
        name: 'add a maker',
        url: '/admin/',
        objective: 'Add a maker with this name and login',
        inputs: WORDS.map((word) => ({ name: `House of the ${word}`, login: `${word}-house` })),
        change: () => sql("INSERT INTO shop_maker (name, login) VALUES ('Newcomer', 'newcomer')"),
        facts: () => sql('SELECT * FROM shop_maker').map(({ name, login }) => `${name} ${login}`),
        adds: ({ name, login }) => `${name} ${login}`,
      },
    ],
  };
}
