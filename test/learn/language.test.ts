import { describe, expect, it } from 'vitest';
import { learn, page, rowsOf } from './support.js';

describe("a control's state", () => {
  const WOODS = ['Oak', 'Ash', 'Elm', 'Yew'];
  const options = (wood, option) => WOODS.map((each) => option(each, each === wood)).join('');
  const CONTROLS = {
    chosen: (wood) =>
      `<select id="wood" name="wood">${options(wood, (each, is) => `<option${is ? ' selected' : ''}>${each}</option>`)}</select>`,
    ticked: (wood) =>
      options(
        wood,
        (each, is) =>
          `<label><input type="radio" name="wood" value="${each.length}"${is ? ' checked' : ''}> ${each}</label>`,
      ),
    typed: (wood) => `<input name="wood" value="${wood}">`,
    written: (wood) => `<textarea name="wood">\n${wood}</textarea>`,
  };

  it.each([
    [
      'a drop-down',
      (sizes) =>
        `<select name="size"><option value="">Choose</option>${sizes.map((size) => `<option>${size}</option>`).join('')}</select>`,
    ],
    [
      'radio buttons',
      (sizes) =>
        `<div class="sizes">${sizes.map((size) => `<label><input type="radio" name="size"> ${size}</label>`).join('')}</div>`,
    ],
  ])('is not asked for by an array of all that %s can be set to', (_, control) => {
    const form = (sizes) => page(`<h1>Shelf</h1><form>${control(sizes)}</form>`);
    const { read } = learn({ sizes: 'string[]' }, [[form(['Small', 'Large']), { sizes: ['Small', 'Large'] }]]);
    expect(read(form(['Tiny', 'Medium', 'Very large']))).toEqual({ sizes: ['Tiny', 'Medium', 'Very large'] });
  });

  it.each(Object.keys(CONTROLS))('is what was %s, from one example or two', (name) => {
    const form = (wood) =>
      page(`<h1>Edit shelf</h1><form><label for="wood">Wood:</label>${CONTROLS[name](wood)}</form>`);
    for (const shown of [['Ash'], ['Ash', 'Yew']]) {
      const { read, problems } = learn(
        { wood: 'string' },
        shown.map((wood) => [form(wood), { wood }]),
      );
      expect(problems).toEqual([]);
      expect(WOODS.map((wood) => read(form(wood)).wood)).toEqual(WOODS);
    }
  });
});

describe('a dash in place of a value', () => {
  const PAIRS = {
    'pairs in boxes': (label, value) => `<div><div>${label}</div><div>${value}</div></div>`,
    'pairs in one box': (label, value) => `<div>${label}</div><div>${value}</div>`,
    'pairs of spans': (label, value) => `<p><span class="key">${label}</span> <span>${value}</span></p>`,
  };

  it.each(Object.keys(PAIRS))('is null among %s', (name) => {
    const record = (owner, region) =>
      page(
        `<h1>Server</h1><div class="facts">${Object.entries({ Size: 'Large', Owner: owner, Region: region })
          .map(([label, value]) => PAIRS[name](label, value))
          .join('')}</div>`,
      );
    const { read } = learn({ 'owner?': 'string' }, [
      [record('Ann Lee', 'North'), { owner: 'Ann Lee' }],
      [record('Bo Vik', 'South'), { owner: 'Bo Vik' }],
    ]);
    expect(['Cyd Roe', '—', '-'].map((owner) => read(record(owner, 'West')).owner)).toEqual(['Cyd Roe', null, null]);
  });
});

describe('a second price beside the one that was learned', () => {
  const product = (prices) => page(`<h1>Lamp</h1><div class="buy">${prices}</div>`);

  it.each([
    ['price', '<span class="price">£59.00</span> now <span class="price">£44.00</span>', 44],
    ['regular-price', '<span class="regular-price">£80.00</span><span class="sale-price-wrapper">£64.00</span>', 64],
  ])('is the price, or a doubt between the two, in .%s', (name, reduced, now) => {
    const examples = [21, 35].map((price) => [product(`<span class="${name}">£${price}.00</span>`), { price }]);
    const { price } = learn({ price: 'number' }, examples).readings(product(reduced));
    expect(price.state === 'found' ? [price.value] : price.choices).toContain(now);
  });
});

it('reads half an hour where it learned hours and minutes', () => {
  const recipe = (time) => page(`<h1>Soup</h1><p class="time">${time}</p>`);
  const { read } = learn({ minutes: 'int' }, [[recipe('1 hour 20 minutes'), { minutes: 80 }]]);
  expect(['1/2 hour', '1 1/2 hours', '¾ hour'].map((time) => read(recipe(time)).minutes)).toEqual([30, 90, 45]);
});

