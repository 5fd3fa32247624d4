import type { Task } from './task.js';

/** Every kind of work that a run can be. Each is loaded on first use. */
export const TASKS: Readonly<Record<string, () => Promise<Task>>> = {
  adapter: async () => (await import('./adapter.js')).runAdapter,
  answer: async () => (await import('./answer.js')).runAnswer,
  operation: async () => (await import('./operation.js')).runOperation,
  draft: async () => (await import('./draft.js')).runDraft,
  audit: async () => (await import('./audit.js')).runAudit,
  check: async () => (await import('./check.js')).runCheck,
  health: async () => (await import('./health.js')).runHealth,
  learn: async () => (await import('./learn.js')).runLearn,
  extract: async () => (await import('./extract.js')).runExtract,
  file: async () => (await import('./file.js')).runFile,
  screenshot: async () => (await import('./file.js')).runScreenshot,
  generateAdapter: async () => (await import('./generate-adapter.js')).runGenerateAdapter,
  objective: async () => (await import('./objective.js')).runObjective,
  page: async () => (await import('./page.js')).runPage,
  preview: async () => (await import('./preview/index.js')).runPreview,
  recording: async () => (await import('./recording.js')).runRecording,
  search: async () => {
    const { search } = await import('../reach/search/index.js');
    return (run) => search(run, run.request.input);
  },
  sitemaps: async () => (await import('./sitemaps.js')).runSitemaps,
  sync: async () => (await import('./sync.js')).runSync,
  teach: async () => (await import('./teach/index.js')).runTeach,
  doubtPage: async () => (await import('./preview/doubt.js')).runDoubtPage,
  workflow: async () => (await import('./workflow.js')).runWorkflow,
  login: async () => (await import('./login.js')).runLogin,
};
