import { type ReactNode, useState } from 'react';
import { GatewayError, replyOf, send, type Trouble } from '../api/client.js';
import { counted } from '../format.js';
import { search } from '../route.js';
import { Button } from './controls.js';
import { Dialog } from './dialog.js';
import { Notice } from './states.js';

interface ExportProps {
  /** A REST route that takes `format`. */
  path: string;
  name: string;
  parameters?: Parameters<typeof search>[0];
  formats?: string[];
}

interface Outcome {
  title: string;
  tone: 'bad' | 'warn';
  trouble: Trouble;
}

/** Saves the file only once all of it has come. Gives the number of errors that it holds. */
async function download(address: string, name: string): Promise<number> {
  const response = await send(address);
  if (!response.ok) {
    const [error] = (await replyOf(response)).errors ?? [];
    throw new GatewayError(error?.message ?? `The gateway answered ${response.status}.`, error?.extensions?.code);
  }
  const file = await response.blob().catch(() => {
    throw new GatewayError('The connection broke before the file was whole, so none was saved. Try again.');
  });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return Number(response.headers.get('sitegraph-errors'));
}

export function ExportLinks({ path, name, parameters, formats = ['csv', 'json'] }: ExportProps): ReactNode {
  const [busy, setBusy] = useState<string>();
  const [outcome, setOutcome] = useState<Outcome>();
  async function save(format: string): Promise<void> {
    setBusy(format);
    try {
      const errors = await download(path + search({ ...parameters, format }), `${name}.${format}`);
      const message = `The file was saved, but the query had ${counted(errors, 'error')}. They are in it, under "errors".`;
      if (errors) setOutcome({ title: 'The export lacks some values', tone: 'warn', trouble: { message } });
    } catch (error) {
      setOutcome({ title: 'The export failed', tone: 'bad', trouble: error as Trouble });
    }
    setBusy(undefined);
  }
  return (
    <>
      {formats.map((format) => (
        <Button
          key={format}
          icon="download"
          isBusy={busy === format}
          aria-label={`Export as ${format.toUpperCase()}`}
          onClick={() => save(format)}
        >
          {format.toUpperCase()}
        </Button>
      ))}
      {outcome && (
        <Dialog title={outcome.title} onClose={() => setOutcome(undefined)}>
          <Notice trouble={outcome.trouble} tone={outcome.tone} />
        </Dialog>
      )}
    </>
  );
}