it('keeps a first name that is also a word for "by"', () => {
  const story = (byline) => page(`<h1>Rain</h1><p class="byline">${byline}</p>`);
  const { read } = learn({ authors: 'string[]' }, [[story('Ann Lee and Bo Vik'), { authors: ['Ann Lee', 'Bo Vik'] }]]);
  expect(['Di Wang', 'Von Miller and Di Wang'].map((byline) => read(story(byline)).authors)).toEqual([
    ['Di Wang'],
    ['Von Miller', 'Di Wang'],
  ]);
});

describe('a yes or no of which the examples show only one', () => {
  const field = (label, name) =>
    `<div class="field-${name}"><label for="${name}">${label}:</label><input id="${name}" name="${name}"></div>`;
  const form = (is) =>
    page(
      `<h1>Edit</h1><form>${field('Stock', 'stock')}<div class="field-active"><input type="checkbox" id="active" name="active"${is ? ' checked' : ''}><label for="active">Active</label></div>${field('Photo', 'photo')}</form>`,
    );

  it.each([true, false])('is the tick box before its caption, from %s', (active) => {
    const { read } = learn({ active: 'boolean' }, [[form(active), { active }]]);
    expect([true, false].map((is) => read(form(is)).active)).toEqual([true, false]);
  });

  it("is the icon in its cell, and not the cell's being there", () => {
    const answers = [true, true, false, true, false];
    const cells = answers.map(
      (is, at) =>
        `<tr class="row"><td>Kite ${at}<td class="field-active"><img src="/${is ? 'yes' : 'no'}.svg" alt="${is}">`,
    );
    const rows = rowsOf(page(`<table><tr><th>Name<th>Active${cells.join('')}</table>`), '.row');
    const { read } = learn(
      { active: 'boolean' },
      rows.slice(0, 2).map((row) => [row, { active: true }]),
      rows.slice(2),
    );
    expect(rows.map((row) => read(row).active)).toEqual(answers);
  });
});

it('keeps the lines of a text that the page also has as one line', () => {
  const issue = (...lines) =>
    page(
      `<h1>Issue</h1><div class="raw-body">${lines.join('\n')}</div><div class="shown">${lines.map((line) => `<p>${line}</p>`).join('')}</div>`,
    );
  const { read } = learn({ body: 'string' }, [
    [issue('It squeaks.', 'Oil helps.'), { body: 'It squeaks.\n\nOil helps.' }],
  ]);
  expect(read(issue('It wobbles.', 'Glue helps.'))).toEqual({ body: 'It wobbles.\n\nGlue helps.' });
});

it('does not take a name from elsewhere for an optional one whose own place is empty', () => {
  const issue = (actor, assignee) =>
    page(
      `<h1>Issue</h1><div class="events">${actor && `<p class="event"><a class="who">${actor}</a></p>`}</div><div class="side">${assignee && `<a class="assignee">${assignee}</a>`}</div>`,
    );
  const examples = [
    [issue('zoe', 'zoe'), { assignee: 'zoe' }],
    [issue('', ''), { assignee: null }],
  ];
  const { read } = learn({ 'assignee?': 'string' }, examples, [issue('bjorn', ''), issue('lin', '')]);
  expect([read(issue('ann', '')), read(issue('ann', 'maeve'))]).toEqual([{ assignee: null }, { assignee: 'maeve' }]);
});

describe('boxes that share a class', () => {
  const trail = (...steps) =>
    page(
      `<h1>Manual</h1><ul>${steps.map(([level, name]) => `<li class="step step-${level}"><a href="/${level}">${name}</a> <small>(${name.length} pages)</small></li>`).join('')}</ul>`,
    );

  it('are told apart by the class that only one has, and not by counting', () => {
    const { read } = learn({ chapter: 'string' }, [
      [trail([1, 'Tools'], [2, 'Saws'], [3, 'Rip saw']), { chapter: 'Saws' }],
      [trail([1, 'Timber'], [2, 'Hardwoods'], [3, 'White oak']), { chapter: 'Hardwoods' }],
    ]);
    expect(read(trail([1, 'Finishes'], [2, 'Oils'], [3, 'Tung oil']))).toEqual({ chapter: 'Oils' });
    expect(read(trail([1, 'Finishes'], [3, 'Wax']))).toEqual({ chapter: 'DRIFT' });
    expect(read(trail([0, 'Home'], [1, 'Finishes'], [2, 'Waxes'], [3, 'Beeswax'])).chapter).not.toBe('Finishes');
  });
});

