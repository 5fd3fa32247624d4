import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { z } from 'sitegraph';
import { done, type View } from './script.js';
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
  const stamp = Date.now().toString(36);
  const add = (sku, title) =>
    sql(
      "INSERT INTO shop_product (sku, title, summary, maker_id, category, stock, active, photo) VALUES (?, ?, '', 1, 'Garden', 3, 1, '')",
      sku,
      title,
    );
  const skus = sql('SELECT sku FROM shop_product WHERE id % 61 = 3 ORDER BY id LIMIT 14').map(({ sku }) => sku);

  const url = '/admin/shop/product/';
  const isForm = ({ address }: View) => address.includes('/change/');
  const toProduct = ({ on, address, inputs }: View) => {
    if (!address.includes('q='))
      return [
        on('fill', 'textbox', { value: inputs.sku ?? inputs.word }),
        on('click', 'button "Search"', { pick: 'fixed' }),
      ];
    return inputs.sku
      ? [on('click', `link "${inputs.sku}"`, { pick: 'input' })]
      : [on('click', /link "[a-z]+-\w+-\w+"/, { pick: 'first' })];
  };
  const read = (page) => ({ title: /title: (.*?) \| Change product/.exec(page)?.[1] });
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
        change: ({ sku }) => add(`${sku}${stamp}`, 'Lookalike'),
        answer: ({ sku }) => ({ ...sql('SELECT title FROM shop_product WHERE sku = ?', sku)[0] }),
        act: (view) => (isForm(view) ? done('Change product') : toProduct(view)),
        read,
      },
      {
        name: 'newest product with a word',
        url,
        objective: 'Find the title of the newest product that has this word',
        output,
        inputs: [...WORDS.slice(0, 6), WORDS[0]].map((word) => ({ word })),
        change: ({ word }) => add(`${word}-new-${stamp}`, `Walnut ${word} ${stamp}`),
        answer: ({ word }) => ({
          ...sql('SELECT title FROM shop_product WHERE title LIKE ?1 OR sku LIKE ?1 ORDER BY id DESC', `%${word}%`)[0],
        }),
        act: (view) => (isForm(view) ? done('Change product') : toProduct(view)),
        read,
      },
      {
        name: "set a product's stock",
        url,
        objective: 'Set the stock of the product with this SKU',
        inputs: skus.slice(7).map((sku, at) => ({ sku, stock: String(200 + (Date.now() % 700) + at) })),
        change: ({ sku }) => add(`${sku}${stamp}`, 'Lookalike'),
        facts: () => sql('SELECT * FROM shop_product').map(({ sku, stock }) => `${sku} ${stock}`),
        adds: ({ sku, stock }) => `${sku} ${stock}`,
        act(view) {
          if (view.did(/sent a change/)) return done('was changed successfully');
          if (!isForm(view)) return toProduct(view);
          return [
            view.on('fill', 'spinbutton "Stock:"', { value: '{{input.stock}}' }),
            view.on('click', 'button "Save"', { pick: 'fixed' }),
          ];
        },
      },
      {
        name: 'add a maker',
        url: '/admin/',
        objective: 'Add a maker with this name and login',
        inputs: WORDS.map((word) => ({ name: `House of the ${word} ${stamp}`, login: `${word}-${stamp}` })),
        change: () => sql("INSERT INTO shop_maker (name, login) VALUES ('Newcomer', 'newcomer')"),
        facts: () => sql('SELECT * FROM shop_maker').map(({ name, login }) => `${name} ${login}`),
        adds: ({ name, login }) => `${name} ${login}`,
        act({ on, did, address }) {
          if (did(/sent a change/)) return done('was added successfully');
          if (address.endsWith('/admin/')) return [on('click', 'link "Makers"', { pick: 'fixed' })];
          if (!address.includes('/add/')) return [on('click', /link "Add maker"/i, { pick: 'fixed' })];
          return [
            on('fill', 'textbox "Name:"', { value: '{{input.name}}' }),
            on('fill', 'textbox "Login:"', { value: '{{input.login}}' }),
            on('click', 'button "Save"', { pick: 'fixed' }),
          ];
        },
      },
    ],
  };
}
