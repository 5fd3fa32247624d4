import { type ReactNode, useState } from 'react';
import { request } from '../api/client.js';
import { useAction, useLive, useMutation } from '../api/hooks.js';
import { withoutScheme } from '../format.js';
import { graphql } from '../generated/gql.js';
import type { ProfilesQuery } from '../generated/graphql.js';
import { Nothing } from '../parts/badges.js';
import { Button, Choice, Form, Labelled, textIn } from '../parts/controls.js';
import { Dialog, RemoveButton } from '../parts/dialog.js';
import { Card, Screen, Table } from '../parts/layout.js';
import { Empty, Loaded, Notice } from '../parts/states.js';
import { go } from '../route.js';

const AllProfiles = graphql(`query Profiles { profiles { id origins secretNames } sources { name origin hasLogin } }`);
const SaveProfile = graphql(`
  mutation SaveProfile($id: ID!, $origin: URL!, $secrets: JSON, $storageState: JSON) {
    saveProfile(id: $id, origin: $origin, secrets: $secrets, storageState: $storageState) { id }
  }
`);
const RemoveProfile = graphql(`mutation RemoveProfile($id: ID!) { removeProfile(id: $id) }`);
const LogIn = graphql(
  `mutation LogIn($source: ID!, $profile: ID!) { login(source: $source, profile: $profile) { id } }`,
);
const LogOut = graphql(`mutation LogOut($id: ID!) { logout(id: $id) }`);

type Profile = ProfilesQuery['profiles'][number];
type Sources = ProfilesQuery['sources'];

const KINDS = [
  { value: 'password', label: 'Password' },
  { value: 'token', label: 'Token' },
  { value: 'cookies', label: 'Cookies' },
];
const SECRETS = ['username', 'password', 'totp', 'token'];

export function Profiles(): ReactNode {
  const answer = useLive(AllProfiles, {});
  const [edited, setEdited] = useState<Partial<Profile>>();
  const add = (
    <Button kind="primary" icon="plus" onClick={() => setEdited({})}>
      New profile
    </Button>
  );
  return (
    <Screen
      title="Profiles"
      about="Identities that a query can name. Their values are encrypted, and never shown again."
      actions={add}
    >
      <Loaded answer={answer}>
        {({ profiles, sources }) =>
          profiles.length ? (
            <Card>
              <Table columns={['Profile', 'Sites', 'Secrets', '']}>
                {profiles.map((profile) => (
                  <ProfileRow key={profile.id} profile={profile} sources={sources} onEdit={() => setEdited(profile)} />
                ))}
              </Table>
            </Card>
          ) : (
            <Empty icon="profile" title="No profiles yet">
              <p>A profile holds a password, a token or cookies, so that a source can read what needs a login.</p>
              {add}
            </Empty>
          )
        }
      </Loaded>
      {edited && <Editor profile={edited} sources={answer.data?.sources ?? []} onClose={() => setEdited(undefined)} />}
    </Screen>
  );
}

function ProfileRow({ profile, sources, onEdit }: { profile: Profile; sources: Sources; onEdit(): void }): ReactNode {
  const { id, origins, secretNames } = profile;
  const [remove, logIn, logOut] = [useMutation(RemoveProfile), useMutation(LogIn), useMutation(LogOut)];
  const own = origins.map((origin) => new URL(origin).origin);
  const logins = sources.filter(({ origin, hasLogin }) => hasLogin && own.includes(new URL(origin).origin));
  async function signIn(source: string): Promise<void> {
    const started = await logIn.run({ source, profile: id });
    if (started) go(['runs', started.login.id]);
  }
  return (
    <tr>
      <td>
        <strong>{id}</strong>
        <Notice trouble={logIn.error ?? logOut.error} />
      </td>
      <td>{origins.map(withoutScheme).join(', ')}</td>
      <td>
        <div className="row">
          {secretNames.map((name) => (
            <span key={name} className="tag">
              {name}
            </span>
          ))}
          {!secretNames.length && <Nothing />}
        </div>
      </td>
      <td className="fit">
        <div className="row end">
          {logins.map(({ name }) => (
            <Button key={name} isBusy={logIn.isBusy} onClick={() => signIn(name)}>
              Sign in to {name}
            </Button>
          ))}
          <Button
            kind="quiet"
            icon={logOut.result && 'check'}
            isBusy={logOut.isBusy}
            onClick={() => logOut.run({ id })}
          >
            Sign out
          </Button>
          <Button kind="quiet" aria-label={`Update ${id}`} onClick={onEdit}>
            Update
          </Button>
          <RemoveButton what={`the profile ${id}`} action={remove} input={{ id }}>
            Its secrets and cookies are deleted, and cannot be brought back.
          </RemoveButton>
        </div>
      </td>
    </tr>
  );
}

async function saveProfile(values: FormData): Promise<unknown> {
  const secrets = SECRETS.map((name) => [name, textIn(values, name)]).filter(([, value]) => value);
  const file = values.get('cookies');
  return request(SaveProfile, {
    id: textIn(values, 'id').trim(),
    origin: textIn(values, 'origin'),
    secrets: secrets.length ? Object.fromEntries(secrets) : undefined,
    storageState: file instanceof File ? await file.text() : undefined,
  });
}

function Editor({
  profile,
  sources,
  onClose,
}: {
  profile: Partial<Profile>;
  sources: Sources;
  onClose(): void;
}): ReactNode {
  const save = useAction(saveProfile);
  const [kind, setKind] = useState('password');
  return (
    <Dialog title={profile.id ? `Update ${profile.id}` : 'New profile'} onClose={onClose}>
      <Form className="stack" autoComplete="off" onSend={async (values) => (await save.run(values)) && onClose()}>
        <Labelled label="Name">
          <input name="id" required defaultValue={profile.id} readOnly={Boolean(profile.id)} />
        </Labelled>
        <Labelled label="Site" hint="The values are sent to this origin and no other.">
          <input
            name="origin"
            type="url"
            required
            list="origins"
            defaultValue={profile.origins?.[0]}
            placeholder="https://"
          />
        </Labelled>
        <datalist id="origins">
          {sources.map(({ name, origin }) => (
            <option key={name} value={origin} label={name} />
          ))}
        </datalist>
        <Choice label="Sign in with" value={kind} options={KINDS} onChange={setKind} />
        {kind === 'password' && (
          <>
            <Labelled label="Username">
              <input name="username" required />
            </Labelled>
            <Labelled label="Password">
              <input name="password" type="password" required autoComplete="new-password" />
            </Labelled>
            <Labelled
              label="Key for one-time codes"
              hint="Optional. Without it, a run that needs a code waits for you."
            >
              <input name="totp" type="password" autoComplete="new-password" />
            </Labelled>
          </>
        )}
        {kind === 'token' && (
          <Labelled label="API token">
            <input name="token" type="password" required autoComplete="new-password" />
          </Labelled>
        )}
        {kind === 'cookies' && (
          <Labelled label="File" hint="A cookies.txt, or Playwright's storage state.">
            <input name="cookies" type="file" required />
          </Labelled>
        )}
        <Notice trouble={save.error} />
        <footer>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" kind="primary" isBusy={save.isBusy}>
            Save
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
