import type { ReactNode } from 'react';
import { Button, Form, textIn } from '../../parts/controls.js';
import { go, href } from '../../route.js';

/** What a gateway that has read nothing yet asks of a newcomer. */
export function FirstStep({ sources }: { sources: { name: string; sampleQuery?: string | null }[] }): ReactNode {
  const ready = sources.find(({ sampleQuery }) => sampleQuery);
  return (
    <section className="first-step">
      <h2>{sources.length ? 'Start here' : 'No sources yet. Start with a page'}</h2>
      <p className="muted">Give the address of a page, click the values that you want, and get a typed source.</p>
      <Form className="row" onSend={(values) => go(['playground'], { url: textIn(values, 'url').trim() })}>
        <input className="grow" name="url" required aria-label="A page to start from" placeholder="https://" />
        <Button type="submit" kind="primary" icon="pointer">
          Start
        </Button>
      </Form>
      <p className="muted">
        {ready ? (
          <>
            Or see one at work first: <a href={href(['sources', ready.name])}>run a query of {ready.name}</a>.
          </>
        ) : (
          <>
            Or, in a terminal: <code>sitegraph add URL</code>
          </>
        )}
      </p>
    </section>
  );
}
