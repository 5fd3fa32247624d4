import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/hooks.js';
import { Button, Check, Form, Labelled } from '../../parts/controls.js';
import { CancelButton, Dialog } from '../../parts/dialog.js';
import { Loaded, Notice } from '../../parts/states.js';
import { type Control, type Draft, hasExamples, isAnswer, type Page, withPage } from './draft.js';
import { camelCase } from './elements.js';
import { loadPage, type Shown, useShown } from './shown.js';
import { edit, type Kept } from './store.js';
import { goToPage, pageName } from './tabs.js';

type ShownForm = Shown['forms'][number];

const RESERVED = /^(first|after|profile|policy)$/;

/** Makes the draft's list the answer to one of the page's forms. A saved list has its form in its file. */
export function FormButton({ kept, page, shown }: { kept: Kept; page: Page; shown?: Shown }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const sent = isAnswer(page.url) ? kept.draft.form : undefined;
  if (kept.base?.pages.some(({ shape }) => shape === 'LIST') || !(sent || shown?.forms.length)) return null;
  const close = (): void => setOpen(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>{sent ? 'Change the form' : 'Fill in a form'}</Button>
      {isOpen && (
        <Dialog title="Fill in a form" onClose={close}>
          <Forms kept={kept} url={sent?.url ?? page.url} onClose={close} />
        </Dialog>
      )}
    </>
  );
}

interface FormsProps {
  kept: Kept;
  url: string;
  onClose(): void;
}

function Forms(props: FormsProps): ReactNode {
  const { draft, rendered } = props.kept;
  const [chosen, setChosen] = useState<number>();
  return (
    <Loaded answer={useShown(draft, props.url, rendered)}>
      {({ forms }) => {
        const isSent = ({ controls }: ShownForm): boolean =>
          controls.some(({ control }) => control === draft.form?.controls[0]?.control);
        const at = chosen ?? Math.max(forms.findIndex(isSent), 0);
        const form = forms[at];
        return (
          <div className="stack">
            <p className="muted">
              The page that answers it is read as a list. What you fill in becomes an argument of the query.
            </p>
            {forms.length > 1 && (
              <Labelled label="Form">
                <select value={at} onChange={({ target }) => setChosen(Number(target.value))}>
                  {forms.map(({ controls }, index) => (
                    <option key={index} value={index}>
                      {controls
                        .slice(0, 3)
                        .map(({ label }) => label)
                        .join(', ')}
                    </option>
                  ))}
                </select>
              </Labelled>
            )}
            {form && <Filling key={at} form={form} {...props} />}
          </div>
        );
      }}
    </Loaded>
  );
}

function Filling({ kept, url, form, onClose }: FormsProps & { form: ShownForm }): ReactNode {
  const { id, draft, rendered } = kept;
  const isOwn = ({ control }: Control): boolean => form.controls.some((each) => each.control === control);
  const [filled, setFilled] = useState(draft.form?.controls.filter(isOwn) ?? []);
  const [submit, setSubmit] = useState(form.buttons.find((button) => button === draft.form?.submit) ?? '');
  const replaced = draft.pages.filter((page) => page.shape === 'LIST' && hasExamples(page));
  const send = useAction(async () => {
    const controls = filled.map((each) => ({ ...each, input: each.input || undefined }));
    const sent = { url, controls, submit: submit || undefined };
    const answer = await loadPage({ ...draft, form: sent }, undefined, rendered);
    const stays = (page: Page): boolean =>
      page.url === answer.url || (page.shape === 'RECORD' && (page.url !== url || hasExamples(page)));
    edit(id, (old: Draft) => withPage({ ...old, form: sent, pages: old.pages.filter(stays) }, answer.url, 'LIST'));
    goToPage(id, answer.url);
    onClose();
  });

  function fill({ control, label, value: preset }: ShownForm['controls'][number], parts: Partial<Control>): void {
    const others = filled.filter((each) => each.control !== control);
    let input = (control.length > 2 && camelCase(control)) || camelCase(label) || 'text';
    while (RESERVED.test(input) || others.some((each) => each.input === input)) input += 'Value';
    const own = { control, input, value: '', ...filled.find((each) => each.control === control), ...parts };
    setFilled(own.value === preset ? others : [...others, own]);
  }

  return (
    <Form className="stack" onSend={send.run}>
      {form.controls.map((shown) => {
        const { control, label, choices } = shown;
        const own = filled.find((each) => each.control === control);
        const value = own?.value ?? (shown.value as string | boolean);
        return (
          <div className="filling" key={control}>
            {typeof value === 'boolean' ? (
              <Check checked={value} onChange={({ target }) => fill(shown, { value: target.checked })}>
                {label}
              </Check>
            ) : (
              <Labelled label={label}>
                {choices ? (
                  <select value={value} onChange={({ target }) => fill(shown, { value: target.value })}>
                    {[...new Set([String(shown.value), ...choices])].map((choice) => (
                      <option key={choice}>{choice}</option>
                    ))}
                  </select>
                ) : (
                  <input value={value} onChange={({ target }) => fill(shown, { value: target.value })} />
                )}
              </Labelled>
            )}
            {own && (
              <Labelled label="Argument">
                <input
                  className="mono"
                  aria-label={`Argument for ${label}`}
                  placeholder="None: always this"
                  pattern="[A-Za-z_]\w*"
                  value={own.input ?? ''}
                  onChange={({ target }) => fill(shown, { input: target.value })}
                />
              </Labelled>
            )}
          </div>
        );
      })}
      {form.buttons.length > 1 && (
        <Labelled label="Button">
          <select value={submit} onChange={({ target }) => setSubmit(target.value)}>
            <option value="">The first that fits</option>
            {form.buttons.map((button) => (
              <option key={button}>{button}</option>
            ))}
          </select>
        </Labelled>
      )}
      {form.posts && <Check required>It only searches, and may be sent again and again</Check>}
      {replaced[0] && (
        <Notice
          tone="warn"
          trouble={{
            message: `A new answer takes the place of ${pageName(replaced[0].url)} and its example rows. The fields stay.`,
          }}
        />
      )}
      <Notice trouble={send.error} />
      <footer>
        <CancelButton />
        <Button type="submit" kind="primary" disabled={!filled.length} isBusy={send.isBusy}>
          Send it
        </Button>
      </footer>
    </Form>
  );
}
