import { randomUUID } from 'node:crypto';
import type { Frame, Page } from 'playwright-core';
import { SitegraphError, type Warning } from '../../../contracts/failure.js';
import { LIMITS } from '../../../contracts/limits.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { firstLine, within } from './errors.js';
import { frameIndex, type Serialized, serialize } from './in-page/serialize.js';
import type { Traffic } from './traffic.js';

const FRAME_ANSWER_MS = 5000;

interface Capturable {
  page: Page;
  traffic: Traffic;
  call<Argument, Result>(inPage: (argument: Argument) => Result, argument: Argument): Promise<Awaited<Result>>;
}

/** The page as it is now, with the body of each frame in a `div[data-frame]` after the frame's element. */
export async function capture(driver: Capturable): Promise<Snapshot> {
  const { page, traffic } = driver;
  const marker = `<!--${randomUUID()}-->`;
  const warnings: Warning[] = [];

  async function inlined(frame: Frame, { html, frames }: Serialized): Promise<string> {
    if (!frames.length) return html;
    const children = await childrenByIndex(frame);
    const contents = await Promise.all(
      frames.map(({ src, visible }, index) =>
        within(FRAME_ANSWER_MS, 'it', contentOf(children.get(index))).catch((error: unknown) => {
          const message = `The frame ${src} could not be read: ${firstLine(error)}.`;
          // Trackers hide their frames, and nobody misses those.
          if (visible) warnings.push({ code: 'FRAME_UNREADABLE', message });
          return '';
        }),
      ),
    );
    return html.split(marker).reduce((whole, part, index) => whole + contents[index - 1] + part);
  }

  async function contentOf(frame: Frame | undefined): Promise<string> {
    const status = (frame && traffic.documents.get(frame)?.status()) ?? 200;
    if (status >= 400) throw new Error(`it answered ${status}`);
    if (!frame?.url() || frame.url().startsWith('chrome-error:')) throw new Error('it did not load, or was refused');
    const serialized = await frame.evaluate(serialize, { marker, isFrame: true });
    const html = await inlined(frame, serialized);
    return html && `<div data-frame="${serialized.url.replaceAll('&', '&amp;').replaceAll('"', '%22')}">${html}</div>`;
  }

  const main = await driver.call(serialize, { marker, isFrame: false });
  const response = traffic.documents.get(page.mainFrame());
  // Chromium shows a page of its own for an error that has no body.
  const bodiless = main.url.startsWith('chrome-error:');
  const loss = bodiless ? undefined : traffic.lossIn(page.mainFrame());
  if (loss) throw new SitegraphError('NETWORK', `Only a part of ${main.url} came: ${loss}.`, { hint: 'Try again.' });
  const kind = kindOf(main.contentType);
  const shown = async (): Promise<string> =>
    kind === 'html' || !response ? inlined(page.mainFrame(), main) : response.text();
  const body = bodiless ? '' : await shown();
  if (body.length > LIMITS.replyBytes) {
    throw new SitegraphError('TOO_LARGE', `${main.url} renders to more than ${LIMITS.replyBytes} characters.`);
  }
  return {
    url: bodiless && response ? response.url() : main.url,
    status: response?.status() ?? 200,
    headers: response?.headers() ?? {},
    kind,
    body,
    ...(!main.characterSet.startsWith('UTF') && { encoding: main.characterSet.toLowerCase() }),
    rendered: true,
    fetchedAt: Date.now(),
    traffic: [...traffic.exchanges],
    ...(warnings.length > 0 && { warnings }),
  };
}

function kindOf(contentType: string): Snapshot['kind'] {
  if (contentType.includes('html')) return 'html';
  if (contentType.includes('json')) return 'json';
  return contentType.includes('xml') ? 'xml' : 'text';
}

async function childrenByIndex(parent: Frame): Promise<Map<number, Frame>> {
  const indexOf = async (child: Frame): Promise<number> => {
    const element = await child.frameElement();
    return element.evaluate(frameIndex).finally(() => element.dispose());
  };
  const entries = parent.childFrames().map(async (child) => [await indexOf(child).catch(() => -1), child] as const);
  return new Map(await Promise.all(entries));
}
