import { type AdapterContext, defineSource, entity, list, money, one, z } from 'sitegraph';

interface ApiPost {
  id: number;
  link: string;
  date_gmt: string;
  title: { rendered: string };
  content: { rendered: string };
  _embedded: { author: { name: string }[]; 'wp:term': { name: string }[][] };
}

const inContent = {
  summary: '.entry-content > p:first-child',
  price: { css: '.entry-content', label: 'Price' },
  stock: { css: '.entry-content', label: 'In stock' },
  note: '.entry-content em',
};

function fromApi(post: ApiPost, ctx: AdapterContext) {
  const [categories = [], tags = []] = post._embedded['wp:term'];
  const html = `<h1>${post.title.rendered}</h1><div class="entry-content">${post.content.rendered}</div>`;
  return {
    ...ctx.read(html, { title: 'h1', ...inContent }),
    url: post.link,
    id: post.id,
    date: `${post.date_gmt}Z`,
    author: post._embedded.author[0]?.name,
    category: categories[0]?.name,
    tags: tags.map(({ name }) => name),
  };
}

const Post = entity('Post', {
  fields: {
    id: z.int(),
    title: z.string(),
    summary: z.string(),
    author: z.string(),
    category: z.string(),
    tags: z.array(z.string()),
    price: money().optional(),
    stock: z.int(),
    date: z.iso.datetime(),
    note: z.string().optional(),
  },
  read: {
    ...inContent,
    id: { css: 'main > article', attr: 'id', pattern: /\d+/ },
    title: 'h1.entry-title',
    author: 'a[rel=author]',
    category: '.cat-links a',
    tags: '.tags-links a',
    date: 'time.published@datetime',
  },
});

export default defineSource({
  name: 'wordpress',
  origin: 'http://127.0.0.1:8102',
  queries: {
    post: one(Post),
    posts: list(Post, {
      async api(_, ctx) {
        const page: number = ctx.cursor ?? 1;
        const reply = await ctx.fetch('/wp-json/wp/v2/posts?_embed', { query: { page, per_page: 50 } });
        const posts: ApiPost[] = await reply.json();
        const isLast = page >= Number(reply.headers.get('x-wp-totalpages'));
        return { items: posts.map((post) => fromApi(post, ctx)), next: isLast ? null : page + 1 };
      },
      url: '/',
      rows: 'main > article',
      read: { url: '.entry-title a@href', title: '.entry-title' },
      next: 'a.next',
    }),
  },
});
