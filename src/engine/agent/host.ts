import type { AdapterContext } from '../../contracts/adapter.js';
import type { Json } from '../../contracts/json.js';
import type { Profile } from '../../contracts/profile.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import type { ModelAccess } from './consult.js';

export interface AgentStep {
  agent: string;
  step: number;
  tool: string;
  input: Json;
  ok: boolean;
  /** What the model is shown next. */
  observation: string;
}

/** All that an agent gets from the run that it is part of. */
export interface AgentHost extends ModelAccess {
  /** The policy's limit, which all of the run's agents share. */
  steps?: { limit: number; take(): boolean };
  report(step: AgentStep): Promise<void> | void;
  site: Pick<AdapterContext, 'json' | 'text' | 'fetch' | 'origin'>;
  profile?: Profile;
  /** Missing when the run may not write. Resolves once the write is recorded as started. */
  startEffect?(description: string): Promise<void>;
  ask(question: string): Promise<string>;
  search(text: string): Promise<Json>;
  /** A page by plain HTTP, as text that a model can read. */
  read(url: string): Promise<Snapshot>;
  /** The same for a file that the browser saved; undefined when it holds no text. */
  decode(file: { url: string; bytes: Uint8Array }): Promise<Snapshot | undefined>;
  /** Throws BLOCKED for a CAPTCHA or a bot wall that nobody has cleared. */
  checkWalls(tab: Tab): Promise<void>;
  withTab<Result>(use: (tab: Tab) => Promise<Result>): Promise<Result>;
}
