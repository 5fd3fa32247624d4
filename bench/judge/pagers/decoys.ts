import type { Dice } from '../dice.js';

type Decoy = (dice: Dice, link: (query: string, text: string | number) => string) => string;

const times = (count: number, make: (number: number) => string): string =>
  Array.from({ length: count }, (_, index) => make(index + 1)).join(' ');

/** Controls with a number, an arrow or a "next", that turn no page of the list. */
const DECOYS: Decoy[] = [
  (dice) => `<button>${dice.words(2)}</button>`,
  (dice) =>
    `<div class="${dice.word()}"><button class="${dice.of('prev, icon-arrow-left, x1')}"></button><button class="${dice.of('next, icon-arrow-right, x2')}"></button></div>`,
  (dice) => `<a href="https://${dice.word()}.example/things?page=2">Next</a>`,
  (dice) =>
    `<div class="${dice.of('carousel, slider, swiper, hero-banner')}"><button class="prev" ${dice.maybe(0.4, 'disabled')}>‹</button>
    <a class="next" href="${dice.of('#, #, ?slide=2')}">${dice.of('Next, ›, ')}</a></div>`,
  (dice) =>
    `<div class="${dice.of('slick-dots, carousel-pagination')}">${times(4, (n) => `<button class="${n === 1 ? 'active' : ''}">${n}</button>`)}</div>`,
  (dice, link) => {
    const name = dice.of('sort, order, view, tab, cat, lang, type, k, f');
    return `<p>${times(dice.between(name.length > 1 ? 1 : 2, 4), (n) => link(`${name}=${n + 1}`, dice.word()))}</p>`;
  },
  (dice, link) => {
    const name = dice.of('limit, size, per_page, show, n');
    return `<p class="${dice.of('pager, limiter, bar')}"><b>10</b> ${[20, 50, 100].map((n) => link(`${name}=${n}`, n)).join(' ')}</p>`;
  },
  (dice, link) => `<p>${link(`sort=${dice.word()}&page=1`, dice.word())} ${link('view=grid', '<svg></svg>')}</p>`,
  (dice, link) =>
    `<div class="${dice.of('calendar, box')}">${link('month=4', '«')} ${link('month=6', dice.of('», Next month'))}
    <p>${times(30, (n) => (n === 9 ? '<b>9</b>' : link(`day=${n}`, n)))}</p></div>`,
  (dice, link) => `<p><b>2020</b> ${times(3, (n) => link(`${dice.of('year, y')}=${2020 + n}`, 2020 + n))}</p>`,
  (dice) =>
    `<div class="${dice.of('post-navigation, nav-links, box')}"><a rel="prev" href="/${dice.word()}">Previous</a>
    <a ${dice.maybe(0.6, 'rel="next"')} href="/${dice.word()}-${dice.word()}">${dice.of(`Next article, Next chapter, Next post ›, Next, ${dice.words(4)} →`)}</a></div>`,
  (dice) =>
    `<a class="${dice.of('more, btn')}" href="/${dice.word()}">${dice.of('More, Read more, See more, More news, View all ›, »')}</a>`,
  (dice) =>
    `<div><p>${dice.words(20)}</p><button ${dice.maybe(0.5, 'aria-expanded="false"')}>${dice.of('More, Show more, More filters, Delete, ›')}</button></div>`,
  (dice) =>
    `<form><select name="${dice.of('qty, quantity, adults, rating')}">${times(5, (n) => `<option ${n === 1 ? 'selected' : ''}>${n}</option>`)}</select></form>`,
  (_, link) => `<p class="stars">${times(5, (n) => link(`rating=${n}`, n))}</p>`,
  (dice) => `<p>${times(3, (n) => `<a href="/${dice.of('item, topic')}/${n}">${dice.of('Item, Part')} ${n}</a>`)}</p>`,
  (dice) =>
    `<p><a href="/topic/${dice.word()}">${dice.words(4)}</a> <span class="pages">${times(3, (n) => `<a href="/topic/77?page=${n}">${n}</a>`)}</span></p>`,
  (dice) => `<a href="https://${dice.word()}.example/things?page=2">${dice.of('Next, More, 2')}</a>`,
  (dice) =>
    `<form class="${dice.of('signup, wizard, poll')}" method="post"><p>${dice.words(9)}</p><input name="mail"><button>Next</button></form>`,
  (dice) =>
    `<div class="comments"><p>${dice.words(40)}</p><button data-url="/comments?page=2">More comments</button></div>`,
];

export function decoys(dice: Dice, page: URL, count: number): string {
  const link = (query: string, text: string | number): string => `<a href="${page.pathname}?${query}">${text}</a>`;
  return times(count, () => dice.pick(DECOYS)(dice, link));
}
