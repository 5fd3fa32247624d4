// A manual with a sitemap index, robots.txt, ETags, a broken link, and pages that only the sitemap names.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';

const TOPICS = ['install', 'queues', 'workers', 'retries', 'priorities', 'schedules', 'metrics', 'upgrading'];
const UNLINKED = Array.from({ length: 30 }, (_, index) => `errors/e${100 + index}`);

/** Each page's own sentence, by its path under /guide/. A number is a status to fail with. */
export const pages = new Map(
  ['', ...TOPICS, ...UNLINKED].map((path) => [path, `The defaults suit ${path || 'most'}.`]),
);
export const site = { footer: 'Built on Monday', delayMs: 0, answers: [] };

const page = (path) => `<!doctype html><html lang="en"><meta charset="utf-8"><title>${path || 'Guide'} | Tern</title>
<link rel="canonical" href="file:///build/${path}.html"><div class="cookies">We use cookies. <button>Accept</button></div>
<header><a href="/">Tern</a> <a href="/blog/">Blog</a> <a href="/guide/drafts/next">Next version</a></header>
<div class="sidebar"><ul>${TOPICS.map((topic) => `<li><a href="/guide/${topic}?utm_source=menu#top">${topic}</a>`).join('')}</ul></div>
<div class="content"><h1 id="top">About ${path || 'Tern'}</h1>
<p>Tern runs jobs in the background. This page says how ${path || 'it'} works, and what to do when it does not.
<h2 id="settings">Settings<a class="headerlink" href="#settings">¶</a></h2><p>${pages.get(path)}
<pre><code class="language-sh">tern config --show ${path}</code></pre>
<h3 id="on-windows">On Windows</h3><p>Run the same command in PowerShell, or see <a href="/guide/wsl">the notes on WSL</a>.</div>
<footer>${site.footer} · <a href="/guide/logo.png">Logo</a></footer>`;

const sitemap = (root, item, urls) =>
  `<?xml version="1.0"?><${root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  ${urls.map((url) => `<${item}><loc>${url}</loc></${item}>`).join('')}</${root}>`;

function reply({ pathname, origin }) {
  if (pathname === '/robots.txt')
    return { type: 'text/plain', body: `User-agent: *\nDisallow: /guide/drafts/\nSitemap: ${origin}/maps/index.xml` };
  if (pathname === '/maps/index.xml')
    return { type: 'text/xml', body: sitemap('sitemapindex', 'sitemap', [`${origin}/maps/all.xml.gz`]) };
  if (pathname === '/maps/all.xml.gz') {
    const urls = [...[...pages.keys()].map((path) => `${origin}/guide/${path}`), `${origin}/blog/`];
    return { type: 'application/gzip', body: gzipSync(sitemap('urlset', 'url', urls)) };
  }
  if (pathname === '/guide/logo.png') return { type: 'image/png', body: Buffer.from('89504e470d0a1a0a00', 'hex') };
  const path = pathname.replace(/^\/guide\//, '');
  const content = pages.get(path) ?? 404;
  return typeof content === 'number' ? { status: content, body: '<h1>Sorry</h1>' } : { body: page(path) };
}

/** Starts the site on a free port, and gives its origin. */
export async function openDocs() {
  const server = createServer((request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const { status: usual = 200, type = 'text/html', body } = reply(url);
    const etag = `"${createHash('sha1').update(body).digest('hex')}"`;
    const status = usual === 200 && request.headers['if-none-match'] === etag ? 304 : usual;
    site.answers.push({ path: url.pathname, status });
    setTimeout(() => response.writeHead(status, { 'content-type': type, etag }).end(body), site.delayMs);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}
