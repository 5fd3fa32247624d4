import { type ReactNode, useEffect } from 'react';

interface ScreenProps {
  title: string;
  about?: ReactNode;
  /** The screen that this one is an item of. */
  above?: { title: string; href: string };
  actions?: ReactNode;
  children: ReactNode;
}

export function Screen({ title, about, above, actions, children }: ScreenProps): ReactNode {
  useEffect(() => {
    document.title = `${title} · Sitegraph`;
  }, [title]);
  return (
    <>
      <header className="screen-head">
        <div>
          {above && <a href={above.href}>← {above.title}</a>}
          <h1>{title}</h1>
          {about && <p className="muted">{about}</p>}
        </div>
        <div className="row">{actions}</div>
      </header>
      {children}
    </>
  );
}

interface CardProps {
  title?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Card({ title, actions, children }: CardProps): ReactNode {
  return (
    <section className="card">
      {title && (
        <header>
          <h2>{title}</h2>
          <div className="row">{actions}</div>
        </header>
      )}
      {children}
    </section>
  );
}

export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export interface Heading {
  content: ReactNode;
  sort?: 'ascending' | 'descending';
}

interface TableProps {
  /** An empty name is a column of buttons. */
  columns: (string | Heading)[];
  /** On a narrow screen its cells wrap, with no headings, and do not scroll. */
  isStacked?: boolean;
  children?: ReactNode;
}

export function Table({ columns, isStacked, children }: TableProps): ReactNode {
  const headings = columns.map((column): Heading => (typeof column === 'string' ? { content: column } : column));
  return (
    <div className={isStacked ? 'table stacked' : 'table'}>
      <table>
        <thead>
          <tr>
            {headings.map(({ content, sort }, index) => (
              <th key={index} scope="col" aria-sort={sort}>
                {content || <span className="unseen">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}
