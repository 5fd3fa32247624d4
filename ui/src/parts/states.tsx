import type { ReactNode } from 'react';
import type { Trouble } from '../api/client.js';
import type { Answer } from '../api/hooks.js';
import { Button } from './controls.js';
import { Icon, type IconName } from './icon.js';

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loading({ label = 'Loading' }: { label?: string }): ReactNode {
  return (
    <div className="loading" role="status">
      <span className="spinner" />
      {label}…
    </div>
  );
}

interface NoticeProps {
  trouble?: Trouble | null;
  tone?: 'bad' | 'warn';
  children?: ReactNode;
}

export function Notice({ trouble, tone = 'bad', children }: NoticeProps): ReactNode {
  if (!trouble) return null;
  return (
    <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'note'}>
      <Icon name="alert" />
      <p>
        {trouble.code && <code>{trouble.code}</code>}
        {trouble.message} {trouble.hint}
      </p>
      {children}
    </div>
  );
}

const FIRST_NOTICES = 5;

/** A hundred rows can fail at once, so all but the first few are folded. */
export function Notices({ troubles = [], tone }: { troubles?: Trouble[]; tone?: NoticeProps['tone'] }): ReactNode {
  const distinct = new Map(troubles.map((trouble) => [trouble.message, trouble]));
  const notices = [...distinct].map(([key, trouble]) => <Notice key={key} trouble={trouble} tone={tone} />);
  const more = notices.splice(FIRST_NOTICES);
  return (
    <>
      {notices}
      {more.length > 0 && (
        <details>
          <summary className="muted">{more.length} more</summary>
          <div className="stack folded">{more}</div>
        </details>
      )}
    </>
  );
}

interface LoadedProps<Data> {
  answer: Answer<Data>;
  label?: string;
  children(data: Data): ReactNode;
}

/** An answer in each of its states. Data that could not be refreshed stays, under the error. */
export function Loaded<Data>({ answer: { data, error, retry }, label, children }: LoadedProps<Data>): ReactNode {
  return (
    <>
      <Notice trouble={error}>
        <Button onClick={retry}>Try again</Button>
      </Notice>
      {data ? children(data) : !error && <Loading label={label} />}
    </>
  );
}
