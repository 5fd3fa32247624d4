import type { ReactNode } from 'react';

/** The title of one of the playground's four cards. */
export function Step({ number, children }: { number: number; children: ReactNode }): ReactNode {
  return (
    <>
      <span className="step" aria-hidden="true">
        {number}
      </span>
      {children}
    </>
  );
}
