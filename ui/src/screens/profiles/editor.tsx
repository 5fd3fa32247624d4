import { type ReactNode, useState } from 'react';
import { request } from '../../api/client.js';
import { useAction } from '../../api/hooks.js';
import { graphql } from '../../generated/gql.js';
import type { ProfilesQuery } from '../../generated/graphql.js';
import { Button, Check, Choice, Form, Labelled, textIn } from '../../parts/controls.js';
import { CancelButton, Dialog, type Loss, useSaving } from '../../parts/dialog.js';
import { Notice } from '../../parts/states.js';

const SaveProfile = graphql(`
  mutation SaveProfile($id: ID!, $origin: URL!, $secrets: JSON, $storageState: JSON, $merge: Boolean) {
    saveProfile(id: $id, origin: $origin, secrets: $secrets, storageState: $storageState, merge: $merge) { id }
  }
`);
const RemoveSite = graphql(`mutation RemoveSite($id: ID!, $origin: URL!) { removeProfile(id: $id, origin: $origin) }`);

/** What one profile holds for one site. */
export type Held = ProfilesQuery['profiles'][number]['sites'][number] & { id: string };
export type Sources = ProfilesQuery['sources'];

const KINDS = [
  { value: 'password', label: 'Password' },
  { value: 'token', label: 'Token' },
  { value: 'cookies', label: 'Cookies' },
];
const SECRETS = ['username', 'password', 'totp', 'token'];

const originOf = (address: string): string | undefined => (URL.canParse(address) ? new URL(address).origin : undefined);

function kindOf(old?: Held): string {
  if (!old || old.canSignIn) return 'password';
  return old.secretNames.includes('token') ? 'token' : 'cookies';
}

function contentsOf({ secretNames, hasSession }: Held): string {
  return new Intl.ListFormat('en').format([...secretNames, ...(hasSession ? ['session'] : [])]) || 'entry';
}

interface EditorProps {
  old?: Held;
  all: Held[];
  sources: Sources;
  onClose(): void;
}

/** A secret goes only to the site that it was typed for, so a corrected site takes none along. */
export function ProfileEditor({ old, all, sources, onClose }: EditorProps): ReactNode {
  const [kind, setKind] = useState(kindOf(old));
  const [site, setSite] = useState(old?.origin ?? '');
  const { save, question } = useSaving();
  const origin = originOf(site.trim());
  /** What stays unless it is typed anew. */
  const kept = old?.origin === origin ? old : undefined;
  const left = kept ? undefined : old;

  const store = useAction(async (values: FormData) => {
    const id = old?.id ?? textIn(values, 'id').trim();
    const typed = SECRETS.map((name) => [name, textIn(values, name)]).filter(([, value]) => value);
    const dropped = values.getAll('drop').map((name) => [name, null]);
    const file = values.get('cookies');
    await request(SaveProfile, {
      id,
      origin: site.trim(),
      secrets: Object.fromEntries([...dropped, ...typed]),
      storageState: file instanceof File && file.name ? await file.text() : undefined,
      merge: Boolean(kept),
    });
    if (left) await request(RemoveSite, { id, origin: left.origin });
    onClose();
  });

  function lossOf(values: FormData): Loss | undefined {
    const id = old?.id ?? textIn(values, 'id').trim();
    const others = all.filter((held) => held.id === id);
    const replaced = kept ? undefined : others.find((held) => held.origin === origin);
    const losses = [left ?? [], replaced ?? []]
      .flat()
      .map((held) => `Its ${contentsOf(held)} for ${held.origin} will be deleted.`);
    if (left) return { title: `Move ${id} to ${origin}?`, yes: 'Move it', text: losses.join(' ') };
    if (replaced)
      return { title: `Replace the profile ${id}?`, yes: 'Replace it', text: `It exists already. ${losses[0]}` };
    if (old || !others.length) return undefined;
    const text = `It exists already, for ${others.map((held) => held.origin).join(' and ')}. That stays as it is.`;
    return { title: `Add a site to the profile ${id}?`, yes: 'Add the site', text };
  }

  const secret = (name: string, isNeeded = true) => {
    const isHeld = kept?.secretNames.includes(name);
    const type = name === 'username' ? 'text' : 'password';
    return (
      <input
        name={name}
        type={type}
        required={isNeeded && !kept}
        placeholder={isHeld ? 'Stays as it is, unless you type a new one' : undefined}
        autoComplete={type === 'password' ? 'new-password' : 'off'}
      />
    );
  };
  const hasSource = sources.some((source) => originOf(source.origin) === origin);
  const siteHint = [
    left
      ? 'Secrets do not follow to another site, so give them again.'
      : 'The values are sent to this origin and no other.',
    origin && !hasSource ? 'No source is at this site.' : '',
  ];
  return (
    <Dialog title={old ? `Update ${old.id}` : 'New profile'} onClose={onClose}>
      <Form className="stack" autoComplete="off" onSend={(values) => save(lossOf(values), () => store.run(values))}>
        <Labelled label="Name">
          <input name="id" required defaultValue={old?.id} readOnly={Boolean(old)} />
        </Labelled>
        <Labelled label="Site" hint={siteHint.join(' ')}>
          <input
            name="origin"
            type="url"
            required
            list="origins"
            value={site}
            placeholder="https://"
            onChange={({ target }) => setSite(target.value)}
          />
        </Labelled>
        <datalist id="origins">
          {sources.map((source) => (
            <option key={source.name} value={source.origin} label={source.name} />
          ))}
        </datalist>
        <Choice label="Sign in with" value={kind} options={KINDS} onChange={setKind} />
        {kind === 'password' && (
          <>
            <Labelled label="Username">{secret('username')}</Labelled>
            <Labelled label="Password">{secret('password')}</Labelled>
            <Labelled
              label="Key for one-time codes"
              hint="Optional. Without it, a run that needs a code waits for you."
            >
              {secret('totp', false)}
            </Labelled>
          </>
        )}
        {kind === 'token' && <Labelled label="API token">{secret('token')}</Labelled>}
        {kind === 'cookies' && (
          <Labelled label="File" hint="A cookies.txt, or Playwright's storage state.">
            <input name="cookies" type="file" required={!kept} />
          </Labelled>
        )}
        {kept && kept.secretNames.length > 0 && (
          <div className="row spread">
            {kept.secretNames.map((name) => (
              <Check key={name} name="drop" value={name}>
                Delete its {name}
              </Check>
            ))}
          </div>
        )}
        <Notice trouble={store.error} />
        <footer>
          <CancelButton />
          <Button type="submit" kind="primary" isBusy={store.isBusy}>
            Save
          </Button>
        </footer>
      </Form>
      {question}
    </Dialog>
  );
}
