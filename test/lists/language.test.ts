import { describe, expect, it } from 'vitest';
import { induceList } from '../../src/engine/induce/list/induce-list.js';
import { takingRows } from '../../src/engine/learn/answers/take-rows.js';
import { findRows, readList } from '../../src/engine/read/list/read-list.js';
import { fieldsOf } from '../learn/support.js';
import { page, valuesIn } from './pages.js';

const each = (items, row) => items.map(row).join('\n');

function learn(types, markup, records, notRecords?) {
  const [fields, snapshot] = [fieldsOf(types), page(markup)];
  const { rule, problems } = induceList({ fields, examples: [{ snapshot, records, notRecords }] });
  const reading = (other = markup) => readList(rule, fields, page(other));
  return { problems, reading, read: (other = markup) => valuesIn(reading(other)) };
}

describe('two counts that are equal in both examples', () => {
  const TOPICS = [
    { title: 'Which glue for oak', people: 3, replies: 3 },
    { title: 'Paint that peels', people: 2, replies: 2 },
    { title: 'Varnish or wax', people: 1, replies: 0 },
    { title: 'Blunt chisels', people: 4, replies: 9 },
    { title: 'A bench plan', people: 5, replies: 5 },
  ];
  const wanted = TOPICS.map(({ title, replies }) => ({ title, replies }));
  const forum = (icons) =>
    `<ul>${each(TOPICS, ({ title, people, replies }, index) => `<li><a href="/t/x${index}">${title}</a><span><i class="${icons[0]}"></i> ${people}</span><span><i class="${icons[1]}"></i> ${replies}</span></li>`)}</ul>`;
  const types = { title: 'string', replies: 'int' };

  it("are told apart by an icon's name", () => {
    expect(learn(types, forum(['icon-people', 'icon-replies']), wanted.slice(0, 2)).read()).toEqual(wanted);
  });

  it('are a doubt on just the rows where they differ, when nothing names them', () => {
    const { rows } = learn(types, forum(['icon-a', 'icon-b']), wanted.slice(0, 2)).reading();
    expect(rows.map(({ replies }) => replies.value ?? replies.choices.toSorted())).toEqual([3, 2, [0, 1], [4, 9], 5]);
  });
});

it('takes a table row for one row, though each of its cells links to the record', () => {
  const jobs = ['Oak kite', 'Ash loom', 'Elm harp', 'Yew drum', 'Fir sled'].map((kind, at) => ({
    job: `job-${at}`,
    kind,
  }));
  const cell = (job, text) => `<td class="cell"><a class="link" href="/jobs/${job}">${text}</a></td>`;
  const table = `<table>${each(jobs, ({ job, kind }, at) => `<tr><td>Running</td>${cell(job, job)}${cell(job, `r${at}f`)}${cell(job, kind)}</tr>`)}</table>`;
  expect(learn({ job: 'string', kind: 'string' }, table, jobs.slice(0, 2)).read()).toEqual(jobs);
});

it('reports the records that share one row, where all others have one each', () => {
  const boats = 'Petrel,Marram,Tern,Sorrel,Dunlin,Samphire,Avocet,Curlew,Whimbrel'
    .split(',')
    .map((name, at) => ({ name, berth: `B${at + 11}` }));
  const line = ({ name, berth }) => `<b>${name}</b> <i>${berth}</i><br>`;
  const table = (rows) => `<table>${each(rows, (some) => `<tr><td>${each(some, line)}</td></tr>`)}</table>`;
  const apart = boats.slice(0, 5).map((boat) => [boat]);
  const { reading } = learn({ name: 'string', berth: 'string' }, table(apart), boats.slice(0, 2));
  expect(reading().unsure).toBeUndefined();
  expect(reading(table([...apart, boats.slice(5)])).unsure).toMatchObject([{ values: boats[6] }]);
});

