import type { Evidence } from '../contracts/evidence.js';
import { type Builder, objectType } from './builder.js';
import { ProvenanceType } from './records.js';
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

/** What a run kept to show how it went: its failed page, its screenshots, and where its values came from. */
export function declareEvidence(builder: Builder): void {
  builder.objectFields(RunType(builder), (t) => ({
    provenance: t.field({
      type: [ProvenanceType(builder)],
      nullable: false,
      description: 'Where the fields of its first record came from.',
      resolve: ({ provenance = [] }) => provenance.map((from) => ({ ...from, cached: false })),
    }),
    snapshot: t.field({
      type: RunSnapshotType(builder),
      description: 'Kept for the latest runs that failed in the browser.',
      resolve: ({ id }, _, { services }) => services.evidence.get(id),
    }),
    screenshot: t.string({
      description: 'The JPEG of a ScreenshotTaken event, as a data: URL. Null once newer ones have taken its place.',
      args: { number: t.arg.int({ required: true }) },
      async resolve({ id }, { number }, { services }) {
        const image = await services.screenshots.get(id, number);
        return image && `data:image/jpeg;base64,${image}`;
      },
    }),
  }));
}
