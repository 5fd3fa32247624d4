import { createContext, type ReactNode, useContext, useEffect, useId, useRef, useState } from 'react';
import type { Action } from '../api/hooks.js';
import { holdRoute } from '../route.js';
import { Button } from './controls.js';
import { Notice } from './states.js';

interface DialogProps {
  title: string;
  isWide?: boolean;
  onClose(): void;
  children: ReactNode;
}

const Leave = createContext(() => {});

/** Open for as long as it is rendered, with the focus kept inside it. Once it has been typed in, leaving it takes a yes. */
export function Dialog({ title, isWide, onClose, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  const [isTypedIn, setTypedIn] = useState(false);
  const [isAsking, setAsking] = useState(false);
  const id = useId();
  useEffect(() => {
    if (!ref.current?.open) ref.current?.showModal();
    ref.current?.querySelector<HTMLElement>('input:not([readonly]), textarea')?.focus();
    return () => opener?.focus();
  }, [opener]);
  useEffect(() => (isTypedIn ? holdRoute(() => setAsking(true)) : undefined), [isTypedIn]);

  const leave = (): void => (isTypedIn ? setAsking(true) : onClose());
  // The browser lets a page stop only the first of two Escapes, unless the key itself is taken.
  function dismiss(event: { preventDefault(): void; stopPropagation(): void }): void {
    event.preventDefault();
    event.stopPropagation();
    leave();
  }
  return (
    <dialog
      ref={ref}
      className={isWide ? 'wide' : undefined}
      aria-labelledby={id}
      onInput={({ target }) => (target as HTMLInputElement).type === 'radio' || setTypedIn(true)}
      onKeyDown={(event) => event.key === 'Escape' && dismiss(event)}
      onCancel={(event) => event.target === event.currentTarget && dismiss(event)}
      onClose={({ target, currentTarget }) =>
        target === currentTarget && (isTypedIn ? currentTarget.showModal() : onClose())
      }
    >
      <header>
        <h2 id={id}>{title}</h2>
        <Button kind="quiet" icon="close" aria-label="Close" onClick={leave} />
      </header>
      <Leave value={leave}>{children}</Leave>
      {isAsking && (
        <Confirm
          title="Discard what you have typed?"
          yes="Discard"
          no="Go on editing"
          onYes={onClose}
          onClose={() => setAsking(false)}
        >
          It has not been saved.
        </Confirm>
      )}
    </dialog>
  );
}

export function CancelButton(): ReactNode {
  return <Button onClick={useContext(Leave)}>Cancel</Button>;
}

interface ConfirmProps {
  title: string;
  yes: string;
  no?: string;
  /** What a yes would do, and what it would destroy. */
  children: ReactNode;
  action?: Pick<Action<never, unknown>, 'isBusy' | 'error'>;
  onYes(): void;
  onClose(): void;
}

export function Confirm({ title, yes, no = 'Cancel', children, action, onYes, onClose }: ConfirmProps): ReactNode {
  return (
    <Dialog title={title} onClose={onClose}>
      <div className="stack">
        <p className="muted">{children}</p>
        <Notice trouble={action?.error} />
      </div>
      <footer>
        <Button onClick={onClose}>{no}</Button>
        <Button kind="danger" isBusy={action?.isBusy} onClick={onYes}>
          {yes}
        </Button>
      </footer>
    </Dialog>
  );
}

interface ActionProps<Input> {
  /** What is lost. */
  children: ReactNode;
  action: Action<Input, unknown>;
  input: Input;
}

interface ConfirmButtonProps<Input> extends ActionProps<Input>, Pick<ConfirmProps, 'title' | 'no'> {
  label: string;
  /** The button's name for those who cannot see its row. */
  name?: string;
}

/** A button that asks before it acts. */
export function ConfirmButton<Input>({
  label,
  name,
  action,
  input,
  ...question
}: ConfirmButtonProps<Input>): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const close = (): void => setAsking(false);
  return (
    <>
      <Button kind="quiet" aria-label={name} onClick={() => setAsking(true)}>
        {label}
      </Button>
      {isAsking && (
        <Confirm
          {...question}
          yes={label}
          action={action}
          onYes={async () => (await action.run(input)) && close()}
          onClose={close}
        />
      )}
    </>
  );
}

export function RemoveButton<Input>({ what, ...rest }: { what: string } & ActionProps<Input>): ReactNode {
  return <ConfirmButton label="Remove" name={`Remove ${what}`} title={`Remove ${what}?`} no="Keep it" {...rest} />;
}

export interface Loss {
  title: string;
  yes: string;
  text: string;
}

/** Saves a form: at once, or after a yes if that would destroy something. `question` is to be rendered. */
export function useSaving(): { save(loss: Loss | undefined, work: () => unknown): void; question: ReactNode } {
  const [asked, setAsked] = useState<Loss & { work(): unknown }>();
  function agree(): void {
    setAsked(undefined);
    asked?.work();
  }
  return {
    save: (loss, work) => void (loss ? setAsked({ ...loss, work }) : work()),
    question: asked && (
      <Confirm title={asked.title} yes={asked.yes} onYes={agree} onClose={() => setAsked(undefined)}>
        {asked.text}
      </Confirm>
    ),
  };
}
