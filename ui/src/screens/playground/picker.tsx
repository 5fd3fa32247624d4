import { type ReactNode, useState } from 'react';
import { useQuery } from '../../api/hooks.js';
import { counted, withoutScheme } from '../../format.js';
import { graphql } from '../../generated/gql.js';
import type { DraftShape, DraftSourceQueryVariables, OpenPageQuery } from '../../generated/graphql.js';
import { TierBadge } from '../../parts/badges.js';
import { Button, Check, Choice } from '../../parts/controls.js';
import { Card } from '../../parts/layout.js';
import { Empty, Loaded } from '../../parts/states.js';
import { Drafted } from './drafted.js';
import { FieldList } from './fields.js';
import { PageFrame } from './page-frame.js';
import { examplesOf, type Field, faultOf, withClick, withTyped } from './picks.js';

const OpenPage = graphql(`
  query OpenPage($url: URL!, $profile: ID, $rendered: Boolean) {
    page(url: $url, profile: $profile, policy: { maxAgeSeconds: 0 }) {
      url title
      preview(rendered: $rendered) { html rendered missing siblings nextPage }
    }
  }
`);

type Page = NonNullable<OpenPageQuery['page']>;

const SHAPES: { value: DraftShape; label: string }[] = [
  { value: 'RECORD', label: 'One record' },
  { value: 'LIST', label: 'Rows of a list' },
];
const ADVICE: Record<DraftShape, string> = {
  RECORD:
    'Click each value that you want. Click several alike, such as tags, for an array. Drag over text to take a part of it.',
  LIST: 'Click the values of one row. The same values in a second row make it surer. The other rows are found for you.',
};

export function Picker({ url, profile }: { url: string; profile?: string }): ReactNode {
  const [rendered, setRendered] = useState(false);
  const answer = useQuery(OpenPage, { url, profile, rendered });
  return (
    <Loaded answer={answer} label={rendered ? 'Rendering the page' : 'Opening the page'}>
      {({ page }) =>
        page?.preview ? (
          <Workbench
            page={page}
            preview={page.preview}
            profile={profile}
            tools={
              (rendered || !page.preview.rendered) && (
                <Check checked={rendered} onChange={({ target }) => setRendered(target.checked)}>
                  Render in a browser
                </Check>
              )
            }
          />
        ) : (
          <Empty icon="globe" title="The site has no such page">
            <p>Check the address. If the page needs a login, choose a profile.</p>
          </Empty>
        )
      }
    </Loaded>
  );
}

interface WorkbenchProps {
  page: Page;
  preview: NonNullable<Page['preview']>;
  profile?: string;
  tools: ReactNode;
}

function Workbench({ page: { url, title }, preview, profile, tools }: WorkbenchProps): ReactNode {
  const [shape, setShape] = useState<DraftShape>('RECORD');
  const [fields, setFields] = useState<Field[]>([]);
  const [asked, setAsked] = useState<DraftSourceQueryVariables>();
  const [isWide, setWide] = useState(false);
  const [name, setName] = useState('');
  const optional = fields.filter((field) => field.optional).map((field) => field.name);
  const page = { url, profile, name: name.trim() || undefined };
  const wanted = fields.length ? { ...page, shape, optional, examples: examplesOf(fields, shape) } : page;
  const hasLooseEnds = shape === 'LIST' && new Set(fields.map(({ examples }) => examples.length)).size > 1;
  const isCurrent = JSON.stringify(asked) === JSON.stringify(wanted);
  return (
    <>
      <div className="workbench">
        <Card
          title={
            <>
              {title ?? withoutScheme(url)}{' '}
              {preview.missing > 0 && <small>{counted(preview.missing, 'file')} not shown</small>}
            </>
          }
          actions={
            <>
              <Check checked={isWide} onChange={({ target }) => setWide(target.checked)}>
                Zoom out
              </Check>
              {tools}
              <TierBadge tier={preview.rendered ? 'BROWSER' : 'HTML'} />
            </>
          }
        >
          <PageFrame
            html={preview.html}
            isWide={isWide}
            fields={fields}
            onPick={(element, value) => setFields((old) => withClick(old, element, value, shape))}
          />
        </Card>
        <Card
          title="Fields"
          actions={<Choice label="The page shows" value={shape} options={SHAPES} onChange={setShape} />}
        >
          <div className="picked">
            <FieldList fields={fields} shape={shape} onChange={setFields} />
            {hasLooseEnds && <p>Only the rows in which you have clicked every field are used.</p>}
            {!hasLooseEnds && fields.length < 3 && <p className="muted">{ADVICE[shape]}</p>}
            {!fields.length && (
              <p className="muted">
                By keyboard: <kbd>Tab</kbd> into the page, move with <kbd>↑</kbd> <kbd>↓</kbd> and pick with{' '}
                <kbd>Enter</kbd>.
              </p>
            )}
            <Button kind="quiet" icon="plus" onClick={() => setFields(withTyped(fields))}>
              Type a value
            </Button>
          </div>
          <footer>
            <input
              className="grow"
              aria-label="Name of the source"
              placeholder="Source name"
              spellCheck={false}
              value={name}
              onChange={({ target }) => setName(target.value)}
            />
            <Button
              kind={fields.length ? 'primary' : undefined}
              disabled={fields.some((field) => faultOf(field, fields))}
              onClick={() => setAsked(wanted)}
            >
              {fields.length ? 'Make the source' : 'Guess the fields'}
            </Button>
          </footer>
        </Card>
      </div>
      {asked && isCurrent && <Drafted asked={asked} siblings={preview.siblings} nextPage={preview.nextPage} />}
    </>
  );
}
