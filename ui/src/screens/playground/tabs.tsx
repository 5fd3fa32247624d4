import { type ReactNode, useState } from 'react';
import { pathOf } from '../../format.js';
import { Button } from '../../parts/controls.js';
import { Confirm } from '../../parts/dialog.js';
import { go, href } from '../../route.js';
import { hasExamples, inputOf, type Page } from './draft.js';

export function pageName(url: string): string {
  const input = inputOf(url);
  if (!input) return pathOf(url);
  return `Answer to ${
    Object.values(input)
      .map((value) => `“${value}”`)
      .join(', ') || 'the form'
  }`;
}

export function hrefOfPage(draft: string, url?: string): string {
  return href(['playground'], { draft, url });
}

export function goToPage(draft: string, url?: string): void {
  go(['playground'], { draft, url });
}

interface TabsProps {
  id: string;
  pages: Page[];
  current: Page;
  onClose(page: Page): void;
}

/** The draft's pages. They are links, so that Back leads to the one before. */
export function Tabs({ id, pages, current, onClose }: TabsProps): ReactNode {
  const [closing, setClosing] = useState<Page>();
  return (
    <nav className="page-tabs" aria-label="The draft's pages">
      {pages
        .filter(({ url }, index) => pages.findIndex((other) => other.url === url) === index)
        .map((page) => (
          <span key={page.id} className={page === current ? 'current' : undefined}>
            <a
              href={hrefOfPage(id, page.url)}
              title={page.url}
              aria-current={page === current ? 'page' : undefined}
              ref={(link) =>
                void (
                  page === current &&
                  link?.parentElement?.parentElement?.scrollTo({ left: link.parentElement.offsetLeft - 80 })
                )
              }
            >
              <small>{page.shape === 'LIST' ? 'List' : 'Record'}</small>
              <span>{pageName(page.url)}</span>
            </a>
            {pages.length > 1 && (
              <Button
                kind="quiet"
                icon="close"
                aria-label={`Close ${pageName(page.url)}`}
                onClick={() => (hasExamples(page) ? setClosing(page) : onClose(page))}
              />
            )}
          </span>
        ))}
      {closing && (
        <Confirm
          title={`Close ${pageName(closing.url)}?`}
          yes="Close it"
          no="Keep it"
          onClose={() => setClosing(undefined)}
          onYes={() => {
            setClosing(undefined);
            onClose(closing);
          }}
        >
          The examples on it are taken out of the draft.
        </Confirm>
      )}
    </nav>
  );
}
