// Made-up list pages, with pagers in many styles and languages, among things that only look like one.
import { Dice } from '../dice.js';
import { decoys } from './decoys.js';

/** Rows have the attribute ROW, and the controls that lead to the next page have TURNS. */
export const [ROW, TURNS] = ['data-sample-row', 'x-turns'];

/** Next, previous, last and "load more". */
const LANGUAGES = [
  'Next, Previous, Last, Load more',
  'Next page, Previous page, Last page, Show more',
  'Next, Prev, End, More',
  'Older posts, Newer posts, Oldest, More posts',
  'Next 20, Previous 20, Last, Show more results',
  'Weiter, Zurück, Ende, Mehr laden',
  'Suivant, Précédent, Dernière, Voir plus',
  'Siguiente, Anterior, Última, Cargar más',
  'Следующая, Предыдущая, Последняя, Показать ещё',
  '次へ, 前へ, 最後, もっと見る',
  '下一頁, 上一頁, 最末頁, 載入更多',
  '다음, 이전, 마지막, 더보기',
];

interface List {
  dice: Dice;
  now: number;
  last: number;
  size: number;
  addressOf(page: number): string;
  /** Its pages have no numbers. */
  isByCursor: boolean;
}

export function madeUpPage(seed: number): { url: string; html: string } {
  const dice = new Dice(seed);
  const list = listOf(dice);
  const { now, last, size, addressOf } = list;
  const url = new URL(addressOf(now), 'https://site.example');
  if (dice.chance(0.15)) url.searchParams.set(dice.of('utm_source, ref, sid, fbclid'), dice.word());
  const row = (index: number): string =>
    `<div ${ROW}><a href="/item/${index + 100}">${dice.words(3)}</a> ${dice.words(dice.between(0, 12))}</div>`;
  const rows = Array.from({ length: now === last ? dice.between(2, size) : size }, (_, index) => row(index)).join('');
  const pager = last > 1 || dice.chance(0.2) ? pagerOf(list) : '';
  const [above, below] = dice.pick([...Array(7).fill(['', pager]), [pager, pager], [pager, pager], [pager, '']]);
  const text = (share: number, most: number): string =>
    dice.maybe(share, `<p>${dice.words(dice.between(1, most))}</p>`);
  const others = (count: number): string => decoys(dice, url, dice.between(0, count));
  const head = now < last && pager.includes('href="/') ? `<link rel="next" ${TURNS} href="${addressOf(now + 1)}">` : '';
  const box = dice.of('list, results, content, filter-results, tab-pane, reviews, gallery');
  const html = `<html><head>${dice.maybe(0.15, head)}</head><body><header>${others(1)}</header>${text(0.5, 40)}${others(1)}
    <div><div class="${box}">${above}${text(0.2, 20)}${dice.chance(0.8) ? `<div>${rows}</div>` : rows}${text(0.15, 30)}${below}${dice.maybe(0.25, others(1))}</div>
    ${text(0.6, 80)}${others(1)}</div><aside>${text(0.7, 60)}${others(2)}</aside><footer>${text(0.7, 30)}${others(1)}</footer>`;
  return { url: url.href, html };
}

