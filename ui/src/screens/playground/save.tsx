import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { GatewayError, request } from '../../api/client.js';
import { useAction } from '../../api/hooks.js';
import { counted } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import { Badge } from '../../parts/badges.js';
import { Code } from '../../parts/code.js';
import { Button, CopyButton, Labelled, LinkButton } from '../../parts/controls.js';
import { Card } from '../../parts/layout.js';
import { Notice } from '../../parts/states.js';
import { href } from '../../route.js';
import { Diff, type DiffLine } from '../review/diff.js';
import type { Draft, Field } from './draft.js';
import { Finish } from './finish.js';
import { adopted, continued, rebased } from './merge.js';
import { Step } from './step.js';
import { edit, hasUnsaved, type Kept, keep, keptAs } from './store.js';
import { SOURCE_NAME, sent, type Trial, type Tried, TYPE_NAME } from './trial.js';

const OpenDraft = graphql(
  `query OpenDraft($source: ID!, $query: String) { openDraft(source: $source, query: $query) }`,
);
const SaveDraft = graphql(`mutation SaveDraft($draft: JSON!) { saveDraft(draft: $draft) }`);
const LoadDraft = graphql(`mutation LoadDraft { reloadSources { name } }`);
const DraftProblems = graphql(`query DraftProblems { loadProblems { file message } }`);

export async function openDraft(source: string, query?: string): Promise<Draft> {
  return (await request(OpenDraft, { source, query })).openDraft as Draft;
}

function adopt(id: string, from: Draft, saved: Draft): void {
  keep(id, { draft: adopted(keptAs(id)?.draft ?? from, saved), base: saved, downloaded: undefined });
}

/** The last download is in its place. What the draft has gained since is still to be saved. */
function takeDownload(id: string, saved: Draft): void {
  const { draft, downloaded } = keptAs(id) ?? {};
  if (draft && downloaded?.isBehind) keep(id, { draft: continued(draft, saved), base: saved, downloaded: undefined });
  else if (draft) adopt(id, draft, saved);
}

/** Takes in what was edited in the file, if anything. Gives the words to say so. */
async function followFile(id: string): Promise<string | undefined> {
  const { name = '', file } = keptAs(id)?.draft ?? {};
  const theirs = file && (await openDraft(name, file.query).catch(() => undefined));
  const { draft, base, downloaded } = keptAs(id) ?? {};
  if (!theirs || !draft || !base || draft.file?.hash !== file.hash || theirs.file?.hash === file.hash) return undefined;
  await request(LoadDraft, {}).catch(() => {});
  if (theirs.file?.hash === downloaded?.hash) return void takeDownload(id, theirs);
  const { draft: merged, lost } = rebased(base, keptAs(id)?.draft ?? draft, theirs);
  keep(id, { draft: merged, base: theirs });
  const dropped = lost ? ` In ${counted(lost, 'place')} you had changed the same, and the file's edit stands.` : '';
  return `sites/${file.path} was edited elsewhere, and the draft now has those edits.${dropped}`;
}

/** Only a file that is the download, to the letter, counts as this draft's. */
async function loadDownload({ id, draft, downloaded }: Kept, trial: Trial): Promise<void> {
  const { name, path, query } = trial;
  const isServed = (await request(LoadDraft, {})).reloadSources.some((source) => source.name === name);
  const saved = isServed ? await openDraft(name, query).catch(() => undefined) : undefined;
  if (saved?.file && saved.file.hash === trial.hash) return adopt(id, draft, saved);
  const problem = (await request(DraftProblems, {})).loadProblems.find(({ file }) => file.endsWith(path));
  if (problem) throw new GatewayError(`${problem.file}: ${problem.message}`);
  if (saved?.file && saved.file.hash === downloaded?.hash) {
    takeDownload(id, saved);
    throw new GatewayError('An earlier download was loaded, and the draft has changed since. Download it again.');
  }
  throw new GatewayError(
    isServed
      ? `The gateway's source "${name}" is not this draft. Put the download at sites/${path} first.`
      : `The gateway has no source "${name}" yet. Put the download at sites/${path} first.`,
  );
}

/** A group's parts are named as `reviews.author`. */
function namesIn(fields: Field[] = []): string[] {
  return fields.flatMap(({ name, fields: parts }) => [name, ...namesIn(parts).map((part) => `${name}.${part}`)]);
}

interface SavingProps {
  kept: Kept;
  tried: Tried;
  maySave: boolean;
  onCheck(urls: string[]): void;
}

