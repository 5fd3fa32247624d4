import { type ReactNode, useEffect, useState } from 'react';
import { useAction, useLive } from '../../api/hooks.js';
import { graphql } from '../../generated/gql.js';
import type { DraftShape } from '../../generated/graphql.js';
import { Button, Choice, Form, LinkButton } from '../../parts/controls.js';
import { Screen } from '../../parts/layout.js';
import { Empty, Notice } from '../../parts/states.js';
import { useRoute } from '../../route.js';
import { type Access, type Draft, hasExamples, isAnswer, withPage } from './draft.js';
import { Objective } from './objective.js';
import { loadPage, type Shown } from './shown.js';
import { accessAs, SignIn } from './sign-in.js';
import { nameOf, Start } from './start.js';
import { addDraft, edit, hasUnsaved, type Kept, keep, useDrafts } from './store.js';
import { goToPage, hrefOfPage } from './tabs.js';
import { Workbench } from './workbench.js';

const PlaygroundChoices = graphql(`
  query PlaygroundChoices { maySaveDrafts profiles { id origins } sources { name origin teachableQueries } }
`);

const MODES = [
  { value: 'pick', label: 'Click values' },
  { value: 'objective', label: 'Give an objective' },
];
/** In place of a draft's id in the route. */
const NO_DRAFT = 'new';

