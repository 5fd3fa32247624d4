import type { ProfileSummary } from '../contracts/profile.js';
import { given } from '../resolvers/context.js';
import { type Builder, objectType } from './builder.js';

const ProfileType = objectType<ProfileSummary>(
  'Profile',
  'One identity. Its values can be written, and never read.',
  (t) => ({
    id: t.exposeID('id', { nullable: false }),
    origins: t.expose('origins', { type: ['URL'], nullable: false }),
    secretNames: t.exposeStringList('secretNames', { nullable: false }),
  }),
);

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
      },
      resolve: (_, { id, origin, ...values }, { services }) => services.profiles.save({ id, origin, ...given(values) }),
    }),
    removeProfile: t.boolean({
      nullable: false,
      description: 'False when there was no such profile.',
      args: { id: t.arg.id({ required: true }) },
      resolve: (_, { id }, { services }) => services.profiles.remove(id),
    }),
  }));
}
