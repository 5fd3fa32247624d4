import type { Evidence } from '../contracts/evidence.js';
import { type Builder, objectType } from './builder.js';
import { RunType } from './runs.js';

const RunSnapshotType = objectType<Evidence>(
  'RunSnapshot',
  'What the browser showed when a run failed, redacted.',
  (t) => ({
    url: t.exposeString('url', { nullable: false }),
    httpStatus: t.exposeInt('status', { nullable: false }),
    html: t.exposeString('html', { nullable: false }),
    requests: t.expose('requests', {
      type: 'JSON',
      nullable: false,
      description: "What the page's scripts asked for: method, url and status.",
    }),
    screenshot: t.string({
      description: 'A JPEG as a data: URL.',
      resolve: ({ screenshot }) => screenshot && `data:image/jpeg;base64,${screenshot}`,
    }),
  }),
);

export function declareEvidence(builder: Builder): void {
  builder.objectField(RunType(builder), 'snapshot', (t) =>
    t.field({
      type: RunSnapshotType(builder),
      description: 'Kept for the latest runs that failed in the browser.',
      resolve: ({ id }, _, { services }) => services.evidence.get(id),
    }),
  );
}