function listOf(dice: Dice): List {
  const size = dice.pick([4, 5, 10, 12, 20]);
  const last = dice.pick([1, 1, 1, 2, 3, 3, 5, 8, 14, 40, 300]);
  const now = dice.pick([1, 1, 1, dice.between(1, last), dice.between(1, last), last, last]);
  const path = dice.of('/things, /news/all, /shop/toys, /forum/12, /search');
  const query = `${path}?${dice.maybe(0.3, dice.of('q=kite&, cat=7&, sort=new&, id=31&lang=en&'))}`;
  const [named, odd] = [
    dice.of('page, page, p, paged, pg, seite, pageNo'),
    dice.chance(0.3) ? dice.of('n, k, o') : dice.word(),
  ];
  const [offset, cursor] = [
    dice.of('start, offset, skip, from'),
    dice.of(`after, cursor, before, pageToken, c, ${odd}`),
  ];
  const extra = dice.maybe(0.15, dice.of('&limit=20, &sort=date&dir=asc, &sid=a81Bc92x'));
  const counted: ((page: number) => string)[] = [
    ...Array(4).fill((page: number) => `${query}${named}=${page}${extra}`),
    ...Array(2).fill((page: number) => `${query}${named}=${page - 1}${extra}`),
    (page) => `${query}${named}=${(page - 1) * 10}&${odd}=${page * 7919}x`,
    (page) => `${query}${odd}=${page}${extra}`,
    (page) => `${query}${odd}=${(page - 1) * size}`,
    (page) => `${query}${offset}=${(page - 1) * size}${extra}`,
    (page) => `${query}${offset}=${(page - 1) * (size + 2) + 1}`,
    (page) => `${path}/page/${page}/`,
    (page) => `${path}/p${page}`,
    (page) => `${path}/${page}`,
    (page) => `${path}/${odd}/${page}`,
    (page) => `${path}-${page}.html`,
    (page) => `${path}/index_${page}.html`,
    (page) => `${path}-${(page - 1) * size}-${odd}.html`,
    (page) => `/${odd}/index.php?${named}=${page}`,
  ];
  const folder = dice.maybe(0.6, path);
  const tokens = [
    (page: number): string => `${query}${cursor}=x${page.toString(36)}`,
    (page: number): string => `${folder}/${(page * 7919 * 104729).toString(36)}`,
    (page: number): string => `${query}${cursor}=${(page * 7919 * 104729).toString(36)}Qx`,
    (page: number): string => `${query}${cursor}=${98765 - page * 37}`,
  ];
  const isByCursor = dice.chance(0.16);
  const numbered = dice.pick(isByCursor ? tokens : counted);
  const front = isByCursor || dice.chance(0.8) ? (numbered(2).includes('?') ? query.replace(/[?&]$/, '') : path) : '';
  return { dice, now, last, size, isByCursor, addressOf: (page) => (page === 1 && front) || numbered(page) };
}

function pagerOf(list: List): string {
  const { dice, now, last, addressOf, isByCursor } = list;
  const words = dice.chance(0.2)
    ? [1, 2, 3, 4].map(() => dice.words(dice.between(1, 2)))
    : dice.pick(LANGUAGES).split(', ');
  const isNamed = dice.chance(0.55);
  const style = dice.pick([...Array(14).fill('link'), 'button', 'button', 'script']);
  const item = dice.of('li, span, , ');
  const wrap = (inner: string, name = ''): string =>
    item ? `<${item} class="${name}">${inner}</${item}> ` : `${inner} `;
  const control = (page: number, inner: string, more = ''): string => {
    const own = `${more} ${page === now + 1 && page <= last ? TURNS : ''}`;
    if (style === 'button') return `<button ${own}>${inner}</button>`;
    return `<a href="${style === 'link' ? addressOf(page) : 'javascript:go()'}" ${own}>${inner}</a>`;
  };
  const box = (inner: string): string => {
    const [tag, name] = [
      dice.of('div, div, nav, ul'),
      dice.of('pagination, pager, paging, pages, filter-bar pagination'),
    ];
    return `<${tag} class="${dice.chance(isNamed ? 0.85 : 0.2) ? name : dice.word()}">${inner}</${tag}>`;
  };
  const kind = dice.of(
    isByCursor ? 'steps, steps, more' : 'both, both, both, both, numbers, numbers, steps, steps, more, menu',
  );
  if (kind === 'more')
    return (
      dice.maybe(0.4, `<p>1-${list.size} of ${now < last ? 900 : list.size}</p>`) +
      (now < last ? loadMore(list, words[3], control) : '')
    );
  if (kind === 'menu') return box(menuOf(list));

  const look = dice.of('word, word, word, both, both, arrow, arrow, icon');
  const [arrows, isLabelled, hasRel] = [dice.of('› ‹ », > < >>, » « »», → ← >|'), dice.chance(0.3), dice.chance(0.2)];
  const atEnd = dice.of(
    style === 'link' ? 'gone, gone, gone, disabled, disabled, plain, self' : 'gone, disabled, disabled',
  );
  const icon = dice.of(
    '<svg></svg>, <i class="icon-chevron-SIDE"></i>, <img src="/i/NAME.gif">, <img src="/i/b3.gif">',
  );
  const step = (page: number, index: number): string => {
    const [word, arrow, name] = [words[index], arrows.split(' ')[index], ['next', 'prev', 'last'][index]];
    const picture = icon.replace('SIDE', index === 1 ? 'left' : 'right').replace('NAME', name);
    const inner = { word, arrow, both: `${word} ${arrow}`, icon: picture }[look] as string;
    const more = `class="${isNamed ? name : ''}" ${isLabelled ? `title="${word}"` : ''} ${hasRel ? `rel="${name}"` : ''}`;
    if (page >= 1 && page <= last && page !== now) return wrap(control(page, inner, more));
    if (atEnd === 'disabled') return wrap(control(now, inner, `${more} disabled`));
    return atEnd === 'gone' ? '' : wrap(atEnd === 'plain' ? `<span>${inner}</span>` : control(now, inner, more));
  };
  const numbers = kind === 'steps' ? '' : numbersOf(list, control, wrap);
  const [back, on] = kind === 'numbers' ? ['', ''] : [step(now - 1, 1), step(now + 1, 0)];
  // Beside a block of ten numbers, an arrow may lead to the next block.
  const block =
    kind === 'numbers' && now + 10 < last ? dice.maybe(0.5, wrap(control(now + 10, dice.of('», …, >, 다음')))) : '';
  const end = isByCursor ? '' : dice.maybe(0.3, step(last, 2));
  const count = isByCursor ? '' : dice.maybe(0.15, `<span>Page ${now} of ${last}</span> `);
  return box(count + (dice.chance(0.9) ? back + numbers + on : on + back + numbers) + block + end);
}