it('asks which comma ends a value, on the rows that have more of them than the examples', () => {
  const firms = ['Ash and Sons', 'Oak Mills', 'Elm, Birch and Yew', 'Fir Works', 'Box Traders'].map((firm, at) => ({
    firm,
    founded: 1901 + at,
  }));
  const markup = `<ul>${each(firms, ({ firm, founded }) => `<li><a href="/f/${founded}">${firm}, est ${founded}</a></li>`)}</ul>`;
  const { rows } = learn({ firm: 'string', founded: 'int' }, markup, firms.slice(0, 2)).reading();
  expect(
    rows.map(({ firm }) => firm.value).filter((value, at) => ![undefined, firms[at].firm].includes(value)),
  ).toEqual([]);
  expect(rows[2].firm.choices ?? [rows[2].firm.value]).toContain('Elm, Birch and Yew');
});

it('takes what was confirmed as a row, with its fellows, by the rules that it has', () => {
  const toys = ['Kite', 'Loom', 'Easel', 'Abacus', 'Sled'].map((name, at) => ({ name, price: 11 + at }));
  const line =
    (tag) =>
    ({ name, price }) =>
      `<${tag}><a href="/p/${price}">${name}</a> <b>${price}</b></${tag}>`;
  const snapshot = page(
    `<main>${each(toys.slice(0, 3), line('div'))}<section><h2>New</h2>${each(toys.slice(3), line('p'))}</section></main>`,
  );
  const fields = fieldsOf({ name: 'string', price: 'int' });
  const { rule } = induceList({ fields, examples: [{ snapshot, records: toys.slice(0, 2) }] });
  const job = { source: { values: {} }, operation: { kind: 'list', shape: { fields } } };
  const wider = takingRows({ job }, rule, [{ snapshot, records: [toys[3]], notRecords: [] }]);
  expect([rule, wider].map(({ rows }) => findRows(rows, snapshot).count)).toEqual([3, 5]);
  expect(valuesIn(readList(wider, fields, snapshot))).toEqual(toys);
});

describe('rows beyond the kind that the examples show', () => {
  const THREADS = 'House rules,Read this first,Oak or ash,Sharpening a plane,My first stool,Glue that holds,Old saws'
    .split(',')
    .map((title, at) => ({ title, author: ['Ann', 'Bo', 'Cyd'][at % 3] }));
  const thread =
    (name) =>
    ({ title, author }) =>
      `<li class="${name}"><a class="title" href="/t/${title.length}-${title[0]}">${title}</a> <span class="author">${author}</span></li>`;
  const [pinned, rest] = [THREADS.slice(0, 2), THREADS.slice(2)];
  const types = { title: 'string', author: 'string' };

  const LAYOUTS = {
    'pinned threads in the same box': `<ul>${each(pinned, thread('sticky'))}${each(rest, thread('thread'))}</ul>`,
    'pinned threads in a box of their own': `<ul class="pinned">${each(pinned, thread('thread'))}</ul><ul class="threads">${each(rest, thread('thread'))}</ul>`,
    'a first section': `<section id="news"><h2>News</h2><ul>${each(pinned, thread(''))}</ul></section><div><section id="tools"><h2>Tools</h2><ul>${each(rest, thread(''))}</ul></section></div>`,
  };

  it.each(Object.keys(LAYOUTS))('are taken or reported when the examples are %s', (name) => {
    const reading = learn(types, LAYOUTS[name], pinned).reading();
    expect([...valuesIn(reading), ...(reading.unsure ?? []).map(({ values }) => values)]).toEqual(THREADS);
  });

  it('are read once an example shows their other make', () => {
    const cards = each(rest, ({ title, author }) => `<div class="card"><h3>${title}</h3><p><b>${author}</b></p></div>`);
    const markup = `<ul>${each(pinned, thread('thread'))}</ul><div class="cards">${cards}</div>`;
    expect(learn(types, markup, THREADS.slice(0, 3)).read()).toEqual(THREADS);
  });

  it('are left out with their kind once an example says that one is no row', () => {
    const markup = LAYOUTS['pinned threads in the same box'];
    expect(learn(types, markup, rest.slice(0, 2), [pinned[0]]).read()).toEqual(rest);
  });
});

