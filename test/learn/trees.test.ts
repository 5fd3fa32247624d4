import { defineSource, entity, list, one, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { errorsOf, startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';

const said = (author, text, ...replies) => ({ author, text, replies });
const KITE = [said('Ann', 'It flies well.', said('Bob', 'Even in rain?')), said('Cy', 'Mine tore.')];
const LOOM = [
  said(
    'Di',
    'Sturdy frame.',
    said('Ed', 'How wide?', said('Di', 'One metre.', said('Flo', 'Too wide.'))),
    said('Gus', 'Agreed.'),
  ),
  said('Hal', 'Heavy.'),
];
const flat = (comments, depth = 0) =>
  comments.flatMap(({ replies, ...own }) => [{ ...own, depth }, ...flat(replies, depth + 1)]);
const plain = (comments) => flat(comments).map(({ author, text }) => ({ author, text }));

const Flat = z.object({ author: z.string(), text: z.string() });
const Comment = z.object({
  author: z.string(),
  text: z.string(),
  get replies() {
    return z.array(Comment);
  },
});
const TREE = 'author text replies { author text replies { author text replies { author text replies { author } } } }';

const own = ({ author, text }) => `<b>${author}</b><p>${text}</p>`;
const nested = (comments) =>
  comments.length ? `<ul>${comments.map((each) => `<li>${own(each)}${nested(each.replies)}</li>`).join('')}</ul>` : '';
const beside = (comments) =>
  comments
    .map((each) => `<div class="comment">${own(each)}</div><div class="children">${beside(each.replies)}</div>`)
    .join('');
const bare = (comments) => comments.map((each) => `<div>${own(each)}<div>${bare(each.replies)}</div></div>`).join('');
const indented = (comments) =>
  flat(comments)
    .map((each) => `<div class="comment" style="margin-left: ${each.depth * 20}px">${own(each)}</div>`)
    .join('');
const page = (draw) => (comments) =>
  `<!doctype html><nav><ul><li><a href="/">Home</a></ul></nav><h1>A toy</h1><section>${draw(comments)}</section>`;
const inJson = (comments) =>
  comments.map(({ author, text, replies }) => ({ by: author, body: text, kids: inJson(replies) }));

async function read(draw, queries, selection) {
  const site = await startSite({ '/kite': draw(KITE), '/loom': draw(LOOM) });
  const gateway = await startGateway({ sources: [defineSource({ name: 'toys', origin: site.origin, queries })] });
  const result = await gateway.query(`{ toys { ${selection} } }`);
  expect(errorsOf(result), JSON.stringify(result.errors)).toEqual([]);
  return result.data.toys;
}

const toy = (type, comments) => ({
  toy: one(entity('Toy', { fields: { comments: z.array(type) }, examples: [{ url: '/kite', comments }] })),
});

const comments = (type, items) => ({
  comments: list(type, { url: '/{toy}', input: { toy: z.string() }, examples: [{ input: { toy: 'kite' }, items }] }),
});

describe.each([
  ['within their parents', page(nested)],
  ['in a box beside their parents', page(beside)],
  ['in boxes with no names', page(bare)],
  ['indented', page(indented)],
  ['in JSON', (comments) => ({ json: { comments: inJson(comments) } })],
])('replies %s', (_, draw) => {
  it('are read as a tree, deeper than the example', async () => {
    expect((await read(draw, toy(Comment, KITE), `toy(url: "/loom") { comments { ${TREE} } }`)).toy.comments).toEqual(
      LOOM,
    );
  });

  it('are the rows of a list, flat or as trees', async () => {
    const rows = async (type, items, fields) =>
      (await read(draw, comments(type, items), `comments(toy: "loom") { nodes { ${fields} } }`)).comments.nodes;
    expect(await rows(Flat, plain(KITE), 'author text')).toEqual(plain(LOOM));
    expect(await rows(Comment, KITE, TREE)).toEqual(LOOM);
  });

  it('are read flat', async () => {
    expect(
      (await read(draw, toy(Flat, plain(KITE)), 'toy(url: "/loom") { comments { author text } }')).toy.comments,
    ).toEqual(plain(LOOM));
  });
});

it('gives no comments for a page that has none, and reads the next that has', async () => {
  const draw = (comments) =>
    `<main><article><h1>${comments[0]?.author ?? 'Nobody'}'s toy</h1><section><h2>Reviews</h2>${nested(comments) || '<p>None yet.</p>'}</section></article></main>`;
  const site = await startSite({ '/kite': draw(KITE), '/drum': draw([]), '/loom': draw(LOOM) });
  const fields = { title: z.string(), comments: z.array(Comment) };
  const Toy = entity('Toy', { fields, examples: [{ url: '/kite', title: "Ann's toy", comments: KITE }] });
  const gateway = await startGateway({
    sources: [defineSource({ name: 'toys', origin: site.origin, queries: { toy: one(Toy) } })],
  });
  const { data } = await gateway.query(
    `{ toys { drum: toy(url: "/drum") { comments { text } } loom: toy(url: "/loom") { comments { ${TREE} } } } }`,
  );
  expect(data.toys).toEqual({ drum: { comments: [] }, loom: { comments: LOOM } });
});

it("parses an adapter's tree at every depth", async () => {
  const Part = z.object({
    grams: z.int(),
    get parts() {
      return z.array(Part);
    },
  });
  const kit = one(z.object({ top: Part }), {
    api: () => ({ top: { grams: '1', parts: [{ grams: '2', parts: [{ grams: '3' }] }] } }),
  });
  expect(
    (await read(page(nested), { kit }, 'kit { top { parts { parts { grams parts { grams } } } } }')).kit.top.parts,
  ).toEqual([{ parts: [{ grams: 3, parts: [] }] }]);
});

it('serves types that hold each other, and says that they are not learned', async () => {
  const Shelf = z.object({
    label: z.string(),
    get boxes() {
      return z.array(Box);
    },
  });
  const Box = z.object({
    grams: z.int(),
    get shelves() {
      return z.array(Shelf);
    },
  });
  const top = { label: 'A', boxes: [{ grams: '1', shelves: [{ label: 'B', boxes: [{ grams: '2', shelves: [] }] }] }] };
  const store = one(z.object({ top: Shelf }), { api: () => ({ top }) });
  const selection =
    'store { top { ...on ToysStoreTop { boxes { shelves { ...on ToysStoreTop { boxes { grams shelves { label } } } } } } } }';
  expect((await read(page(nested), { store }, selection)).store.top.boxes).toEqual([
    { shelves: [{ boxes: [{ grams: 2, shelves: [] }] }] },
  ]);
  await expect(read(page(nested), toy(Shelf, [top]), 'toy(url: "/loom") { comments { label } }')).rejects.toThrow(
    'one array of their own type',
  );
});
