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

/** An empty name is a column of buttons. */
export function Table({ columns, children }: { columns: string[]; children: ReactNode }): ReactNode {
  return (
    <div className="table">
      <table>
        <thead>
          <tr>
            {columns.map((name) => (
              <th key={name} scope="col">
                {name || <span className="unseen">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}
