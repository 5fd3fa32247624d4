import { type ReactNode, useState } from 'react';
import { request } from '../../api/client.js';
import { useAction, useLive } from '../../api/hooks.js';
import { withoutScheme } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import { Button, Form, Labelled, textIn } from '../../parts/controls.js';
import { CancelButton, Dialog } from '../../parts/dialog.js';
import { Notice } from '../../parts/states.js';
import { Question } from '../runs/question.js';
import type { EventOf } from '../runs/use-events.js';
import { type Access, newId } from './draft.js';

const SignInDraft = graphql(`
  mutation SignInDraft($url: URL!, $profile: ID!, $tag: ID) { signInDraft(url: $url, profile: $profile, tag: $tag) }
`);
const SaveDraftProfile = graphql(`
  mutation SaveDraftProfile($id: ID!, $origin: URL!, $secrets: JSON) { saveProfile(id: $id, origin: $origin, secrets: $secrets) { id } }
`);
const DropDraftProfile = graphql(
  `mutation DropDraftProfile($id: ID!, $origin: URL!) { removeProfile(id: $id, origin: $origin) }`,
);
const DraftLoginQuestions = graphql(`
  query DraftLoginQuestions($tag: ID) {
    runs(status: WAITING, tag: $tag) {
      nodes { id events { ... on InteractionRequired { interactionId kind prompt at timeoutMs } } }
    }
  }
`);

/** What a draft needs to read a page as this profile. */
export async function accessAs(profile: string, url: string, tag?: string): Promise<Access> {
  return { profile, ...((await request(SignInDraft, { url, profile, tag })).signInDraft as Access) };
}

interface SignInProps {
  url: string;
  /** The profiles that this site has already. */
  taken: string[];
  onSignedIn(access: Access): void;
  onClose(): void;
}

/** The password goes to the gateway's vault, and is never part of a draft. */
export function SignIn({ url, taken, onSignedIn, onClose }: SignInProps): ReactNode {
  const { origin } = new URL(url);
  const [tag] = useState(newId);
  const signIn = useAction(async (values: FormData) => {
    const id = textIn(values, 'profile').trim();
    if (taken.includes(id))
      throw new Error(`This site has a profile "${id}" already. Choose it beside the address, or give another name.`);
    const secrets = { username: textIn(values, 'username'), password: textIn(values, 'password') };
    await request(SaveDraftProfile, { id, origin, secrets });
    try {
      onSignedIn(await accessAs(id, url, tag));
    } catch (error) {
      await request(DropDraftProfile, { id, origin });
      throw error;
    }
  });
  return (
    <Dialog title={`Sign in to ${withoutScheme(origin)}`} onClose={onClose}>
      <div className="stack">
        {signIn.isBusy && <Waiting tag={tag} />}
        <Form className="stack" onSend={signIn.run}>
          <p className="muted">
            Sitegraph finds the site's login form, and the source will sign in the same way by itself.
          </p>
          <Labelled label="Username">
            <input name="username" required autoComplete="off" spellCheck={false} />
          </Labelled>
          <Labelled label="Password">
            <input name="password" type="password" required autoComplete="off" />
          </Labelled>
          <Labelled
            label="Keep it as the profile"
            hint="It is encrypted in the gateway's vault, and is not in the source's file."
          >
            <input name="profile" required spellCheck={false} defaultValue={taken.includes('me') ? '' : 'me'} />
          </Labelled>
          <Notice trouble={signIn.error} />
          <footer>
            <CancelButton />
            <Button type="submit" kind="primary" isBusy={signIn.isBusy}>
              Sign in
            </Button>
          </footer>
        </Form>
      </div>
    </Dialog>
  );
}

/** A site may ask for a code. */
function Waiting({ tag }: { tag: string }): ReactNode {
  const [run] = useLive(DraftLoginQuestions, { tag }).data?.runs.nodes ?? [];
  const event = run?.events.findLast((each) => 'interactionId' in each) as EventOf<'InteractionRequired'> | undefined;
  return run && event && <Question key={event.interactionId} runId={run.id} event={event} />;
}
