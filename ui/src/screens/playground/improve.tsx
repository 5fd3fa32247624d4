import type { ReactNode } from 'react';
import { type Action, useAction } from '../../api/hooks.js';
import { Button } from '../../parts/controls.js';
import { openDraft } from './save.js';
import { addDraft, type Kept, useDrafts } from './store.js';
import { goToPage } from './tabs.js';

type Improve = Action<{ source: string; query: string }, void>;

/** Opens a saved source in the playground: in the draft that it has already, or else in a new one. */
export function useImprove(profiles: { id: string; origins: string[] }[] = []): Improve {
  const { drafts } = useDrafts();
  return useAction(async ({ source, query }) => {
    const base = await openDraft(source, query);
    const isOfIt = ({ draft }: Kept): boolean => draft.name === source && draft.file?.query === query;
    const own = profiles.find(({ origins }) => origins.includes(new URL(base.origin).origin));
    const id =
      drafts.find(isOfIt)?.id ?? addDraft({ base, draft: { ...base, profile: base.auth ? own?.id : undefined } });
    goToPage(id);
  });
}

interface ImproveProps {
  source: { name: string; teachableQueries: string[] };
  improve: Improve;
}

export function ImproveButtons({ source: { name, teachableQueries }, improve }: ImproveProps): ReactNode {
  return teachableQueries.map((query) => (
    <Button
      key={query}
      icon="pointer"
      title="Open it in the playground"
      aria-label={`Improve ${name}.${query}`}
      disabled={improve.isBusy}
      onClick={() => improve.run({ source: name, query })}
    >
      Improve {query}
    </Button>
  ));
}
