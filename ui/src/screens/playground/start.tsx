import type { ReactNode } from 'react';
import { useAction } from '../../api/hooks.js';
import { ago, counted, withoutScheme } from '../../format.js';
import type { PlaygroundChoicesQuery } from '../../generated/graphql.js';
import { Badge } from '../../parts/badges.js';
import { Button, LinkButton } from '../../parts/controls.js';
import { RemoveButton } from '../../parts/dialog.js';
import { Card } from '../../parts/layout.js';
import { Empty, Notice } from '../../parts/states.js';
import { ImproveButtons, useImprove } from './improve.js';
import { hasUnsaved, type Kept, removeDraft } from './store.js';
import { hrefOfPage } from './tabs.js';

const SUGGESTIONS = 3;

export function nameOf({ draft }: Kept): string {
  return draft.name ?? withoutScheme(draft.origin);
}

interface StartProps extends Partial<Pick<PlaygroundChoicesQuery, 'sources' | 'profiles'>> {
  drafts: Kept[];
  onOpen(url: string): void;
}

/** With no draft in view: a first step, the drafts to go on with, and the sources to improve. */
export function Start({ drafts, sources = [], profiles, onOpen }: StartProps): ReactNode {
  const improve = useImprove(profiles);
  const teachable = sources.filter(({ teachableQueries }) => teachableQueries.length);
  return (
    <>
      <Empty icon="pointer" title="Open a page to begin">
        <p>
          Click the values that you want, correct what is read on other pages, and save the source. You write no
          selectors.
        </p>
        <div className="row">
          {[...new Set(sources.map(({ origin }) => origin))].slice(0, SUGGESTIONS).map((origin) => (
            <Button key={origin} icon="globe" onClick={() => onOpen(origin)}>
              {withoutScheme(origin)}
            </Button>
          ))}
        </div>
      </Empty>
      <Notice trouble={improve.error} />
      <div className="halves">
        {drafts.length > 0 && (
          <Card title="Your drafts">
            <ul className="entries">
              {drafts.map((kept) => (
                <DraftEntry key={kept.id} kept={kept} />
              ))}
            </ul>
          </Card>
        )}
        {teachable.length > 0 && (
          <Card title="Improve a source">
            <ul className="entries">
              {teachable.map((source) => (
                <li key={source.name}>
                  <p className="grow">
                    <strong>{source.name}</strong> <small>{withoutScheme(source.origin)}</small>
                  </p>
                  <ImproveButtons source={source} improve={improve} />
                </li>
              ))}
            </ul>
          </Card>
        )}
      </div>
    </>
  );
}

function DraftEntry({ kept }: { kept: Kept }): ReactNode {
  const { id, at, draft } = kept;
  const remove = useAction(async () => removeDraft(id));
  return (
    <li>
      <p className="grow">
        <strong>{nameOf(kept)}</strong>{' '}
        <small>
          {counted(draft.fields.length, 'field')}, {ago(new Date(at).toISOString())}
        </small>
      </p>
      {hasUnsaved(kept) && <Badge tone="warn">Not saved</Badge>}
      <RemoveButton what={`the draft of ${nameOf(kept)}`} action={remove} input={undefined}>
        {hasUnsaved(kept) ? 'What you have taught it and not saved is lost.' : 'It has nothing that is not saved.'} No
        file is touched.
      </RemoveButton>
      <LinkButton href={hrefOfPage(id)} aria-label={`Go on with ${nameOf(kept)}`}>
        Go on
      </LinkButton>
    </li>
  );
}
