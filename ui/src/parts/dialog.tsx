import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import type { Action } from '../api/hooks.js';
import { Button } from './controls.js';
import { Notice } from './states.js';

interface DialogProps {
  title: string;
  isWide?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser keeps the focus inside it, and closes it on Escape. */
export function Dialog({ title, isWide, onClose, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  const id = useId();
  useEffect(() => {
    if (!ref.current?.open) ref.current?.showModal();
    ref.current?.querySelector<HTMLElement>('input:not([readonly]), textarea')?.focus();
    return () => opener?.focus();
  }, [opener]);
  return (
    <dialog ref={ref} className={isWide ? 'wide' : undefined} aria-labelledby={id} onClose={onClose}>
      <header>
        <h2 id={id}>{title}</h2>
        <Button kind="quiet" icon="close" aria-label="Close" onClick={onClose} />
      </header>
      {children}
    </dialog>
  );
}

interface RemoveProps<Input> {
  what: string;
  /** What is lost. */
  children: ReactNode;
  action: Action<Input, unknown>;
  input: Input;
}

export function RemoveButton<Input>({ what, children, action, input }: RemoveProps<Input>): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const close = (): void => setAsking(false);
  return (
    <>
      <Button kind="quiet" aria-label={`Remove ${what}`} onClick={() => setAsking(true)}>
        Remove
      </Button>
      {isAsking && (
        <Dialog title={`Remove ${what}?`} onClose={close}>
          <p className="muted">{children}</p>
          <Notice trouble={action.error} />
          <footer>
            <Button onClick={close}>Keep it</Button>
            <Button kind="danger" isBusy={action.isBusy} onClick={async () => (await action.run(input)) && close()}>
              Remove
            </Button>
          </footer>
        </Dialog>
      )}
    </>
  );
}
