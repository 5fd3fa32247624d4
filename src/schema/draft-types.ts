import type { ObjectRef } from '@pothos/core';
import type { Json } from '../contracts/json.js';
import type {
  Cell,
  DraftDoubt,
  DraftText,
  DraftTrial,
  Guesses,
  ShownForm,
  ShownPage,
  TriedPage,
} from '../contracts/working-draft.js';
import { type Builder, type Fields, objectType, type Types } from './builder.js';
import { FailureType } from './common.js';
import type { FreeNames } from './free-names.js';
import { DraftShapeType } from './learning.js';
import { PreviewType } from './preview.js';

type Ref<Parent> = ObjectRef<Types, Parent>;

/** What the steps of teaching give. */
export function draftTypes(
  builder: Builder,
  names: FreeNames,
): { page: Ref<ShownPage>; guesses: Ref<Guesses>; trial: Ref<DraftTrial> } {
  const type = <Parent>(
    name: string,
    description: string,
    fields: (t: Fields<Parent>) => ReturnType<Parameters<Builder['objectFields']>[1]>,
  ): Ref<Parent> => objectType<Parent>(names.type(name), description, fields)(builder);
  const always = { nullable: false } as const;
  const shape = { type: DraftShapeType(builder), ...always };

  const control = type<ShownForm['controls'][number]>('DraftControl', 'A control of a form.', (t) => ({
    control: t.exposeString('control', { ...always, description: 'What `form.fill` calls it.' }),
    label: t.exposeString('label', always),
    value: t.expose('value', { type: 'JSON', ...always, description: 'A text, or for a tick box true or false.' }),
    choices: t.exposeStringList('choices'),
  }));
  const form = type<ShownForm>('DraftForm', 'A form that is no login.', (t) => ({
    posts: t.exposeBoolean('posts', { ...always, description: 'It is sent by POST, as those that write are.' }),
    controls: t.expose('controls', { type: [control], ...always }),
    buttons: t.exposeStringList('buttons', always),
  }));
  const page = type<ShownPage>('DraftPage', 'A page as a working draft reaches it.', (t) => ({
    url: t.expose('url', { type: 'URL', ...always, description: 'By which the draft is to know it.' }),
    title: t.exposeString('title'),
    shape: t.expose('shape', { ...shape, description: 'What it seems to be.' }),
    preview: t.expose('preview', { type: PreviewType(builder), ...always }),
    forms: t.expose('forms', { type: [form], ...always }),
  }));
  const guesses = type<Guesses>('DraftGuesses', 'Fields and example values, as a working draft holds them.', (t) => ({
    type: t.exposeString('type', { description: 'What the page says that it is about.' }),
    fields: t.field({ type: 'JSON', ...always, resolve: ({ fields }) => fields as Json }),
    items: t.field({ type: 'JSON', ...always, resolve: ({ items }) => items }),
  }));

  const cell = type<[string, Cell]>('DraftCell', 'One value, as the source would read it.', (t) => ({
    field: t.id({ ...always, description: "The field's id.", resolve: ([id]) => id }),
    isRead: t.boolean({ ...always, resolve: ([, { value }]) => value !== undefined }),
    value: t.field({ type: 'JSON', resolve: ([, { value }]) => value }),
    confidence: t.float({ resolve: ([, { confidence }]) => confidence }),
    locator: t.string({ resolve: ([, { locator }]) => locator }),
    message: t.string({ description: 'Its failure, or its warning.', resolve: ([, { message }]) => message }),
  }));
  const row = type<TriedPage['rows'][number]>('DraftRow', "A list's row, or a page's one record.", (t) => ({
    url: t.expose('url', { type: 'URL', description: "A row's own page." }),
    cells: t.field({ type: [cell], ...always, resolve: ({ cells }) => Object.entries(cells) }),
  }));
  const tried = type<TriedPage>('DraftReading', 'What a draft reads on one page.', (t) => ({
    url: t.expose('url', { type: 'URL', ...always }),
    shape: t.expose('shape', shape),
    count: t.int({ ...always, description: 'Of all its rows.', resolve: ({ count, rows }) => count ?? rows.length }),
    rows: t.expose('rows', { type: [row], ...always, description: 'The first 200.' }),
    failure: t.expose('failure', { type: FailureType(builder) }),
  }));
  const doubt = type<DraftDoubt>('DraftDoubt', 'A doubt that is not stored. Its answer goes into the draft.', (t) => ({
    url: t.expose('url', { type: 'URL', ...always }),
    question: t.exposeString('question', always),
    choices: t.field({ type: ['JSON'], nullable: { list: false, items: true }, resolve: ({ choices }) => choices }),
    field: t.exposeID('field', { description: 'Null when the doubt is whether something is a row.' }),
    row: t.exposeInt('row', { description: "The place of the field's row on its page." }),
    asRow: t.expose('asRow', { type: 'JSON', description: 'What goes into `items` if it is a row.' }),
    asNoRow: t.expose('asNoRow', { type: 'JSON', description: 'What goes into `notItems` if it is none.' }),
  }));
  const line = type<NonNullable<DraftText['changes']>[number]>('DraftLine', 'A line of a diff.', (t) => ({
    sign: t.exposeString('sign', always),
    text: t.exposeString('text', always),
  }));
  const trial = type<DraftTrial>('DraftTrial', 'A working draft as a file, and what that reads.', (t) => ({
    name: t.exposeID('name', always),
    path: t.exposeString('path', { ...always, description: 'Within `sites/`.' }),
    source: t.exposeString('source', { ...always, description: "The file's text." }),
    hash: t.exposeString('hash', { ...always, description: 'What `file.hash` will be, once it is saved.' }),
    query: t.exposeString('query', { ...always, description: 'By which `openDraft` opens it again.' }),
    changes: t.expose('changes', { type: [line], description: 'To the existing file. Null for a new source.' }),
    obstacle: t.exposeString('obstacle', { description: 'Why it cannot be saved under its name.' }),
    kinds: t.expose('kinds', { type: 'JSON', ...always, description: "The fields' kinds, by their ids." }),
    paging: t.exposeString('paging', { description: 'How the list goes on.' }),
    pages: t.expose('pages', { type: [tried], ...always }),
    doubts: t.expose('doubts', { type: [doubt], ...always }),
    failures: t.expose('failures', { type: [FailureType(builder)], ...always, description: 'What was not learned.' }),
  }));
  return { page, guesses, trial };
}
