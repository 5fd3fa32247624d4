import { type ProfileSite, type ProfileSummary, SESSION_STATES } from '../contracts/profile.js';
import { given } from '../resolvers/context.js';
import { type Builder, objectType } from './builder.js';
import type { FreeNames } from './free-names.js';
import { RunType } from './runs.js';

const ProfileType = objectType<ProfileSummary>(
  'Profile',
  'One identity. Its values can be written, and never read.',
  (t) => ({
    id: t.exposeID('id', { nullable: false }),
    origins: t.expose('origins', { type: ['URL'], nullable: false }),
    secretNames: t.exposeStringList('secretNames', { nullable: false }),
  }),
);

export function declareProfileSites(builder: Builder, names: FreeNames): void {
  const State = builder.enumType(names.type('SessionState'), {
    description: 'As the site last showed it. UNTRIED is a token or cookies that no query with `auth` has used yet.',
    values: SESSION_STATES,
  });
  const Site = builder.objectRef<ProfileSite>(names.type('ProfileSite')).implement({
    description: 'What a profile holds for one origin.',
    fields: (t) => ({
      origin: t.expose('origin', { type: 'URL', nullable: false }),
      secretNames: t.exposeStringList('secretNames', { nullable: false }),
      session: t.expose('session', { type: State, nullable: false }),
      since: t.expose('since', { type: 'DateTime', description: 'When the site accepted or ended the session.' }),
      reason: t.exposeString('reason', { description: 'Why it is REFUSED or UNREADABLE.' }),
      hasSession: t.exposeBoolean('hasSession', { nullable: false, description: '`logout` would delete something.' }),
      canSignIn: t.exposeBoolean('canSignIn', { nullable: false, description: 'It has secrets for a login form.' }),
    }),
  });
  builder.objectField(ProfileType(builder), 'sites', (t) =>
    t.field({ type: [Site], nullable: false, resolve: ({ id }, _, { services }) => services.profiles.sites(id) }),
  );
}

export function declareProfiles(builder: Builder): void {
  builder.queryField('profiles', (t) =>
    t.field({
      type: [ProfileType(builder)],
      nullable: false,
      resolve: (_, __, { services }) => services.profiles.list(),
    }),
  );
  builder.mutationFields((t) => ({
    saveProfile: t.field({
      type: ProfileType(builder),
      nullable: false,
      description: 'Encrypts secrets and cookies, for use on `origin` alone.',
      args: {
        id: t.arg.id({ required: true }),
        origin: t.arg({ type: 'URL', required: true }),
        secrets: t.arg({ type: 'JSON' }),
        storageState: t.arg({ type: 'JSON', description: "Playwright's storage state, or the text of a cookies.txt." }),
        merge: t.arg.boolean({ description: 'Keep the secrets that are not named. One that is null is dropped.' }),
      },
      resolve: (_, { id, origin, ...values }, { services }) => services.profiles.save({ id, origin, ...given(values) }),
    }),
    login: t.field({
      type: RunType(builder),
      nullable: false,
      description: "Starts a run that signs the profile in with the source's `login`. Queries do so by themselves.",
      args: { source: t.arg.id({ required: true }), profile: t.arg.id({ required: true }) },
      resolve: (_, { source, profile }, { services }) => services.runs.start({ task: 'login', source, profile }),
    }),
    logout: t.boolean({
      nullable: false,
      description:
        "Forgets a profile's cookies, storage and cached values, and keeps its secrets. False when there is none.",
      args: {
        id: t.arg.id({ required: true }),
        origin: t.arg({ type: 'URL', description: 'All of them unless given.' }),
      },
      resolve: (_, { id, origin }, { services }) => services.profiles.logout(id, origin ?? undefined),
    }),
    answer: t.field({
      type: RunType(builder),
      nullable: false,
      description: 'Gives a WAITING run what its InteractionRequired event asks for.',
      args: {
        runId: t.arg.id({ required: true }),
        interactionId: t.arg.id({ required: true }),
        value: t.arg({ type: 'JSON', required: true }),
      },
      resolve: (_, { runId, interactionId, value }, { services }) =>
        services.runs.answer(runId, interactionId, value ?? null),
    }),
    removeProfile: t.boolean({
      nullable: false,
      description: 'False when there was no such profile.',
      args: {
        id: t.arg.id({ required: true }),
        origin: t.arg({ type: 'URL', description: 'Drop this origin alone, and keep the others.' }),
      },
      resolve: (_, { id, origin }, { services }) => services.profiles.remove(id, origin ?? undefined),
    }),
  }));
}