describe('a date above each group of rows', () => {
  const DAYS = {
    '2025-03-03': ['Flood warning lifted', 'Mill reopens'],
    '2025-03-02': ['Bridge closed'],
    '2025-02-27': ['Fair returns', 'New ferry'],
  };
  const spelled = (day) => new Date(day).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
  const link = (title) => `<a href="/news/${title.length}">${title}</a>`;
  const items = (titles) => `<ul>${each(titles, (title) => `<li>${link(title)}</li>`)}</ul>`;
  const wanted = Object.entries(DAYS).flatMap(([date, titles]) => titles.map((title) => ({ title, date })));
  const GROUPS = {
    'a heading': (day, titles) => `<h2>${day}</h2>${items(titles)}`,
    'a paragraph': (day, titles) => `<div class="day"><p class="date">${day}</p>${items(titles)}</div>`,
    'a row of the table': (day, titles) =>
      `<tr><th colspan="2">${day}</th></tr>${each(titles, (title) => `<tr><td>${link(title)}</td><td>Local</td></tr>`)}`,
  };

  it.each(Object.keys(GROUPS))('is read from %s', (name) => {
    const groups = each(Object.entries(DAYS), ([day, titles]) => GROUPS[name](spelled(day), titles));
    const markup = name.includes('table') ? `<table>${groups}</table>` : groups;
    expect(learn({ title: 'string', date: 'date' }, markup, wanted.slice(0, 2)).read()).toEqual(wanted);
  });
});

it('reads the text around a child, and the last part of a text', () => {
  const places = [
    ['Corn Hall', 'Market Street, Diss', 'Norfolk'],
    ['The Maltings', 'Ely', 'Cambridgeshire'],
    ['Guildhall', '2 High Row, Old Town, Bath', 'Somerset'],
    ['Arc', 'Stockton', 'Durham'],
  ];
  const markup = `<ul>${each(places, ([name, street, county], at) => `<li><h3>${name} <span class="badge">${at + 2} events</span></h3><p>${street}, ${county}</p></li>`)}</ul>`;
  const wanted = places.map(([name, , county]) => ({ name, county }));
  expect(learn({ name: 'string', county: 'string' }, markup, wanted.slice(0, 2)).read()).toEqual(wanted);
});

it('keeps a team that was promoted', () => {
  const teams = [
    ['Avon', 'Champions'],
    ['Bray', 'Safe'],
    ['Colne', 'Promoted'],
    ['Deal', 'Safe'],
    ['Eye', 'Relegated'],
  ].map(([team, status]) => ({ team, status }));
  const table = `<table>${each(teams, ({ team, status }) => `<tr><td><a href="/teams/${team}">${team}</a></td><td>${status}</td></tr>`)}</table>`;
  expect(learn({ team: 'string', status: 'string' }, table, teams.slice(0, 2)).read()).toEqual(teams);
});

it('learns a price from one row, and that words in its place mean none from another', () => {
  const toys = [
    ['Kite', 12],
    ['Harp', null],
    ['Loom', 30.5],
    ['Sled', null],
    ['Drum', 8],
  ].map(([name, price]) => ({ name, price }));
  const markup = `<ul>${each(toys, ({ name, price }) => `<li><h2>${name}</h2><p>${price ? `€${price.toFixed(2)}` : 'Price on request'}</p><p>by Ann</p></li>`)}</ul>`;
  expect(learn({ name: 'string', 'price?': 'number' }, markup, toys.slice(0, 2)).read()).toEqual(toys);
});

it('keeps what two examples taught when a third is odd', () => {
  const books = ['Emma', 'Ulysses', 'Dubliners', 'Persuasion', 'Middlemarch'].map((title, at) => ({
    title,
    year: 1815 + at * 11,
  }));
  const year = ({ title, year }) =>
    title === 'Dubliners'
      ? `<p>First printed in ${year}, <span class="year">1999</span></p>`
      : `<span class="year">${year}</span>`;
  const markup = `<ul>${each(books, (book) => `<li><h3>${book.title}</h3>${year(book)}</li>`)}</ul>`;
  expect(learn({ title: 'string', year: 'int' }, markup, books.slice(0, 3)).read()).toEqual(books);
});