export function Saving({ kept, tried, maySave, onCheck }: SavingProps): ReactNode {
  const { id, draft } = kept;
  const { trial, isCurrent, error } = tried;
  const [note, setNote] = useState<string>();
  const [saves, setSaves] = useState(0);
  const save = useAction(async (shown: Trial) => {
    setNote(undefined);
    // Nothing may be changed meanwhile, since the saved file then takes the draft's place.
    const bench = document.querySelectorAll<HTMLElement>('.workbench, .readings');
    for (const part of bench) part.inert = true;
    try {
      if (maySave)
        adopt(
          id,
          draft,
          (await request(SaveDraft, { draft: { ...sent(draft), name: shown.name } })).saveDraft as Draft,
        );
      else await loadDownload(kept, shown);
    } finally {
      for (const part of bench) part.inert = false;
    }
    setSaves(saves + 1);
  });
  const follow = useEffectEvent(() => void followFile(id).then((words) => words && setNote(words)));
  useEffect(() => {
    if (error || save.error) follow();
  }, [error, save.error]);
  useEffect(() => {
    const onFocus = (): void => follow();
    addEventListener('focus', onFocus);
    return () => removeEventListener('focus', onFocus);
  }, []);

  const isSaved = trial !== undefined && trial.hash === draft.file?.hash && (isCurrent || !hasUnsaved(kept));
  const fault =
    (draft.name &&
      !draft.file &&
      !SOURCE_NAME.test(draft.name) &&
      "A source's name has letters, digits and _, and a letter first.") ||
    (draft.type && !TYPE_NAME.test(draft.type) && "A record's name has letters and digits, and a capital first.") ||
    (kept.downloaded && !maySave ? undefined : trial?.obstacle);
  const dropped = namesIn(kept.base?.fields).filter((each) => !namesIn(draft.fields).includes(each));
  const isReady = isCurrent && !fault;
  const open = (trial?.doubts.length ?? 0) + (trial?.failures.length ?? 0);
  const name = (part: 'name' | 'type', text: string): void =>
    edit(id, (old) => ({ ...old, [part]: text.trim() || undefined }), part);
  return (
    <>
      {trial && (
        <Card
          title={<Step number={3}>{maySave ? 'Save the source' : 'Take the source'}</Step>}
          actions={
            (isCurrent || isSaved) &&
            (isSaved ? <Badge tone="good">Saved and loaded</Badge> : <Badge tone="warn">Not saved yet</Badge>)
          }
        >
          <div className="troubles">
            <Notice tone="warn" trouble={note ? { message: note } : undefined} />
            <Notice trouble={fault ? { message: fault } : note ? undefined : save.error} />
            {dropped.length > 0 && (
              <Notice
                tone="warn"
                trouble={{
                  message: `Once this is saved, queries and datasets that ask for ${dropped.join(' or ')} will fail.`,
                }}
              />
            )}
          </div>
          {!draft.file && (
            <div className="padded inputs">
              <Labelled label="Name of the source">
                <input
                  spellCheck={false}
                  placeholder={trial.name}
                  value={draft.name ?? ''}
                  onChange={({ target }) => name('name', target.value)}
                />
              </Labelled>
              <Labelled label="What a record is called">
                <input
                  spellCheck={false}
                  placeholder="Item"
                  value={draft.type ?? ''}
                  onChange={({ target }) =>
                    name(
                      'type',
                      target.value.replace(/^\p{Ll}/u, (first) => first.toUpperCase()),
                    )
                  }
                />
              </Labelled>
            </div>
          )}
          {trial.changes && !isSaved && <Diff lines={trial.changes as DiffLine[]} />}
          <details className="file">
            <summary>
              <code>sites/{trial.path}</code>
            </summary>
            <Code>{trial.source}</Code>
          </details>
          <footer>
            <p className="muted grow">
              {isSaved ? (
                <>
                  It learns on first use; <code>sitegraph learn {trial.name}</code> keeps that in files.
                </>
              ) : !maySave ? (
                'This gateway takes no files from here. Put the download at that path, and load it.'
              ) : open ? (
                'Some values are still unread or in doubt. Queries will fail on those, and ask under Review.'
              ) : draft.file ? (
                'Only these lines change. All else in the file stays as it is.'
              ) : (
                'It is written to that file, and served at once.'
              )}
            </p>
            <CopyButton text={trial.source} />
            {isSaved && <LinkButton href={href(['sources', trial.name])}>See the source</LinkButton>}
            {!isSaved && isReady && (
              <LinkButton
                icon="download"
                kind={maySave || kept.downloaded?.hash === trial.hash ? undefined : 'primary'}
                download={trial.path.split('/').at(-1)}
                href={`data:application/octet-stream,${encodeURIComponent(trial.source.toWellFormed())}`}
                onClick={() => keep(id, { downloaded: { hash: trial.hash }, draft: { ...draft, name: trial.name } })}
              >
                Download
              </LinkButton>
            )}
            {!isSaved && (
              <Button
                kind={maySave || kept.downloaded?.hash === trial.hash ? 'primary' : undefined}
                disabled={!isReady}
                isBusy={save.isBusy}
                onClick={() => save.run(trial)}
              >
                {maySave ? 'Save' : 'Load it'}
              </Button>
            )}
          </footer>
        </Card>
      )}
      {draft.file && <Finish kept={kept} saves={saves} isBehind={!isSaved && hasUnsaved(kept)} onCheck={onCheck} />}
    </>
  );
}
