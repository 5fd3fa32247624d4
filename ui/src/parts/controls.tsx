import { type ComponentProps, type ReactNode, useId, useState } from 'react';
import { Icon, type IconName } from './icon.js';

interface Look {
  icon?: IconName;
  kind?: 'primary' | 'quiet' | 'danger';
}

/** A busy button ignores presses but is not disabled, which would take the keyboard's focus from it. */
export function Button({
  icon,
  kind,
  isBusy,
  children,
  onClick,
  ...rest
}: Look & { isBusy?: boolean } & ComponentProps<'button'>): ReactNode {
  return (
    <button
      type="button"
      className={`button ${kind ?? ''}`}
      aria-disabled={isBusy}
      onClick={isBusy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {isBusy ? <span className="spinner" /> : icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

const SAME_CLICK = { ms: 2000, pixels: 6 };
let decided: MouseEvent | undefined;

/** For a decision that moves the buttons: the second half of a slow double click must not press the one that comes. */
export function once(decide: () => unknown): (event: { nativeEvent: MouseEvent }) => void {
  return ({ nativeEvent: click }) => {
    const isRepeat =
      decided &&
      click.detail > 0 &&
      click.timeStamp - decided.timeStamp < SAME_CLICK.ms &&
      Math.hypot(click.clientX - decided.clientX, click.clientY - decided.clientY) < SAME_CLICK.pixels;
    if (isRepeat) return;
    decided = click;
    decide();
  };
}

export function LinkButton({ icon, kind, children, ...rest }: Look & ComponentProps<'a'>): ReactNode {
  return (
    <a className={`button ${kind ?? ''}`} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </a>
  );
}

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }): ReactNode {
  const [outcome, setOutcome] = useState<'Copied' | 'Select it and copy'>();
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome('Copied');
    } catch {
      // There is no clipboard on a page that is served over plain HTTP from another machine.
      setOutcome('Select it and copy');
    }
    setTimeout(() => setOutcome(undefined), 2000);
  }
  return (
    <Button icon={outcome === 'Copied' ? 'check' : 'copy'} onClick={copy} aria-live="polite">
      {outcome ?? label}
    </Button>
  );
}

export function Form({ onSend, ...rest }: { onSend(values: FormData): void } & ComponentProps<'form'>): ReactNode {
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        onSend(new FormData(event.currentTarget));
      }}
    />
  );
}

export function textIn(values: FormData, name: string): string {
  return String(values.get(name) ?? '');
}

export function Labelled({ label, hint, children }: { label: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    <div className="labelled">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children */}
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <small>{hint}</small>}
    </div>
  );
}

export function Check({ children, ...rest }: ComponentProps<'input'>): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" {...rest} />
      {children}
    </label>
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  options: { value: NoInfer<Value>; label: string; icon?: IconName }[];
  onChange(value: NoInfer<Value>): void;
}

/** One of a few. They are radio buttons underneath, so the arrow keys work. */
export function Choice<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): ReactNode {
  const name = useId();
  return (
    <fieldset className="choice" aria-label={label}>
      {options.map((option) => (
        <label key={option.value} title={option.icon && option.label}>
          <input type="radio" name={name} checked={option.value === value} onChange={() => onChange(option.value)} />
          {option.icon && <Icon name={option.icon} />}
          <span className={option.icon && 'unseen'}>{option.label}</span>
        </label>
      ))}
    </fieldset>
  );
}
