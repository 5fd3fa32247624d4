import type { Tab } from '../../contracts/tab.js';
import { createScreenshots } from '../../store/screenshots.js';
import type { Run } from '../run/run.js';
import { within } from '../web/browser/errors.js';

const TAKING_MS = 5000;
const MOST_FOR_A_RUN = 50;

/** For a run that asked for screenshots: keeps what the tab shows, if that has changed. It never fails the run. */
export async function takeScreenshot(run: Run, tab: Tab): Promise<void> {
  const last = run.lastScreenshot;
  const number = (last?.number ?? 0) + 1;
  if (!run.request.screenshots || number > MOST_FOR_A_RUN) return;
  const bytes = await within(TAKING_MS, 'The screenshot', tab.screenshot()).catch(() => undefined);
  const image = bytes && Buffer.from(bytes).toString('base64');
  if (!image || image === last?.image) return;
  run.lastScreenshot = { number, image };
  await createScreenshots(run.deps.store.records).put(run.id, number, image).catch(run.deps.report);
  run.emit({ type: 'ScreenshotTaken', number, url: tab.page.url() });
}