describe('a text that a page writes in two letter cases', () => {
  const manual = (name, version) =>
    page(`<h1>${name}</h1><footer><a id="edition" href="/">${version} Handbook</a></footer>`, {
      head: `<title>${name} - ${version} handbook</title><meta name="release" content="${version} handbook">`,
    });

  it("keeps the example's", () => {
    const { read } = learn({ release: 'string' }, [[manual('Saws', 'Second'), { release: 'Second Handbook' }]]);
    expect(read(manual('Planes', 'Third'))).toEqual({ release: 'Third Handbook' });
  });
});

describe('a rival that the examples cannot rule out', () => {
  const listOf = (rows) =>
    rowsOf(page(`<ul class="list">${rows.map((row) => `<li>${row}</li>`).join('')}</ul>`), '.list > li');
  const valuesOf = (rows, values) => {
    const examples = values.map((value, at) => [rows[at], { value }]);
    const { read } = learn({ value: 'string' }, examples, rows.slice(values.length));
    return rows.map((row) => read(row).value);
  };

  it('does not tie with a whole element if it is cut out of a sentence', () => {
    const people = [
      ['Ann Lee', 'Professor'],
      ['Bo Vik', 'Engineer'],
      ['Cyd Roe', 'Head gardener'],
      ['Di Marr', 'Baker'],
      ['Ed Nash', 'Joiner'],
    ];
    const rows = listOf(
      people.map(
        ([name, job]) => `<div class="top"><span>${name}</span></div><p class="lead">${job} ${name} — on timber</p>`,
      ),
    );
    expect(valuesOf(rows, ['Ann Lee', 'Bo Vik'])).toEqual(people.map(([name]) => name));
  });

  it('does not tie with a cut at the first mark if it counts marks', () => {
    const titles = [
      'A12. Lee v. Vik',
      'B7. Roe v. Marr',
      'C31. Nash v. Timber Ltd. and others',
      'D4. Orr v. Pym',
      'E56. Ray v. Sim',
    ];
    expect(valuesOf(listOf(titles), ['A12', 'B7'])).toEqual(['A12', 'B7', 'C31', 'D4', 'E56']);
  });
});

describe('an array whose example has one item', () => {
  const toy = (name, ...tags) =>
    page(`<h1>${name}</h1><ul class="tags">${tags.map((tag) => `<li>${tag}</li>`).join('')}</ul>`);

  it('is read item by item, and not from the text of its list', () => {
    const others = [
      toy('Easel', 'handmade', 'desk'),
      toy('Loom', 'gift'),
      toy('Top', 'desk'),
      toy('Drum', 'loud', 'gift'),
    ];
    const { read } = learn({ tags: 'string[]' }, [[toy('Kite', 'outdoor'), { tags: ['outdoor'] }]], others);
    expect(read(others[0])).toEqual({ tags: ['handmade', 'desk'] });
  });
});

describe('the links of a row', () => {
  const link = (href, text, name = '') => `<a class="${name}" href="${href}">${text}</a>`;
  const listOf = (rows) =>
    rowsOf(page(`<div id="list">${rows.map((row) => `<div class="row">${row}</div>`).join('')}</div>`), '.row');

  it('are its labels, though those of the examples are single words', () => {
    const labels = [
      ['bug', 'urgent'],
      ['docs'],
      ['idea', 'later'],
      ['bug'],
      ['docs', 'later'],
      ['good first task', 'bug'],
    ];
    const rows = listOf(
      labels.map(
        (names, at) =>
          `<h3>Task ${at}</h3><span class="labels-list">${names.map((name) => link(`?label=${name.length}`, `<span class="chip">${name}</span>`)).join(' ')}</span>`,
      ),
    );
    const examples = [0, 1].map((at) => [rows[at], { labels: labels[at] }]);
    const { read } = learn({ labels: 'string[]' }, examples, rows.slice(2, -1));
    expect(rows.map((row) => read(row).labels)).toEqual(labels);
  });

  it("give its address by the title's link, though the last link led there too in the examples", () => {
    const owners = ['', '', 'ann', '', 'bo', 'cyd'];
    const rows = listOf(
      owners.map(
        (owner, at) =>
          `${link(`/tasks/${at}`, `Task ${at}`, 'task-title')} ${link(`/tasks/${at}`, `#${at}`)} ${owner && link(`/${owner}`, owner)}`,
      ),
    );
    const urls = owners.map((_, at) => `https://shop.example/tasks/${at}`);
    const examples = [0, 1].map((at) => [rows[at], { url: urls[at] }]);
    const { read } = learn({ url: 'url' }, examples, rows.slice(2));
    expect(rows.map((row) => read(row).url)).toEqual(urls);
  });
});
