import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Pages } from '../../reach/pages.js';
import { within } from '../../web/browser/errors.js';

const READING_MS = 5000;

/** CSS-in-JS libraries leave their `style` elements empty, and keep the rules where only a script can see them. */
export function hidesStyles({ rendered, body }: Snapshot): boolean {
  return rendered && /<style\b[^<>]*><\/style>/.test(body);
}

/** The page in a browser, with the rules that its scripts made written out at its end. */
export function renderWithStyles(pages: Pages, url: string): Promise<Snapshot> {
  return pages.inTab(url, undefined, async (snapshot, tab) => {
    const css = await within(READING_MS, 'The styles', tab.page.evaluate(scriptRules)).catch(() => '');
    if (snapshot.kind !== 'html') return snapshot;
    return { ...snapshot, body: `${snapshot.body}<style>${String(css).replaceAll('</', '<\\/')}</style>` };
  });
}

/** Runs in the page. */
function scriptRules(): string {
  const unwritten = [...document.querySelectorAll('style')].flatMap(({ textContent, sheet }) =>
    sheet && !textContent?.trim() ? sheet : [],
  );
  return [...unwritten, ...document.adoptedStyleSheets]
    .flatMap(({ cssRules }) => [...cssRules].map(({ cssText }) => cssText))
    .join('\n');
}
