import type { Preview } from '../contracts/learning.js';
import { previewOf } from '../resolvers/preview.js';
import { type Builder, objectType } from './builder.js';
import { PageType } from './page.js';

export const PreviewType = objectType<Preview>('PagePreview', 'A page for a person to look at.', (t) => ({
  html: t.exposeString('html', {
    nullable: false,
    description: 'With no script, and with its styles and images inside it. Show it in a sandboxed frame all the same.',
  }),
  rendered: t.exposeBoolean('rendered', { nullable: false, description: 'It was taken from a browser.' }),
  missing: t.exposeInt('missing', { nullable: false, description: 'How many styles, images and fonts were left out.' }),
  siblings: t.expose('siblings', {
    type: ['URL'],
    nullable: false,
    description: "A few pages whose addresses are built like this one's.",
  }),
  nextPage: t.expose('nextPage', { type: 'URL', description: "Where the page's pager leads." }),
}));

export function declarePreview(builder: Builder): void {
  builder.objectField(PageType(builder), 'preview', (t) =>
    t.field({
      type: PreviewType(builder),
      args: { rendered: t.arg.boolean({ description: 'Take it from a browser even if it is not an empty shell.' }) },
      resolve: (page, { rendered }) => previewOf(page, rendered ?? false),
    }),
  );
}
