import type { Element } from '../../dom.js';

/** What the words in an element's tag, role, id and classes suggest that it is. */
const WORDS = {
  navigation: 'nav navbar navigation menu menus menubar submenu megamenu dropdown skip toolbar topbar drawer offcanvas',
  trail: 'breadcrumb breadcrumbs crumbs pagination pager paging prev previous next',
  banner: 'header masthead banner',
  footer: 'footer contentinfo copyright colophon legal disclaimer disclosure',
  sidebar: 'aside sidebar complementary rail sidenav widget widgets',
  overlay: 'cookie cookies consent gdpr modal popup dialog alertdialog overlay tooltip popover lightbox toast',
  advert: 'ad ads advert advertisement advertising adsense sponsor sponsored promo promotion outbrain taboola',
  sharing: 'share sharing social sharedaddy follow like likes reactions vote print',
  signup: 'newsletter subscribe subscription signup login signin register cta paywall donate optin',
  related:
    'related recommended recommendations recommend popular trending similar upsell recent latest more also recirc',
  comments: 'comment comments disqus respond commentlist',
  reviews: 'review reviews rating ratings testimonial testimonials stars',
  byline: 'author byline bio meta date time timestamp dateline published posted avatar user username signature profile',
  labels: 'tag tags category categories topics badge label eyebrow kicker',
  caption: 'caption figcaption credit credits figure gallery photo image img video player media',
  contents: 'toc contents',
  form: 'form search filter filters facet facets sort cart button btn actions controls fieldset',
  concealed: 'hidden hide invisible mobile',
  main: 'main',
  article: 'article entry story post blog',
  body: 'body content text prose markdown rte richtext wysiwyg copy',
  description: 'description details detail specs specifications features overview summary intro excerpt',
  discussion: 'message thread topic reply answer question forum posts cooked',
  folded: 'faq faqs accordion tab tabs tabpanel panel collapse',
  product: 'product products price',
  card: 'card cards item tile teaser grid list results listing',
  carousel: 'carousel slider slide swiper slick',
  section: 'section hero block',
  manual: 'docs doc documentation reference api admonition note highlight',
} as const;

export type Hint = keyof typeof WORDS;
export const HINTS = Object.keys(WORDS) as Hint[];

/** A set of hints is a number with one bit for each. */
export function bitsOf(...hints: Hint[]): number {
  return hints.reduce((bits, hint) => bits | (1 << HINTS.indexOf(hint)), 0);
}

const BITS = new Map(HINTS.flatMap((hint) => WORDS[hint].split(' ').map((word) => [word, bitsOf(hint)] as const)));
const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
/** Classes such as `has-sidebar` or `tag-ads` tell of an element's state or subject, not of what it is. */
const INCIDENTAL = /(?:^|\s)(?:(?:has|with|no|is|tag|category)[-_]|\S*[:[])\S*/g;

/** Reads hints, remembering each class attribute, since a page repeats them many times. */
export function hintReader(): (element: Element) => number {
  const known = new Map<string, number>();
  const read = (names: string | undefined): number => {
    if (!names) return 0;
    let bits = known.get(names);
    if (bits === undefined) {
      bits = 0;
      for (const word of names.replace(INCIDENTAL, '').match(WORD) ?? []) bits |= BITS.get(word.toLowerCase()) ?? 0;
      known.set(names, bits);
    }
    return bits;
  };
  return ({ name, attribs }) => {
    if (name === 'body' || name === 'html') return 0;
    // An id that is a heading's slug names a subject, such as the section on cookies in a manual.
    const id = name === 'section' || name === 'dt' || /^h\d$/.test(name) ? undefined : attribs.id;
    const own = read(name) | read(attribs.role) | read(attribs.itemprop) | read(attribs['data-testid']);
    return own | read(attribs.class) | read(id);
  };
}