describe('a further example', () => {
  const ACTS = ['Harbour', 'Fisheries', 'Roads', 'Railways', 'Forests', 'Mills', 'Ferries', 'Markets'].map((word) => ({
    title: `${word} Act`,
    url: `https://shop.example/acts/${word.toLowerCase()}`,
  }));
  const types = { title: 'string', url: 'url' };
  const link = ({ title, url }) => `<a href="${url}">${title}</a>`;
  const items = (acts) => `<ul>${each(acts, (act) => `<li>${link(act)}</li>`)}</ul>`;

  it('from a folded section brings in every section like it', () => {
    const section = (acts, more) => `<div class="fold"${more}>${items(acts)}</div>`;
    const folded = [2, 4, 6].map((at) => section(ACTS.slice(at, at + 2), ' hidden'));
    const markup = section(ACTS.slice(0, 2), '') + folded.join('');
    expect(learn(types, markup, ACTS.slice(0, 3)).read()).toEqual(ACTS);
  });

  it('that is no row takes no row with it that has its words too', () => {
    const markup = `${items(ACTS)}<ul class="topics"><li><a href="/acts/all">Roads</a></li></ul>`;
    expect(learn(types, markup, ACTS.slice(0, 2), [{ title: 'Roads' }]).read()).toEqual(ACTS);
  });

  it('is a row though nothing else is like it', () => {
    const markup = `<div class="text">${items(ACTS.slice(0, 7))}<p>${link(ACTS[7])}</p></div>`;
    expect(learn(types, markup, [...ACTS.slice(0, 2), ACTS[7]]).read()).toEqual(ACTS);
  });

  it('that is on no row is named, and costs nothing that the others taught', () => {
    const markup = `${items(ACTS.slice(0, 7))}<h2>${ACTS[7].title}</h2>`;
    const { read, problems } = learn(types, markup, [...ACTS.slice(0, 2), ACTS[7]]);
    expect(read()).toEqual(expect.arrayContaining(ACTS.slice(0, 7)));
    expect(problems.length + read().filter(({ url }) => url === 'DRIFT').length).toBeGreaterThan(0);
  });
});

it('finds an address whose last word hundreds of others end in', () => {
  const posts = Array.from({ length: 300 }, (_, at) => ({
    url: `https://shop.example/read/${'x'.repeat(300 - at)}?page=1`,
  }));
  const markup = `<ul>${each(posts, ({ url }) => `<li><a href="${url}">Read</a></li>`)}</ul>`;
  expect(learn({ url: 'url' }, markup, posts.slice(0, 2)).read()).toEqual(posts);
});

describe('a table whose later page is less regular than the one that was learned', () => {
  const TOYS = ['Oak kite', 'Ash loom', 'Elm harp', 'Yew drum', 'Fir sled'].map((name, at) => ({
    name,
    town: ['Leeds', 'York', 'Bath', 'Bath', 'Hull'][at],
    stock: 11 + at * 7,
  }));
  const ROWS = TOYS.map(
    ({ name, town, stock }) =>
      `<tr><td><a href="/p/${name.slice(0, 3)}">${name}</a></td><td>${town}</td><td>${stock}</td></tr>`,
  );
  const HEADERS = '<tr><th>Name</th><th>Town</th><th>Stock</th></tr>';
  const table = (rows, headers = HEADERS) => `<table><thead>${headers}</thead><tbody>${rows.join('')}</tbody></table>`;
  const learned = () => learn({ name: 'string', 'town?': 'string', stock: 'int' }, table(ROWS), TOYS.slice(0, 2));

  it.each([
    [
      'a cell that spans two rows',
      ROWS.with(2, ROWS[2].replace('<td>Bath', '<td rowspan="2">Bath')).with(3, ROWS[3].replace('<td>Bath</td>', '')),
    ],
    ['a note across all columns', ROWS.toSpliced(2, 0, '<tr><td colspan="3">Ships from 4 May</td></tr>')],
    ['its headers again', ROWS.toSpliced(3, 0, HEADERS.replaceAll('th>', 'td>'))],
  ])('gives the same rows with %s', (_, rows) => {
    expect(learned().read(table(rows))).toEqual(TOYS);
  });

  it('reads on in a table that has no headers of its own', () => {
    expect(learned().read(table(ROWS.slice(0, 2)) + table(ROWS.slice(2), ''))).toEqual(TOYS);
  });

  it('does not take the only column of numbers under another header', () => {
    const { rows } = learned().reading(table(ROWS, HEADERS.replace('Stock', 'Sold')));
    expect(rows.map(({ stock }) => stock.state)).toEqual(TOYS.map(() => 'failed'));
  });
});
