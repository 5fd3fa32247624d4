import type { ObjectRef } from '@pothos/core';
import type { FileNode } from '../resolvers/files.js';
import { fileOf, screenshotOf } from '../resolvers/page-files.js';
import { type Builder, declared, type Types } from './builder.js';
import type { FreeNames } from './free-names.js';
import { PageType } from './page.js';

/** Until `declareFiles` has chosen, the schema is built only to see which names the sources take. */
const naming = declared(() => ({ file: 'UnnamedFile' }));

export const FileType = declared(
  (builder): ObjectRef<Types, FileNode> =>
    builder.objectRef<FileNode>(naming(builder).file).implement({
      description: 'A file. It is fetched only if more than `url` and `download` is selected.',
      fields: (t) => ({
        url: t.field({ type: 'URL', nullable: false, resolve: ({ ref }) => ref.url }),
        name: t.string({ description: 'As the site names it, with no folder.', resolve: (file) => file.get('name') }),
        type: t.string({ description: 'The media type that the site declares.', resolve: (file) => file.get('type') }),
        bytes: t.field({ type: 'SafeInt', resolve: (file) => file.get('bytes') }),
        sha256: t.string({ description: 'In hexadecimal.', resolve: (file) => file.get('sha256') }),
        base64: t.string({ description: 'The content, up to 32 MB.', resolve: (file) => file.get('base64') }),
        download: t.exposeString('download', {
          description: 'A path on the gateway that serves the file, to a key that may use its profile.',
        }),
      }),
    }),
);

export function declareFiles(builder: Builder, names: FreeNames): void {
  naming(builder).file = names.type('File');
  const type = FileType(builder);
  builder.objectFields(PageType(builder), (t) => ({
    file: t.field({ type, description: 'What the address serves, byte for byte.', resolve: fileOf }),
    screenshot: t.field({
      type,
      description: 'A PNG of the rendered page, with password fields and secrets covered.',
      args: { full: t.arg.boolean({ defaultValue: false, description: 'The whole page, and not just the window.' }) },
      resolve: (page, { full }) => screenshotOf(page, full ?? false),
    }),
  }));
}
