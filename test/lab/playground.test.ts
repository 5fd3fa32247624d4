import { expect, it } from 'vitest';
import { playgroundOpener } from '../console/teaching.js';
import { truthOf } from './support/lab.js';

const openPlayground = playgroundOpener();

it("by clicks alone, Gitea's private issues become a source with the right values, and a dataset", async () => {
  const { base, login, private: vault } = await truthOf('gitea');
  const ui = await openPlayground();
  const { page, frame, button } = ui;
  await ui.openInPlayground(base + vault.list);
  await button('Sign in').click();
  await page.getByLabel('Username').fill(login.username);
  await page.getByLabel('Password').fill(login.password);
  await page.getByLabel('Password').press('Enter');

  const shown = vault.records.find(({ labels }) => labels.length > 1);
  const row = frame.locator('#issue-list > *', { hasText: shown.title });
  for (const text of [shown.title, ...shown.labels.slice(0, 2), shown.author])
    await row.getByText(text, { exact: true }).click();
  await ui.rename('label', 'labels');
  await ui.rename('name', 'author');

  /** Answers each question as someone who reads the page would. */
  async function answer() {
    const questions = page.getByRole('list', { name: 'Questions' }).getByRole('listitem');
    for (await ui.learned(); await questions.count(); await ui.learned()) {
      const text = await questions.first().textContent();
      const record = vault.records.find(
        ({ title, path }) => text.includes(JSON.stringify(title)) || text.includes(`On the page ${path}.`),
      );
      const field = /is the (\w+)/.exec(text)[1];
      const right = {
        url: base + record.path,
        author: record.author,
        labels: record.labels.join(', '),
        price: priceOf(record),
      }[field];
      await questions
        .first()
        .getByRole('button', { name: right || 'It has none' })
        .first()
        .click();
    }
  }
  const priceOf = ({ body }) => /Price: ([\d.]+)/.exec(body)?.[1];
  await answer();

  const priced = vault.records.find(priceOf);
  await ui.row(`Rows of ${vault.list}`, priced.title).getByRole('button', { name: 'Its page' }).click();
  await frame
    .getByText(`Price: ${priceOf(priced)}`)
    .first()
    .click();
  await answer();
  await page.getByLabel('Name of the source').fill('vault');
  await page.getByLabel('What a record is called').fill('Issue');
  await ui.save();
  // A page that the trial did not sample may still be in doubt, and is then taught too.
  const outcome = page.getByText(/^(All \d+ rows|\d+ rows, with)/);
  while (!(await outcome.textContent()).startsWith('All')) {
    await button('Correct it above').click();
    await answer();
    await ui.save();
  }
  expect(await outcome.textContent()).toBe(`All ${vault.records.length} rows.`);

  await button('Keep as a dataset').click();
  await button('Keep it').click();
  await page.waitForURL(/#\/datasets\/vault$/);
  await ui.gateway.drain();
  const { data } = await ui.query(
    '{ stored { vault(first: 50) { nodes { url title labels author price { amount } } } } }',
  );
  const byUrl = (a, b) => a.url.localeCompare(b.url);
  expect(
    data.stored.vault.nodes
      .map(({ price, ...rest }) => ({ ...rest, price: price && Number(price.amount) }))
      .sort(byUrl),
  ).toEqual(
    vault.records
      .map((record) => ({
        url: base + record.path,
        title: record.title,
        labels: record.labels,
        author: record.author,
        price: Number(priceOf(record)) || null,
      }))
      .sort(byUrl),
  );
});