type Control = (page: number, inner: string, more?: string) => string;

function numbersOf(
  { dice, now, last, size }: List,
  control: Control,
  wrap: (inner: string, name?: string) => string,
): string {
  const reach = dice.pick([1, 2, 4, 9]);
  const label = dice.pick<(page: number) => string>([
    ...Array(9).fill(String),
    (page) => `[${page}]`,
    (page) => `Page ${page}`,
    (page) => `${(page - 1) * size + 1}-${page * size}`,
  ]);
  const mark = dice.pick<(text: string) => string>([
    (text) => wrap(`<span class="current">${text}</span>`),
    (text) => wrap(`<b>${text}</b>`),
    (text) => wrap(text),
    (text) => wrap(control(now, text, 'class="active"')),
    (text) => wrap(control(now, text, 'aria-current="page"')),
    (text) => wrap(control(now, text, 'class="x1"')),
    (text) => wrap(control(now, text)),
  ]);
  const hasEnds = dice.chance(0.5);
  return Array.from({ length: last }, (_, index) => index + 1)
    .filter((page) => Math.abs(page - now) <= reach || (hasEnds && (page === 1 || page === last)))
    .map((page) => (page === now ? mark(label(page)) : wrap(control(page, label(page)))))
    .join('');
}

function loadMore({ dice, now, addressOf }: List, word: string, control: Control): string {
  const address = addressOf(now + 1);
  return dice.pick([
    ...Array(4).fill(control(now + 1, word, dice.maybe(0.5, `class="${dice.of('load-more, more, btn')}"`))),
    `<button ${TURNS} ${dice.of('hx-get, data-url, data-href')}="${address}">${word}</button>`,
    `<div ${TURNS} ${dice.of('data-next, data-next-url')}="${address}"></div>`,
    `<div ${TURNS} hx-get="${address}" hx-trigger="revealed"></div>`,
  ]);
}

function menuOf({ now, last, addressOf }: List): string {
  const options = Array.from({ length: Math.min(last, now + 20) }, (_, index) => {
    const state = index + 1 === now ? 'selected' : index === now ? TURNS : '';
    return `<option ${state} value="${addressOf(index + 1)}">${index + 1}</option>`;
  });
  return `<select>${options.join('')}</select>`;
}
