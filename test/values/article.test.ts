import { describe, expect, it } from 'vitest';
import { htmlSnapshot } from '../../src/contracts/snapshot.js';
import { articleOf } from '../../src/engine/views/article/index.js';

const data = (item) =>
  `<script type="application/ld+json">${JSON.stringify({ '@type': 'NewsArticle', headline: 'Kites return to the bay', ...item })}</script>`;
const article = (head, body) =>
  articleOf(
    htmlSnapshot(
      'https://herald.example/kites',
      `<html lang="en-GB"><title>Kites return to the bay - Herald</title>${head}<body><header><h1>Herald</h1></header>
      <article><h1>Kites return to the bay</h1>${body}<p>The wind came back.</p></article>`,
    ),
  );

describe('an article', () => {
  it('is read from its structured data', () => {
    const head = data({
      author: [{ name: 'Ann Lee' }, 'By Bo Chen'],
      datePublished: '2024-03-05T10:00:00+01:00',
      dateModified: '2024-03-06',
    });
    expect(article(head, '<time>5 March 2024</time>')).toMatchObject({
      title: 'Kites return to the bay',
      authors: ['Ann Lee', 'Bo Chen'],
      publishedAt: '2024-03-05T09:00:00Z',
      modifiedAt: '2024-03-06',
      language: 'en-GB',
      warnings: [],
    });
  });

  it('is read from its byline alone', () => {
    const body =
      '<p class="byline">By Ann Lee and Bo Chen</p><p class="date">05/03/2024</p><p class="date">Updated 7 March 2024</p>';
    expect(article('', body)).toMatchObject({
      authors: ['Ann Lee', 'Bo Chen'],
      publishedAt: '2024-03-05',
      modifiedAt: '2024-03-07',
    });
  });

  it("is read from a blog post's own footer", () => {
    const body = `${'<p>More wind.</p>'.repeat(40)}<footer class="entry-footer"><time datetime="2024-03-05">Tuesday</time><a rel="author" href="/ann">Ann Lee</a></footer>`;
    expect(article('', body)).toMatchObject({ authors: ['Ann Lee'], publishedAt: '2024-03-05' });
  });

  it('prefers a person in the byline to the name of the site', () => {
    expect(
      article(data({ author: { name: 'herald.example' } }), '<a rel="author" href="/ann">Ann Lee</a>').authors,
    ).toEqual(['Ann Lee']);
  });

  it('reports a date that the page contradicts', () => {
    const { warnings } = article(data({ datePublished: '2021-01-01' }), '<time datetime="2024-03-05">Tuesday</time>');
    expect(warnings).toEqual([
      { code: 'CONFLICT', field: 'publishedAt', message: expect.stringMatching(/2024-03-05.*2021-01-01/) },
    ]);
  });

  it('is null on a page that is not one', () => {
    expect(
      articleOf(htmlSnapshot('https://a.example/', '<title>Sign in</title><h1>Sign in</h1><form></form>')),
    ).toBeNull();
  });
});

describe('a line that nothing marks', () => {
  it.each([
    ['By Ann Lee, March 5, 2024', ['Ann Lee'], '2024-03-05'],
    ['Posted on 5th March 2024 by Ann Lee', ['Ann Lee'], '2024-03-05'],
    ['By Ann Lee, Bo Chen, and Cy Diaz', ['Ann Lee', 'Bo Chen', 'Cy Diaz'], null],
    ['By Ann Lee, Science Editor', ['Ann Lee'], null],
    ['By Theresa May 5 March 2024', ['Theresa May'], '2024-03-05'],
    ['Publié le 1er mars 2024 à 14h30 par Jean de La Tour', ['Jean de La Tour'], '2024-03-01T14:30:00'],
    ['Door Jan de Vries op 5 maart 2024', ['Jan de Vries'], '2024-03-05'],
    ['Автор: Иван Петров, 5 марта 2024 г.', ['Иван Петров'], '2024-03-05'],
    ['٥ مارس ٢٠٢٤', [], '2024-03-05'],
  ])('gives the authors and the date of "%s"', (line, authors, publishedAt) => {
    expect(article('', `<p>${line}</p>`)).toMatchObject({ authors, publishedAt });
  });

  it('may hold both dates', () => {
    expect(article('', '<p>Published 5 March 2024 · Updated 7 March 2024</p>')).toMatchObject({
      publishedAt: '2024-03-05',
      modifiedAt: '2024-03-07',
    });
  });

  it.each([
    '<p>Join us on 9 June 2025.</p>',
    '<p>By Monday it had gone.</p>',
    '<div class="comment"><span class="author">Ed Fox</span><time datetime="2024-04-01">1 April</time></div>',
  ])('is no byline in %s', (body) => {
    expect(article('', body)).toBeNull();
  });
});
