import { expect, it } from 'vitest';
import { learn, page } from './support.js';

const links = (names: string[]) => names.map((name) => `<a rel="tag" href="/topics/${name}">${name}</a>`).join(', ');
const post = (title: string, section: string, tags: string[], box = 'terms') =>
  page(
    `<main class="post"><h1 class="title">${title}</h1><p class="lead">A few words about ${title}.</p>
     <div class="meta">${section && `<div class="section">${links([section])}</div>`}${tags.length ? `<div class="${box}">${links(tags)}</div>` : ''}</div></main>`,
  );
const taught = (title: string, section: string, tags: string[]) => [post(title, section, tags), { title, tags }];

const { read } = learn({ title: 'string', tags: 'string[]' }, [
  taught('Oak Kite', 'Toys', ['wooden', 'outdoor', 'light']),
  taught('Tin Loom', 'Tools', ['metal', 'vintage', 'rare']),
]);

it('takes a list for absent when all that looks like it is what stood beside it in every example', () => {
  expect(read(post('Red Drum', 'Music', []))).toEqual({ title: 'Red Drum', tags: null });
});

it('does not call it absent when more than that looks like the list, which may have moved', () => {
  expect([['loud'], 'DRIFT']).toContainEqual(read(post('Red Drum', 'Music', ['loud'], 'other')).tags);
});

it('does not call it absent when the list has moved and its neighbour is gone, which leaves as many items', () => {
  expect([['loud'], 'DRIFT']).toContainEqual(read(post('Red Drum', '', ['loud'], 'other')).tags);
});
