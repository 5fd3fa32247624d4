import { type Reloaded, reloadSites } from '../resolvers/reload.js';
import type { Builder } from './builder.js';
import { LoadProblemType } from './catalog.js';
import type { FreeNames } from './free-names.js';

export function declareReload(builder: Builder, names: FreeNames): void {
  const Report = builder.objectRef<Reloaded>(names.type('ReloadReport')).implement({
    description: 'What a reload did. Sources and workflows are given by name.',
    fields: (t) => ({
      added: t.exposeIDList('added', { nullable: false }),
      changed: t.exposeIDList('changed', { nullable: false }),
      unchanged: t.exposeIDList('unchanged', { nullable: false }),
      removed: t.exposeIDList('removed', { nullable: false, description: 'Deleted, renamed or now broken.' }),
      workflows: t.exposeIDList('workflows', { nullable: false }),
      ignored: t.expose('ignored', {
        type: [LoadProblemType(builder)],
        nullable: false,
        description: 'The files and folders that were passed over, each with the reason.',
      }),
      problems: t.expose('problems', { type: [LoadProblemType(builder)], nullable: false }),
    }),
  });
  builder.mutationField(names.field('mutation', 'reloadSites'), (t) =>
    t.field({
      type: Report,
      nullable: false,
      description: 'As `reloadSources`, and says what was loaded and what was not.',
      resolve: (_, __, { services }) => reloadSites(services),
    }),
  );
}
