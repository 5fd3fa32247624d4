import { type ReactNode, useState } from 'react';
import { useLive, useMutation } from '../../api/hooks.js';
import { graphql } from '../../generated/gql.js';
import type { ProfilesQuery, SessionState } from '../../generated/graphql.js';
import { Badge, Nothing, Time, type Tone } from '../../parts/badges.js';
import { Button } from '../../parts/controls.js';
import { ConfirmButton, RemoveButton } from '../../parts/dialog.js';
import { Card, Screen, Table } from '../../parts/layout.js';
import { Empty, Loaded, Notice } from '../../parts/states.js';
import { go } from '../../route.js';
import { type Held, ProfileEditor, type Sources } from './editor.js';

const AllProfiles = graphql(`
  query Profiles {
    profiles { id sites { origin secretNames session since reason hasSession canSignIn } }
    sources { name origin hasLogin }
  }
`);
const RemoveProfile = graphql(
  `mutation RemoveProfile($id: ID!, $origin: URL!) { removeProfile(id: $id, origin: $origin) }`,
);
const LogIn = graphql(
  `mutation LogIn($source: ID!, $profile: ID!) { login(source: $source, profile: $profile) { id } }`,
);
const LogOut = graphql(`mutation LogOut($id: ID!, $origin: URL!) { logout(id: $id, origin: $origin) }`);

const SESSIONS: Record<SessionState, [string, Tone]> = {
  SIGNED_IN: ['Signed in', 'good'],
  UNTRIED: ['Not tried yet', 'plain'],
  SIGNED_OUT: ['Signed out', 'plain'],
  EXPIRED: ['No longer accepted', 'warn'],
  REFUSED: ['Refused', 'bad'],
  UNREADABLE: ['Unreadable', 'bad'],
};

const heldIn = ({ profiles }: ProfilesQuery): Held[] =>
  profiles.flatMap(({ id, sites }) => sites.map((site) => ({ id, ...site })));

export function Profiles(): ReactNode {
  const answer = useLive(AllProfiles, {});
  const [edited, setEdited] = useState<{ old?: Held }>();
  const all = answer.data ? heldIn(answer.data) : [];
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
        {({ sources }) =>
          all.length ? (
            <Card>
              <Table isStacked columns={['Profile', 'Site', 'Session', 'Secrets', '']}>
                {all.map((held) => (
                  <SiteRow
                    key={`${held.id} ${held.origin}`}
                    held={held}
                    isOnly={all.filter(({ id }) => id === held.id).length === 1}
                    sources={sources.filter(({ origin }) => new URL(origin).origin === held.origin)}
                    onEdit={() => setEdited({ old: held })}
                  />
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
      {edited && answer.data && (
        <ProfileEditor old={edited.old} all={all} sources={answer.data.sources} onClose={() => setEdited(undefined)} />
      )}
    </Screen>
  );
}

interface SiteRowProps {
  held: Held;
  /** The profile has no other site. */
  isOnly: boolean;
  /** Those at this site. */
  sources: Sources;
  onEdit(): void;
}

function SiteRow({ held, isOnly, sources, onEdit }: SiteRowProps): ReactNode {
  const { id, origin, secretNames, session, since, reason, hasSession, canSignIn } = held;
  const [remove, logIn, logOut] = [useMutation(RemoveProfile), useMutation(LogIn), useMutation(LogOut)];
  const logins = canSignIn ? sources.filter(({ hasLogin }) => hasLogin) : [];
  const name = isOnly ? id : `${id} at ${origin}`;
  const [label, tone] = SESSIONS[session];
  const renews = logins.length > 0 && (session === 'SIGNED_OUT' || session === 'EXPIRED');
  async function signIn(source: string): Promise<void> {
    const started = await logIn.run({ source, profile: id });
    if (started) go(['runs', started.login.id]);
  }
  return (
    <tr>
      <td>
        <strong>{id}</strong>
        <Notice trouble={logIn.error} />
      </td>
      <td>
        <span className="url">{origin}</span>
        <p className="muted">{sources.map((source) => source.name).join(', ') || 'No source is at this site.'}</p>
      </td>
      <td className="session">
        <Badge tone={tone}>{label}</Badge> <small>{since && <Time at={since} />}</small>
        <p className="muted">{renews ? 'The next query signs in.' : reason}</p>
      </td>
      <td>
        <div className="row">
          {secretNames.map((secret) => (
            <span key={secret} className="tag">
              {secret}
            </span>
          ))}
          {!secretNames.length && (hasSession ? <span className="muted">Cookies only</span> : <Nothing />)}
        </div>
      </td>
      <td>
        <div className="row end wraps">
          {logins.map((source) => (
            <Button key={source.name} isBusy={logIn.isBusy} onClick={() => signIn(source.name)}>
              Sign in to {source.name}
            </Button>
          ))}
          {hasSession && (
            <ConfirmButton
              label="Sign out"
              name={`Sign ${name} out`}
              title={`Sign ${name} out?`}
              action={logOut}
              input={{ id, origin }}
            >
              {afterSigningOut(held, logins.length > 0)} The site is not told.
            </ConfirmButton>
          )}
          <Button kind="quiet" aria-label={`Update ${name}`} onClick={onEdit}>
            Update
          </Button>
          <RemoveButton what={`the profile ${name}`} action={remove} input={{ id, origin }}>
            Its secrets and cookies for {origin} are deleted, and cannot be brought back.
          </RemoveButton>
        </div>
      </td>
    </tr>
  );
}

function afterSigningOut({ secretNames }: Held, signsInAgain: boolean): string {
  if (signsInAgain) return 'Its cookies are deleted and its secrets stay, so the next query signs in again.';
  if (secretNames.some((name) => ['token', 'authorization', 'headers'].includes(name)))
    return 'Its cookies are deleted for good. Its token stays, and the next query sends it again.';
  return 'Its cookies are deleted for good, and it cannot sign in by itself: its queries will fail until you give it new ones.';
}
