import { Fragment, type ReactNode, useState } from 'react';
import { counted, duration, isRecord, sentence } from '../../format.js';
import { TierBadge, TONES, type Tone } from '../../parts/badges.js';
import { Button } from '../../parts/controls.js';
import { Icon, type IconName } from '../../parts/icon.js';
import { href } from '../../route.js';
import { StepScreenshot } from './screenshot.js';
import type { RunEvent } from './use-events.js';

interface Line {
  icon: IconName;
  tone?: Tone;
  title: ReactNode;
  detail?: ReactNode;
  body?: ReactNode;
}

/** A sync can have many thousands of events, so at first only this many of each end are shown. */
const SHOWN = 25;

const REVISED = {
  RecipeRepaired: 'Repaired the recipe',
  RecipeRevised: 'Learned a cheaper way',
  RevisionProposed: 'Proposed a change',
} as const;

function lineOf(event: RunEvent, runId: string): Line {
  const { __typename: type, data } = event;
  switch (event.__typename) {
    case 'RunStarted':
      return { icon: 'play', title: event.attempt > 1 ? `Attempt ${event.attempt}` : 'Started' };
    case 'Fetched':
      return {
        icon: 'globe',
        tone: event.httpStatus >= 400 ? 'warn' : 'plain',
        title: (
          <>
            {event.tier === 'BROWSER' ? 'Rendered' : 'Fetched'} <TierBadge tier={event.tier} />
          </>
        ),
        detail: `${event.url}\n${event.httpStatus} · ${duration(event.ms)}`,
      };
    case 'TierFailed':
      return {
        icon: 'alert',
        tone: 'warn',
        title: `${event.tier} was not enough: ${event.code}`,
        detail: event.message,
      };
    case 'RetryScheduled':
      return {
        icon: 'reload',
        tone: 'warn',
        title: `Trying again in ${duration(event.waitMs)}`,
        detail: event.message,
      };
    case 'SignedIn':
      return { icon: 'lock', title: `Signed in as ${event.profile}`, detail: event.origin };
    case 'InteractionRequired':
      return { icon: 'profile', tone: 'warn', title: 'Asked a person', detail: event.prompt };
    case 'InteractionEnded':
      return event.answered
        ? { icon: 'check', title: 'Answered' }
        : { icon: 'clock', tone: 'warn', title: 'Not answered' };
    case 'ModelCalled':
      return {
        icon: 'spark',
        title: 'Called the model',
        detail: `${event.purpose} · ${counted(event.inputTokens + event.outputTokens, 'token')}`,
      };
    case 'AgentStepped':
      return {
        icon: 'pointer',
        tone: event.ok ? 'busy' : 'warn',
        title: `Step ${event.step}: ${event.tool}${event.ok ? '' : ' (failed)'}`,
        detail: [summaryOf(event.input), event.observation.split('\n', 1)[0]?.slice(0, 200)].filter(Boolean).join('\n'),
        body: event.observation && (
          <details>
            <summary>What the agent saw</summary>
            <pre className="code">{event.observation}</pre>
          </details>
        ),
      };
    case 'RecipeRepaired':
    case 'RecipeRevised':
    case 'RevisionProposed':
      return {
        icon: 'review',
        tone: event.__typename === 'RevisionProposed' ? 'warn' : 'good',
        title: <a href={href(['review'])}>{REVISED[event.__typename]}</a>,
        detail: event.diff.join('\n'),
      };
    case 'Progress':
      return { icon: 'clock', title: event.message };
    case 'StageStarted':
      return { icon: 'sources', tone: 'busy', title: event.title, detail: event.file };
    case 'EffectStarted':
      return { icon: 'alert', tone: 'warn', title: 'Began a write', detail: event.description };
    case 'ScreenshotTaken':
      return { icon: 'image', title: event.url, body: <StepScreenshot runId={runId} event={event} /> };
    case 'RunFinished':
      return {
        icon: event.status === 'SUCCEEDED' ? 'check' : 'close',
        tone: TONES[event.status],
        title: sentence(event.status),
      };
    default:
      return { icon: 'clock', title: type, detail: summaryOf(data) };
  }
}

/** An element's ref means nothing to a person, and the observation names the element. */
function summaryOf(input: unknown): string {
  const parts = Object.entries(isRecord(input) ? input : {})
    .filter(([name]) => name !== 'ref')
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return parts.join(', ').slice(0, 400);
}

export function Timeline({ runId, events }: { runId: string; events: RunEvent[] }): ReactNode {
  const start = Date.parse(events[0]?.at ?? '');
  const [isWhole, setWhole] = useState(false);
  const hidden = isWhole || events.length <= 3 * SHOWN ? 0 : events.length - 2 * SHOWN;
  return (
    <ol className="timeline" aria-label="Timeline" aria-live="polite">
      {events.toSpliced(SHOWN, hidden).map((event, index) => {
        const { icon, tone = 'plain', title, detail, body } = lineOf(event, runId);
        return (
          <Fragment key={event.seq}>
            {hidden > 0 && index === SHOWN && (
              <li>
                <span className="marker plain">
                  <Icon name="down" />
                </span>
                <div>
                  <Button onClick={() => setWhole(true)}>Show {counted(hidden, 'more event')}</Button>
                </div>
              </li>
            )}
            <li>
              <span className={`marker ${tone}`}>
                <Icon name={icon} />
              </span>
              <div>
                <strong>{title}</strong>
                {detail && <p className="muted">{detail}</p>}
                {body}
              </div>
              <time dateTime={event.at}>+{duration(Date.parse(event.at) - start)}</time>
            </li>
          </Fragment>
        );
      })}
      {events.at(-1)?.__typename !== 'RunFinished' && (
        <li>
          <span className="marker plain">
            <span className="spinner" />
          </span>
          <span className="muted">Following live</span>
        </li>
      )}
    </ol>
  );
}