/** People leave out the scheme, and a local server has no certificate. A path is on the draft's site. */
function addressOf(text: string, origin?: string): string {
  const given = text.trim();
  if (/^[a-z]+:\/\//i.test(given)) return given;
  if (origin && given.startsWith('/')) return URL.parse(given, origin)?.href ?? given;
  return `${/^(localhost|[\d.]+)([:/]|$)/.test(given) ? 'http' : 'https'}://${given}`;
}

function siteOf(url: string): string | undefined {
  return URL.parse(url)?.host.replace(/^www\./, '');
}

/** What the draft knows of pages like this one counts for more than how the page looks. */
function shapeFor({ pages }: Draft, { url, shape }: Shown): DraftShape {
  if (pages.some((page) => isAnswer(page.url))) return 'RECORD';
  const taught = pages.filter(hasExamples);
  const [path, folder] = [
    (of: string): string => new URL(of).pathname,
    (of: string): string => new URL(of).pathname.replace(/[^/]+\/?$/, ''),
  ];
  const like =
    taught.find((page) => path(page.url) === path(url)) ??
    taught.find((page) => page.shape === 'RECORD' && folder(url) !== '/' && folder(page.url) === folder(url));
  return like?.shape ?? shape;
}

function isUnfinished(kept: Kept): boolean {
  return !kept.base || hasUnsaved(kept);
}

export function Playground(): ReactNode {
  const { path, parameters } = useRoute();
  const { maySaveDrafts = false, profiles, sources } = useLive(PlaygroundChoices, {}).data ?? {};
  const { drafts, isStored } = useDrafts();
  const [mode, setMode] = useState('pick');
  const [wanted, given] = [parameters.get('draft'), parameters.get('url')];
  // A link from anywhere can fill the address in, and only a person's press makes the gateway fetch it.
  const kept =
    wanted === null && given === null ? drafts.slice(0, 1).find(isUnfinished) : drafts.find(({ id }) => id === wanted);
  const pages = kept?.draft.pages ?? [];
  const page = pages.find(({ url }) => url === given) ?? pages.find(({ url }) => url === kept?.url) ?? pages[0];
  const [id, inView] = [kept?.id, page?.url];
  // This screen hears of the next one's route a moment before it is taken away.
  const isLeaving = path[0] !== 'playground';
  useEffect(() => {
    if (!id || isLeaving) return;
    keep(id, { url: inView });
    // So that Back comes to this draft, and not to whichever is the latest by then.
    if (wanted === null) location.replace(hrefOfPage(id, inView));
  }, [id, inView, wanted, isLeaving]);

  // What is typed belongs to the page in view, and gives way to the next one.
  const place = `${id} ${inView} ${given}`;
  const [typed, setTyped] = useState<{ place: string; address?: string; profile?: string }>();
  const own = typed?.place === place ? typed : undefined;
  const address = own?.address ?? inView?.replace(/#?:~:.*/, '') ?? given ?? '';
  const url = addressOf(address, kept?.draft.origin);
  const isOfSite = (other: string): boolean => siteOf(other) === siteOf(url);
  const current = kept && [kept.draft.origin, ...pages.map((each) => each.url)].some(isOfSite) ? kept : undefined;
  const offered = (profiles ?? []).filter(({ origins }) => origins.some(isOfSite)).map((each) => each.id);
  const chosen = own?.profile ?? current?.draft.profile ?? '';
  const profile = !profiles || offered.includes(chosen) ? chosen : '';
  const [isSigningIn, setSigningIn] = useState(false);
  const [left, setLeft] = useState<{ id: string; name: string; for: string }>();

  const open = useAction(async ({ target, signedIn }: { target: string; signedIn?: Access }) => {
    const origin = /^https?:/i.test(target) ? URL.parse(target)?.origin : undefined;
    if (!origin) throw new Error('That is no address of a web page. Give one such as https://shop.example/products.');
    const old = current?.draft ?? { origin, fields: [], pages: [] };
    const isSame = profile === (old.profile ?? '');
    const found =
      signedIn ??
      (isSame ? {} : profile ? await accessAs(profile, target) : { profile: undefined, auth: false, login: undefined });
    // A saved source keeps its login, and stays private if it was.
    const access = {
      ...found,
      ...(current?.base?.login && { login: old.login }),
      ...(current?.base?.auth && { auth: true }),
    };
    const shown = await loadPage({ ...old, ...access }, target, current?.rendered);
    const add = (draft: Draft): Draft => withPage({ ...draft, ...access }, shown.url, shapeFor(draft, shown));
    const next = current?.id ?? addDraft({ draft: add({ ...old, origin: new URL(shown.url).origin }) });
    if (current) edit(next, add);
    if (!old.pages.some((each) => each.shape === 'RECORD' && hasExamples(each)))
      keep(next, { siblings: shown.preview.siblings });
    setLeft(kept && !current && hasUnsaved(kept) ? { id: kept.id, name: nameOf(kept), for: next } : undefined);
    setTyped(undefined);
    goToPage(next, shown.url);
  });
  const [asked, setAsked] = useState<string>();
  function send(target: string, signedIn?: Access): void {
    setAsked(place);
    void open.run({ target, signedIn });
  }
  const trouble = asked === place ? open.error : undefined;
  const mayBePrivate =
    ['LOGIN_REQUIRED', 'NOT_FOUND', 'FORBIDDEN'].includes(trouble?.code ?? '') &&
    !/--allow-private|--only-hosts/.test(trouble?.message ?? '');

  const target = (
    <>
      <input
        className="grow"
        aria-label="Address"
        placeholder="https://shop.example/products"
        inputMode="url"
        spellCheck={false}
        required
        value={address}
        onChange={({ target: { value } }) => setTyped({ ...own, place, address: value })}
      />
      {offered.length > 0 && (
        <select
          name="profile"
          aria-label="Profile"
          value={profile}
          onChange={({ target: { value } }) => setTyped({ ...own, place, profile: value })}
        >
          <option value="">No profile</option>
          {offered.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
      )}
    </>
  );

  return (
    <Screen
      title="Playground"
      about={
        kept?.draft.file
          ? `You are improving the source ${kept.draft.name}.`
          : 'Show a few values, and get a typed source for all the pages like them.'
      }
      actions={
        <>
          {kept && mode === 'pick' && (
            <LinkButton icon="plus" href={hrefOfPage(NO_DRAFT)}>
              New or other draft
            </LinkButton>
          )}
          <Choice label="Way" value={mode} options={MODES} onChange={setMode} />
        </>
      }
    >
      <div className="stack" hidden={mode !== 'objective'}>
        <Objective url={url} target={mode === 'objective' && target} />
      </div>
      <div className="stack teaching" hidden={mode !== 'pick'}>
        <Form className="row address" onSend={() => send(url)}>
          {mode === 'pick' && target}
          <Button type="submit" kind={kept ? undefined : 'primary'} isBusy={open.isBusy}>
            Open
          </Button>
          <Button icon="lock" disabled={!URL.canParse(url)} onClick={() => setSigningIn(true)}>
            Sign in…
          </Button>
        </Form>
        {mayBePrivate && !profile ? (
          <Notice
            tone="warn"
            trouble={{
              message:
                trouble?.code === 'LOGIN_REQUIRED'
                  ? 'This page is only for those who are signed in.'
                  : `${trouble?.message} Check the address, or sign in if the page is private.`,
            }}
          >
            <Button onClick={() => setSigningIn(true)}>Sign in</Button>
          </Notice>
        ) : (
          <Notice trouble={trouble} />
        )}
        {left && left.for === id && (
          <Notice
            tone="warn"
            trouble={{
              message: `This is another site, so it has a draft of its own. The draft of ${left.name} is kept.`,
            }}
          >
            <LinkButton href={hrefOfPage(left.id)}>Go back to it</LinkButton>
          </Notice>
        )}
        {!isStored && (
          <Notice
            tone="warn"
            trouble={{
              message:
                'This browser will not store the draft, so a reload would lose it. Save the source before you leave.',
            }}
          />
        )}
        {kept && page ? (
          <Workbench key={kept.id} kept={kept} page={page} maySave={maySaveDrafts} />
        ) : kept ? (
          <Empty icon="pointer" title={`Open a page of ${nameOf(kept)}`}>
            <p>Its file names no page. Give the address of one that it reads.</p>
          </Empty>
        ) : (
          <Start drafts={drafts} sources={sources} profiles={profiles} onOpen={send} />
        )}
      </div>
      {isSigningIn && (
        <SignIn
          url={url}
          taken={offered}
          onClose={() => setSigningIn(false)}
          onSignedIn={(access) => {
            setSigningIn(false);
            setTyped({ ...own, place, profile: access.profile });
            send(url, access);
          }}
        />
      )}
    </Screen>
  );
}
