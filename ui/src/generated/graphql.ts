/* eslint-disable */
import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
export type Maybe<T> = T | null;
export type InputMaybe<T> = T | null | undefined;
export type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
export type MakeOptional<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]?: Maybe<T[SubKey]> };
export type MakeMaybe<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]: Maybe<T[SubKey]> };
export type MakeEmpty<T extends { [key: string]: unknown }, K extends keyof T> = { [_ in K]?: never };
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
/** All built-in and custom scalars, mapped to their actual values */
export type Scalars = {
  ID: { input: string | number; output: string; }
  String: { input: string; output: string; }
  Boolean: { input: boolean; output: boolean; }
  Int: { input: number; output: number; }
  Float: { input: number; output: number; }
  /** A day, as YYYY-MM-DD. */
  Date: { input: string; output: string; }
  /** A time in ISO 8601. It has no zone only when neither the page nor the source gives one. */
  DateTime: { input: string; output: string; }
  /** Any JSON value. */
  JSON: { input: unknown; output: unknown; }
  /** A whole number of up to 53 bits. GraphQL's Int stops at 32. */
  SafeInt: { input: number; output: number; }
  /** An absolute address. */
  URL: { input: string; output: string; }
};

/** What can be ordered, ahead of time too, is in stock. */
export type Availability =
  | 'IN_STOCK'
  | 'OUT_OF_STOCK'
  | 'UNKNOWN';

export type ChangeKind =
  | 'ADDED'
  | 'CHANGED'
  | 'REMOVED';

export type CrawlChange =
  | 'ADDED'
  | 'CHANGED'
  | 'REMOVED'
  | 'UNCHANGED';

export type CrawlStatus =
  | 'FAILED'
  | 'FETCHED'
  | 'SKIPPED';

export type DraftShape =
  | 'LIST'
  | 'RECORD';

/** What picks a page's main content. READABILITY is Firefox's Reader View, written by turndown. */
export type Extractor =
  | 'READABILITY'
  | 'SITEGRAPH';

/** A value that a page shows, and the name to give it. */
export type FieldExample = {
  field: Scalars['String']['input'];
  /** The field is an array, though this page has only one. */
  many?: InputMaybe<Scalars['Boolean']['input']>;
  value: Scalars['String']['input'];
};

export type InteractionRequiredKind =
  | 'CODE'
  | 'CONFIRMATION'
  | 'TEXT';

/** Why a list stopped. */
export type ListEnd =
  | 'BUDGET'
  | 'EXHAUSTED'
  | 'FAILED'
  | 'LIMIT'
  | 'REPEATED_PAGE';

export type OperationKind =
  | 'ACTION'
  | 'LIST'
  | 'ONE';

/** A page like the one to read, and what it shows. */
export type PageExample = {
  /** In the shape of the schema. Null says that the page has no such value. */
  data: Scalars['JSON']['input'];
  /** Its page, which is then not fetched. */
  html?: InputMaybe<Scalars['String']['input']>;
  url: Scalars['URL']['input'];
};

/** What the caller will accept and pay, for all that is selected under one root field. */
export type Policy = {
  /** Take nothing older from the cache, in place of the ttl. 0 reads afresh. */
  maxAgeSeconds?: InputMaybe<Scalars['Int']['input']>;
  /** The most requests and browser pages to spend. */
  maxFetches?: InputMaybe<Scalars['Int']['input']>;
  /** The most time to wait. */
  maxMs?: InputMaybe<Scalars['Int']['input']>;
  /** The most steps that an agent may take. */
  maxSteps?: InputMaybe<Scalars['Int']['input']>;
  /** The costliest tier to try: AGENT when a model is named, else BROWSER. */
  maxTier?: InputMaybe<Tier>;
  /** The most model tokens to spend. */
  maxTokens?: InputMaybe<Scalars['Int']['input']>;
  /** A learned value with less confidence fails as DRIFT. */
  minConfidence?: InputMaybe<Scalars['Float']['input']>;
  /** When the site is down, answer with what was last read, marked stale. */
  staleIfError?: InputMaybe<Scalars['Boolean']['input']>;
  /** Marks the runs, so that `activity(tag:)` can follow them. */
  tag?: InputMaybe<Scalars['ID']['input']>;
};

export type RevisionCause =
  | 'AGENT'
  | 'ANSWER'
  | 'AUDIT'
  | 'DISCOVERY'
  | 'MODEL'
  | 'RECORDING'
  | 'REPAIR';

export type RevisionStatus =
  | 'ACTIVE'
  | 'PROMOTED'
  | 'PROPOSED'
  | 'RETIRED'
  | 'ROLLED_BACK';

/** A source's operation (source, operation, input), or any page (url, objective, schema, mode). */
export type RunInput = {
  allowWrites?: InputMaybe<Scalars['Boolean']['input']>;
  /** A second request with the same key gets the first run. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  input?: InputMaybe<Scalars['JSON']['input']>;
  /** Keep a recipe of what worked. */
  learn?: InputMaybe<Scalars['Boolean']['input']>;
  mode?: InputMaybe<RunMode>;
  objective?: InputMaybe<Scalars['String']['input']>;
  operation?: InputMaybe<Scalars['String']['input']>;
  policy?: InputMaybe<Policy>;
  profile?: InputMaybe<Scalars['ID']['input']>;
  /** JSON Schema of the output. */
  schema?: InputMaybe<Scalars['JSON']['input']>;
  /** Keep a picture of the page after each stage, and each step of an agent. */
  screenshots?: InputMaybe<Scalars['Boolean']['input']>;
  source?: InputMaybe<Scalars['ID']['input']>;
  url?: InputMaybe<Scalars['URL']['input']>;
};

export type RunMode =
  | 'CONTENT'
  | 'HYBRID'
  | 'INTERACTIVE';

/** A row is PARTIAL if a selected field failed, and UNCHANGED if the site said that the cache has it. */
export type RunRowState =
  | 'FAILED'
  | 'MISSING'
  | 'PARTIAL'
  | 'READ'
  | 'UNCHANGED';

export type RunStatus =
  | 'CANCELLED'
  | 'FAILED'
  | 'PARTIAL'
  | 'QUEUED'
  | 'RUNNING'
  | 'SUCCEEDED'
  | 'WAITING';

/** As the site last showed it. UNTRIED is a token or cookies that no query with `auth` has used yet. */
export type SessionState =
  | 'EXPIRED'
  | 'REFUSED'
  | 'SIGNED_IN'
  | 'SIGNED_OUT'
  | 'UNREADABLE'
  | 'UNTRIED';

export type SourceHealth =
  | 'DEGRADED'
  | 'FAILING'
  | 'HEALTHY'
  | 'UNKNOWN';

/** In order of cost. */
export type Tier =
  | 'AGENT'
  | 'API'
  | 'BROWSER'
  | 'HTML'
  | 'MODEL';

export type ActivitySubscriptionVariables = Exact<{ [key: string]: never; }>;


export type ActivitySubscription = { activity:
    | { seq: number }
    | { seq: number }
    | { seq: number }
    | { seq: number }
    | { seq: number }
    | { seq: number }
    | { seq: number }
    | { seq: number }
    | { seq: number }
    | { seq: number }
    | { seq: number }
    | { seq: number }
    | { seq: number }
    | { seq: number }
    | { seq: number }
    | { seq: number }
    | { seq: number }
   };

export type CostFragment = { fetches: number, browserPages: number, modelCalls: number, modelTokens: number };

export type FailureFragment = { code: string, message: string, field?: string | null, hint?: string | null };

export type ProvenanceFragment = { field: string, tier: Tier, url: string, locator?: string | null, evidence?: string | null, inferred: boolean, confidence?: number | null };

export type RunRowFragment = { id: string, status: RunStatus, task: string, source?: string | null, operation?: string | null, url?: string | null, objective?: string | null, request: unknown, tier?: Tier | null, createdAt: string, finishedAt?: string | null, cost: { fetches: number, browserPages: number, modelCalls: number, modelTokens: number }, failure?: { code: string, message: string, field?: string | null, hint?: string | null } | null };

export type StatsFragment = { health: SourceHealth, knownAt?: string | null, failedRunId?: string | null, tier?: Tier | null, cacheHitRate?: number | null, statuses: Array<RunStatus>, lastRunAt?: string | null, cost: { fetches: number, browserPages: number, modelCalls: number, modelTokens: number }, failure?: { code: string, message: string, field?: string | null, hint?: string | null } | null };

export type WaitingRunsQueryVariables = Exact<{ [key: string]: never; }>;


export type WaitingRunsQuery = { runs: { nodes: Array<{ id: string }> } };

export type WaitingReviewsQueryVariables = Exact<{ [key: string]: never; }>;


export type WaitingReviewsQuery = { revisions: Array<{ id: string }>, adapters: Array<{ approved: boolean }>, doubts: Array<{ id: string }> };

export type ChangeFragment = { seq: number, kind: ChangeKind, key: unknown, before?: unknown | null, after?: unknown | null, at: string, unread?: Array<string> | null };

export type DatasetChangesQueryVariables = Exact<{
  name: Scalars['ID']['input'];
  after: Scalars['Int']['input'];
  first: Scalars['Int']['input'];
}>;


export type DatasetChangesQuery = { dataset?: { changes: Array<{ seq: number, kind: ChangeKind, key: unknown, before?: unknown | null, after?: unknown | null, at: string, unread?: Array<string> | null }> } | null };

export type DatasetDetailsQueryVariables = Exact<{
  name: Scalars['ID']['input'];
}>;


export type DatasetDetailsQuery = { dataset?: { name: string, document: string, variables?: unknown | null, key?: Array<string> | null, schedule?: string | null, skipUnchanged: boolean, columns: unknown, count: number, seq: number, keptAfter: number, syncedAt?: string | null, nextSyncAt?: string | null, progress?: { read: number, added: number, changed: number, removed: number, failed: number, rereading: boolean } | null, lastSync?: { id: string, status: RunStatus, createdAt: string, finishedAt?: string | null, output?: unknown | null, cost: { fetches: number, browserPages: number, modelCalls: number, modelTokens: number }, failure?: { code: string, message: string, field?: string | null, hint?: string | null } | null, warnings: Array<{ code: string, message: string }> } | null, webhook?: { origin: string, signed: boolean, delivered: number, failure?: string | null, retryAt?: string | null } | null, deliveries: Array<{ first: number, last: number, origin: string, at: string, ms: number, tries: number, accepted: boolean, failure?: string | null }> } | null };

export type DeleteDatasetMutationVariables = Exact<{
  name: Scalars['ID']['input'];
}>;


export type DeleteDatasetMutation = { removeDataset: boolean };

export type AllDatasetsQueryVariables = Exact<{ [key: string]: never; }>;


export type AllDatasetsQuery = { datasets: Array<{ name: string, count: number, seq: number, schedule?: string | null, nextSyncAt?: string | null, lastSync?: { status: RunStatus, createdAt: string, finishedAt?: string | null } | null, webhook?: { origin: string, signed: boolean, delivered: number, failure?: string | null, retryAt?: string | null } | null }>, sources: Array<{ sampleQuery?: string | null }> };

export type DatasetNamesQueryVariables = Exact<{ [key: string]: never; }>;


export type DatasetNamesQuery = { datasets: Array<{ name: string, count: number }> };

export type StoreDatasetMutationVariables = Exact<{
  name: Scalars['ID']['input'];
  document: Scalars['String']['input'];
  variables?: InputMaybe<Scalars['JSON']['input']>;
  key?: InputMaybe<Array<Scalars['String']['input']> | Scalars['String']['input']>;
  schedule?: InputMaybe<Scalars['String']['input']>;
  webhook?: InputMaybe<Scalars['URL']['input']>;
  webhookSecret?: InputMaybe<Scalars['String']['input']>;
  keepWebhook?: InputMaybe<Scalars['Boolean']['input']>;
  skipUnchanged?: InputMaybe<Scalars['Boolean']['input']>;
}>;


export type StoreDatasetMutation = { saveDataset: { name: string } };

export type StartSyncMutationVariables = Exact<{
  name: Scalars['ID']['input'];
}>;


export type StartSyncMutation = { syncDataset: { id: string } };

export type RowHistoryQueryVariables = Exact<{
  name: Scalars['ID']['input'];
  key: Scalars['JSON']['input'];
}>;


export type RowHistoryQuery = { dataset?: { history: Array<{ seq: number, kind: ChangeKind, key: unknown, before?: unknown | null, after?: unknown | null, at: string, unread?: Array<string> | null }> } | null };

export type CancelSyncMutationVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type CancelSyncMutation = { cancelRun: { status: RunStatus } };

export type RetryWebhookMutationVariables = Exact<{
  name: Scalars['ID']['input'];
}>;


export type RetryWebhookMutation = { retryWebhook: { name: string } };

export type DraftQueryQueryVariables = Exact<{
  source: Scalars['ID']['input'];
  query: Scalars['String']['input'];
  profile?: InputMaybe<Scalars['ID']['input']>;
}>;


export type DraftQueryQuery = { draftQuery?: string | null };

export type DraftDatasetQueryVariables = Exact<{
  name: Scalars['ID']['input'];
}>;


export type DraftDatasetQuery = { dataset?: { name: string } | null };

export type KeepDraftRowsMutationVariables = Exact<{
  name: Scalars['ID']['input'];
  document: Scalars['String']['input'];
  key?: InputMaybe<Array<Scalars['String']['input']> | Scalars['String']['input']>;
  schedule?: InputMaybe<Scalars['String']['input']>;
}>;


export type KeepDraftRowsMutation = { saveDataset: { name: string } };

export type SyncDraftRowsMutationVariables = Exact<{
  name: Scalars['ID']['input'];
}>;


export type SyncDraftRowsMutation = { syncDataset: { id: string } };

export type StartRunMutationVariables = Exact<{
  request: RunInput;
}>;


export type StartRunMutation = { startRun: { id: string } };

export type PlaygroundChoicesQueryVariables = Exact<{ [key: string]: never; }>;


export type PlaygroundChoicesQuery = { maySaveDrafts: boolean, profiles: Array<{ id: string, origins: Array<string> }>, sources: Array<{ name: string, origin: string, teachableQueries: Array<string> }> };

export type OpenDraftQueryVariables = Exact<{
  source: Scalars['ID']['input'];
  query?: InputMaybe<Scalars['String']['input']>;
}>;


export type OpenDraftQuery = { openDraft?: unknown | null };

export type SaveDraftMutationVariables = Exact<{
  draft: Scalars['JSON']['input'];
}>;


export type SaveDraftMutation = { saveDraft?: unknown | null };

export type LoadDraftMutationVariables = Exact<{ [key: string]: never; }>;


export type LoadDraftMutation = { reloadSources: Array<{ name: string }> };

export type DraftProblemsQueryVariables = Exact<{ [key: string]: never; }>;


export type DraftProblemsQuery = { loadProblems: Array<{ file: string, message: string }> };

export type OpenPageQueryVariables = Exact<{
  draft: Scalars['JSON']['input'];
  url?: InputMaybe<Scalars['URL']['input']>;
  rendered?: InputMaybe<Scalars['Boolean']['input']>;
  fresh?: InputMaybe<Scalars['Boolean']['input']>;
}>;


export type OpenPageQuery = { draftPage: { url: string, title?: string | null, shape: DraftShape, preview: { html: string, rendered: boolean, missing: number, siblings: Array<string> }, forms: Array<{ posts: boolean, buttons: Array<string>, controls: Array<{ control: string, label: string, value: unknown, choices?: Array<string> | null }> }> } };

export type SignInDraftMutationVariables = Exact<{
  url: Scalars['URL']['input'];
  profile: Scalars['ID']['input'];
  tag?: InputMaybe<Scalars['ID']['input']>;
}>;


export type SignInDraftMutation = { signInDraft?: unknown | null };

export type SaveDraftProfileMutationVariables = Exact<{
  id: Scalars['ID']['input'];
  origin: Scalars['URL']['input'];
  secrets?: InputMaybe<Scalars['JSON']['input']>;
}>;


export type SaveDraftProfileMutation = { saveProfile: { id: string } };

export type DropDraftProfileMutationVariables = Exact<{
  id: Scalars['ID']['input'];
  origin: Scalars['URL']['input'];
}>;


export type DropDraftProfileMutation = { removeProfile: boolean };

export type DraftLoginQuestionsQueryVariables = Exact<{
  tag?: InputMaybe<Scalars['ID']['input']>;
}>;


export type DraftLoginQuestionsQuery = { runs: { nodes: Array<{ id: string, events: Array<
        | { interactionId: string, kind: InteractionRequiredKind, prompt: string, at: string, timeoutMs: number }
        | Record<PropertyKey, never>
      > }> } };

export type TryDraftQueryVariables = Exact<{
  draft: Scalars['JSON']['input'];
  also?: InputMaybe<Array<Scalars['URL']['input']> | Scalars['URL']['input']>;
}>;


export type TryDraftQuery = { tryDraft: { name: string, path: string, source: string, hash: string, query: string, obstacle?: string | null, kinds: unknown, paging?: string | null, changes?: Array<{ sign: string, text: string }> | null, failures: Array<{ code: string, message: string, field?: string | null, hint?: string | null }>, doubts: Array<{ url: string, question: string, choices: Array<unknown | null>, field?: string | null, row?: number | null, asRow?: unknown | null, asNoRow?: unknown | null }>, pages: Array<{ url: string, shape: DraftShape, count: number, failure?: { code: string, message: string, field?: string | null, hint?: string | null } | null, rows: Array<{ url?: string | null, cells: Array<{ field: string, isRead: boolean, value?: unknown | null, confidence?: number | null, locator?: string | null, message?: string | null }> }> }> } };

export type GuessFieldsQueryVariables = Exact<{
  draft: Scalars['JSON']['input'];
  url: Scalars['URL']['input'];
  shape: DraftShape;
  rendered?: InputMaybe<Scalars['Boolean']['input']>;
}>;


export type GuessFieldsQuery = { draftGuesses: { type?: string | null, fields: unknown, items: unknown } };

export type SaveProfileMutationVariables = Exact<{
  id: Scalars['ID']['input'];
  origin: Scalars['URL']['input'];
  secrets?: InputMaybe<Scalars['JSON']['input']>;
  storageState?: InputMaybe<Scalars['JSON']['input']>;
  merge?: InputMaybe<Scalars['Boolean']['input']>;
}>;


export type SaveProfileMutation = { saveProfile: { id: string } };

export type RemoveSiteMutationVariables = Exact<{
  id: Scalars['ID']['input'];
  origin: Scalars['URL']['input'];
}>;


export type RemoveSiteMutation = { removeProfile: boolean };

export type ProfilesQueryVariables = Exact<{ [key: string]: never; }>;


export type ProfilesQuery = { profiles: Array<{ id: string, sites: Array<{ origin: string, secretNames: Array<string>, session: SessionState, since?: string | null, reason?: string | null, hasSession: boolean, canSignIn: boolean }> }>, sources: Array<{ name: string, origin: string, hasLogin: boolean }> };

export type RemoveProfileMutationVariables = Exact<{
  id: Scalars['ID']['input'];
  origin: Scalars['URL']['input'];
}>;


export type RemoveProfileMutation = { removeProfile: boolean };

export type LogInMutationVariables = Exact<{
  source: Scalars['ID']['input'];
  profile: Scalars['ID']['input'];
}>;


export type LogInMutation = { login: { id: string } };

export type LogOutMutationVariables = Exact<{
  id: Scalars['ID']['input'];
  origin: Scalars['URL']['input'];
}>;


export type LogOutMutation = { logout: boolean };

export type SavedQueriesQueryVariables = Exact<{ [key: string]: never; }>;


export type SavedQueriesQuery = { savedQueries: Array<{ name: string, document: string, variables: Array<{ name: string, type: string, required: boolean }> }>, sources: Array<{ sampleQuery?: string | null }> };

export type SaveQueryMutationVariables = Exact<{
  name: Scalars['ID']['input'];
  document: Scalars['String']['input'];
}>;


export type SaveQueryMutation = { saveQuery: { name: string } };

export type RemoveQueryMutationVariables = Exact<{
  name: Scalars['ID']['input'];
}>;


export type RemoveQueryMutation = { removeQuery: boolean };

export type OpenDoubtsQueryVariables = Exact<{ [key: string]: never; }>;


export type OpenDoubtsQuery = { doubts: Array<{ id: string, source: string, operation: string, profile?: string | null, url: string, field?: string | null, row?: unknown | null, question: string, choices: Array<unknown | null> }> };

export type DoubtPageQueryVariables = Exact<{
  source?: InputMaybe<Scalars['ID']['input']>;
  id?: InputMaybe<Scalars['ID']['input']>;
}>;


export type DoubtPageQuery = { doubts: Array<{ preview?: { html: string } | null }> };

export type SettleDoubtMutationVariables = Exact<{
  id: Scalars['ID']['input'];
  value?: InputMaybe<Scalars['JSON']['input']>;
}>;


export type SettleDoubtMutation = { settleDoubt: { id: string } };

export type ReviewsQueryVariables = Exact<{ [key: string]: never; }>;


export type ReviewsQuery = { revisions: Array<{ id: string, source: string, operation: string, cause: RevisionCause, status: RevisionStatus, at: string, runId: string, evidence: Array<string>, diff: Array<{ part: string, before?: string | null, after?: string | null }> }>, adapters: Array<{ origin: string, profile?: string | null, name: string, description: string, code: string, hash: string, approved: boolean }> };

export type ApproveRevisionMutationVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type ApproveRevisionMutation = { approveRevision: { status: RevisionStatus } };

export type RollBackRevisionMutationVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type RollBackRevisionMutation = { rollBackRevision: { status: RevisionStatus } };

export type ApproveAdapterMutationVariables = Exact<{
  origin: Scalars['URL']['input'];
  profile?: InputMaybe<Scalars['ID']['input']>;
  name: Scalars['String']['input'];
  hash: Scalars['String']['input'];
}>;


export type ApproveAdapterMutation = { approveAdapter: { approved: boolean } };

export type RemoveAdapterMutationVariables = Exact<{
  origin: Scalars['URL']['input'];
  profile?: InputMaybe<Scalars['ID']['input']>;
  name: Scalars['String']['input'];
}>;


export type RemoveAdapterMutation = { removeAdapter: boolean };

export type AnswerRunMutationVariables = Exact<{
  runId: Scalars['ID']['input'];
  interactionId: Scalars['ID']['input'];
  value: Scalars['JSON']['input'];
}>;


export type AnswerRunMutation = { answer: { status: RunStatus } };

export type RunDetailsQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type RunDetailsQuery = { run?: { profile?: string | null, output?: unknown | null, recipe?: unknown | null, id: string, status: RunStatus, task: string, source?: string | null, operation?: string | null, url?: string | null, objective?: string | null, request: unknown, tier?: Tier | null, createdAt: string, finishedAt?: string | null, warnings: Array<{ code: string, message: string }>, provenance: Array<{ field: string, tier: Tier, url: string, locator?: string | null, evidence?: string | null, inferred: boolean, confidence?: number | null }>, rows?: Array<{ state: RunRowState, input: unknown, url?: string | null, values?: unknown | null, provenance: Array<{ field: string, tier: Tier, url: string, locator?: string | null, evidence?: string | null, inferred: boolean, confidence?: number | null }>, failures: Array<{ code: string, message: string, field?: string | null, hint?: string | null }> }> | null, cost: { fetches: number, browserPages: number, modelCalls: number, modelTokens: number }, failure?: { code: string, message: string, field?: string | null, hint?: string | null } | null } | null };

export type CancelRunMutationVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type CancelRunMutation = { cancelRun: { status: RunStatus } };

export type RunPageQueryVariables = Exact<{
  status?: InputMaybe<RunStatus>;
  source?: InputMaybe<Scalars['ID']['input']>;
  search?: InputMaybe<Scalars['String']['input']>;
  ids?: InputMaybe<Array<Scalars['ID']['input']> | Scalars['ID']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type RunPageQuery = { runs: { nodes: Array<{ id: string, status: RunStatus, task: string, source?: string | null, operation?: string | null, url?: string | null, objective?: string | null, request: unknown, tier?: Tier | null, createdAt: string, finishedAt?: string | null, cost: { fetches: number, browserPages: number, modelCalls: number, modelTokens: number }, failure?: { code: string, message: string, field?: string | null, hint?: string | null } | null }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } }, sources: Array<{ name: string }> };

export type RunScreenshotQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  number: Scalars['Int']['input'];
}>;


export type RunScreenshotQuery = { run?: { screenshot?: string | null } | null };

export type LastSightQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type LastSightQuery = { run?: { snapshot?: { url: string, screenshot?: string | null } | null } | null };

export type RunEventsSubscriptionVariables = Exact<{
  runId: Scalars['ID']['input'];
  after: Scalars['Int']['input'];
}>;


export type RunEventsSubscription = { runEvents:
    | { __typename: 'AgentStepped', step: number, tool: string, input?: unknown | null, ok: boolean, observation: string, seq: number, attempt: number, at: string, data: unknown }
    | { __typename: 'EffectStarted', description: string, seq: number, attempt: number, at: string, data: unknown }
    | { __typename: 'Fetched', url: string, httpStatus: number, tier: Tier, ms: number, seq: number, attempt: number, at: string, data: unknown }
    | { __typename: 'InteractionEnded', interactionId: string, answered: boolean, seq: number, attempt: number, at: string, data: unknown }
    | { __typename: 'InteractionRequired', interactionId: string, kind: InteractionRequiredKind, prompt: string, timeoutMs: number, seq: number, attempt: number, at: string, data: unknown }
    | { __typename: 'ModelCalled', purpose: string, inputTokens: number, outputTokens: number, seq: number, attempt: number, at: string, data: unknown }
    | { __typename: 'Progress', message: string, seq: number, attempt: number, at: string, data: unknown }
    | { __typename: 'RecipeRepaired', diff: Array<string>, seq: number, attempt: number, at: string, data: unknown }
    | { __typename: 'RecipeRevised', diff: Array<string>, seq: number, attempt: number, at: string, data: unknown }
    | { __typename: 'RetryScheduled', message: string, waitMs: number, seq: number, attempt: number, at: string, data: unknown }
    | { __typename: 'RevisionProposed', diff: Array<string>, seq: number, attempt: number, at: string, data: unknown }
    | { __typename: 'RunFinished', status: RunStatus, seq: number, attempt: number, at: string, data: unknown }
    | { __typename: 'RunStarted', seq: number, attempt: number, at: string, data: unknown }
    | { __typename: 'ScreenshotTaken', number: number, url: string, seq: number, attempt: number, at: string, data: unknown }
    | { __typename: 'SignedIn', profile: string, origin: string, seq: number, attempt: number, at: string, data: unknown }
    | { __typename: 'StageStarted', title: string, file: string, seq: number, attempt: number, at: string, data: unknown }
    | { __typename: 'TierFailed', tier: Tier, code: string, message: string, seq: number, attempt: number, at: string, data: unknown }
   };

export type CheckHealthMutationVariables = Exact<{
  source: Scalars['ID']['input'];
  profile?: InputMaybe<Scalars['ID']['input']>;
}>;


export type CheckHealthMutation = { checkHealth: { id: string } };

export type HealthCheckQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  isStarted: Scalars['Boolean']['input'];
}>;


export type HealthCheckQuery = { run?: { finishedAt?: string | null, failure?: { code: string, message: string, field?: string | null, hint?: string | null } | null } | null };

export type ReloadSitesMutationVariables = Exact<{ [key: string]: never; }>;


export type ReloadSitesMutation = { reloadSites: { added: Array<string>, changed: Array<string>, unchanged: Array<string>, removed: Array<string>, workflows: Array<string>, ignored: Array<{ file: string, message: string }>, problems: Array<{ file: string }> } };

export type SourceDetailsQueryVariables = Exact<{
  name: Scalars['ID']['input'];
}>;


export type SourceDetailsQuery = { sources: Array<{ name: string, description?: string | null, origin: string, sampleQuery?: string | null, teachableQueries: Array<string>, operations: Array<{ name: string, kind: OperationKind, description?: string | null, auth: boolean }>, stats: { health: SourceHealth, knownAt?: string | null, failedRunId?: string | null, tier?: Tier | null, cacheHitRate?: number | null, statuses: Array<RunStatus>, lastRunAt?: string | null, cost: { fetches: number, browserPages: number, modelCalls: number, modelTokens: number }, failure?: { code: string, message: string, field?: string | null, hint?: string | null } | null } }>, profiles: Array<{ id: string, origins: Array<string> }>, runs: { nodes: Array<{ id: string, status: RunStatus, task: string, source?: string | null, operation?: string | null, url?: string | null, objective?: string | null, request: unknown, tier?: Tier | null, createdAt: string, finishedAt?: string | null, cost: { fetches: number, browserPages: number, modelCalls: number, modelTokens: number }, failure?: { code: string, message: string, field?: string | null, hint?: string | null } | null }> } };

export type SiteKnowledgeQueryVariables = Exact<{
  origin: Scalars['URL']['input'];
}>;


export type SiteKnowledgeQuery = { knowledge?: { selectors: Array<{ selector: string, action: string, successes: number, failures: number, fragile: boolean }>, endpoints: Array<{ method: string, url: string, seen: number, lastSeenAt: string }> } | null };

export type SourcesQueryVariables = Exact<{ [key: string]: never; }>;


export type SourcesQuery = { runs: { nodes: Array<{ id: string }> }, sources: Array<{ name: string, description?: string | null, origin: string, sampleQuery?: string | null, operations: Array<{ name: string }>, stats: { health: SourceHealth, knownAt?: string | null, failedRunId?: string | null, tier?: Tier | null, cacheHitRate?: number | null, statuses: Array<RunStatus>, lastRunAt?: string | null, cost: { fetches: number, browserPages: number, modelCalls: number, modelTokens: number }, failure?: { code: string, message: string, field?: string | null, hint?: string | null } | null } }> };

export type LoadProblemsQueryVariables = Exact<{ [key: string]: never; }>;


export type LoadProblemsQuery = { loadProblems: Array<{ file: string, message: string }> };

export class TypedDocumentString<TResult, TVariables>
  extends String
  implements DocumentTypeDecoration<TResult, TVariables>
{
  __apiType?: NonNullable<DocumentTypeDecoration<TResult, TVariables>['__apiType']>;
  private value: string;
  public __meta__?: Record<string, any> | undefined;

  constructor(value: string, __meta__?: Record<string, any> | undefined) {
    super(value);
    this.value = value;
    this.__meta__ = __meta__;
  }

  override toString(): string & DocumentTypeDecoration<TResult, TVariables> {
    return this.value;
  }
}
export const ProvenanceFragmentDoc = new TypedDocumentString(`
    fragment Provenance on Provenance {
  field
  tier
  url
  locator
  evidence
  inferred
  confidence
}
    `, {"fragmentName":"Provenance"}) as unknown as TypedDocumentString<ProvenanceFragment, unknown>;
export const CostFragmentDoc = new TypedDocumentString(`
    fragment Cost on Cost {
  fetches
  browserPages
  modelCalls
  modelTokens
}
    `, {"fragmentName":"Cost"}) as unknown as TypedDocumentString<CostFragment, unknown>;
export const FailureFragmentDoc = new TypedDocumentString(`
    fragment Failure on Failure {
  code
  message
  field
  hint
}
    `, {"fragmentName":"Failure"}) as unknown as TypedDocumentString<FailureFragment, unknown>;
export const RunRowFragmentDoc = new TypedDocumentString(`
    fragment RunRow on Run {
  id
  status
  task
  source
  operation
  url
  objective
  request
  tier
  createdAt
  finishedAt
  cost {
    ...Cost
  }
  failure {
    ...Failure
  }
}
    fragment Cost on Cost {
  fetches
  browserPages
  modelCalls
  modelTokens
}
fragment Failure on Failure {
  code
  message
  field
  hint
}`, {"fragmentName":"RunRow"}) as unknown as TypedDocumentString<RunRowFragment, unknown>;
export const StatsFragmentDoc = new TypedDocumentString(`
    fragment Stats on SourceStats {
  health
  knownAt
  failedRunId
  tier
  cacheHitRate
  statuses
  lastRunAt
  cost {
    ...Cost
  }
  failure {
    ...Failure
  }
}
    fragment Cost on Cost {
  fetches
  browserPages
  modelCalls
  modelTokens
}
fragment Failure on Failure {
  code
  message
  field
  hint
}`, {"fragmentName":"Stats"}) as unknown as TypedDocumentString<StatsFragment, unknown>;
export const ChangeFragmentDoc = new TypedDocumentString(`
    fragment Change on Change {
  seq
  kind
  key
  before
  after
  at
  unread
}
    `, {"fragmentName":"Change"}) as unknown as TypedDocumentString<ChangeFragment, unknown>;
export const ActivityDocument = new TypedDocumentString(`
    subscription Activity {
  activity {
    seq
  }
}
    `) as unknown as TypedDocumentString<ActivitySubscription, ActivitySubscriptionVariables>;
export const WaitingRunsDocument = new TypedDocumentString(`
    query WaitingRuns {
  runs(status: WAITING, first: 99) {
    nodes {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<WaitingRunsQuery, WaitingRunsQueryVariables>;
export const WaitingReviewsDocument = new TypedDocumentString(`
    query WaitingReviews {
  revisions(status: PROPOSED) {
    id
  }
  adapters {
    approved
  }
  doubts {
    id
  }
}
    `) as unknown as TypedDocumentString<WaitingReviewsQuery, WaitingReviewsQueryVariables>;
export const DatasetChangesDocument = new TypedDocumentString(`
    query DatasetChanges($name: ID!, $after: Int!, $first: Int!) {
  dataset(name: $name) {
    changes(after: $after, first: $first) {
      ...Change
    }
  }
}
    fragment Change on Change {
  seq
  kind
  key
  before
  after
  at
  unread
}`) as unknown as TypedDocumentString<DatasetChangesQuery, DatasetChangesQueryVariables>;
export const DatasetDetailsDocument = new TypedDocumentString(`
    query DatasetDetails($name: ID!) {
  dataset(name: $name) {
    name
    document
    variables
    key
    schedule
    skipUnchanged
    columns
    count
    seq
    keptAfter
    syncedAt
    nextSyncAt
    progress {
      read
      added
      changed
      removed
      failed
      rereading
    }
    lastSync {
      id
      status
      createdAt
      finishedAt
      output
      cost {
        ...Cost
      }
      failure {
        ...Failure
      }
      warnings {
        code
        message
      }
    }
    webhook {
      origin
      signed
      delivered
      failure
      retryAt
    }
    deliveries {
      first
      last
      origin
      at
      ms
      tries
      accepted
      failure
    }
  }
}
    fragment Cost on Cost {
  fetches
  browserPages
  modelCalls
  modelTokens
}
fragment Failure on Failure {
  code
  message
  field
  hint
}`) as unknown as TypedDocumentString<DatasetDetailsQuery, DatasetDetailsQueryVariables>;
export const DeleteDatasetDocument = new TypedDocumentString(`
    mutation DeleteDataset($name: ID!) {
  removeDataset(name: $name)
}
    `) as unknown as TypedDocumentString<DeleteDatasetMutation, DeleteDatasetMutationVariables>;
export const AllDatasetsDocument = new TypedDocumentString(`
    query AllDatasets {
  datasets {
    name
    count
    seq
    schedule
    nextSyncAt
    lastSync {
      status
      createdAt
      finishedAt
    }
    webhook {
      origin
      signed
      delivered
      failure
      retryAt
    }
  }
  sources {
    sampleQuery
  }
}
    `) as unknown as TypedDocumentString<AllDatasetsQuery, AllDatasetsQueryVariables>;
export const DatasetNamesDocument = new TypedDocumentString(`
    query DatasetNames {
  datasets {
    name
    count
  }
}
    `) as unknown as TypedDocumentString<DatasetNamesQuery, DatasetNamesQueryVariables>;
export const StoreDatasetDocument = new TypedDocumentString(`
    mutation StoreDataset($name: ID!, $document: String!, $variables: JSON, $key: [String!], $schedule: String, $webhook: URL, $webhookSecret: String, $keepWebhook: Boolean, $skipUnchanged: Boolean) {
  saveDataset(
    name: $name
    document: $document
    variables: $variables
    key: $key
    schedule: $schedule
    webhook: $webhook
    webhookSecret: $webhookSecret
    keepWebhook: $keepWebhook
    skipUnchanged: $skipUnchanged
  ) {
    name
  }
}
    `) as unknown as TypedDocumentString<StoreDatasetMutation, StoreDatasetMutationVariables>;
export const StartSyncDocument = new TypedDocumentString(`
    mutation StartSync($name: ID!) {
  syncDataset(name: $name) {
    id
  }
}
    `) as unknown as TypedDocumentString<StartSyncMutation, StartSyncMutationVariables>;
export const RowHistoryDocument = new TypedDocumentString(`
    query RowHistory($name: ID!, $key: JSON!) {
  dataset(name: $name) {
    history(key: $key, first: 1000) {
      ...Change
    }
  }
}
    fragment Change on Change {
  seq
  kind
  key
  before
  after
  at
  unread
}`) as unknown as TypedDocumentString<RowHistoryQuery, RowHistoryQueryVariables>;
export const CancelSyncDocument = new TypedDocumentString(`
    mutation CancelSync($id: ID!) {
  cancelRun(id: $id) {
    status
  }
}
    `) as unknown as TypedDocumentString<CancelSyncMutation, CancelSyncMutationVariables>;
export const RetryWebhookDocument = new TypedDocumentString(`
    mutation RetryWebhook($name: ID!) {
  retryWebhook(name: $name) {
    name
  }
}
    `) as unknown as TypedDocumentString<RetryWebhookMutation, RetryWebhookMutationVariables>;
export const DraftQueryDocument = new TypedDocumentString(`
    query DraftQuery($source: ID!, $query: String!, $profile: ID) {
  draftQuery(source: $source, query: $query, profile: $profile)
}
    `) as unknown as TypedDocumentString<DraftQueryQuery, DraftQueryQueryVariables>;
export const DraftDatasetDocument = new TypedDocumentString(`
    query DraftDataset($name: ID!) {
  dataset(name: $name) {
    name
  }
}
    `) as unknown as TypedDocumentString<DraftDatasetQuery, DraftDatasetQueryVariables>;
export const KeepDraftRowsDocument = new TypedDocumentString(`
    mutation KeepDraftRows($name: ID!, $document: String!, $key: [String!], $schedule: String) {
  saveDataset(name: $name, document: $document, key: $key, schedule: $schedule) {
    name
  }
}
    `) as unknown as TypedDocumentString<KeepDraftRowsMutation, KeepDraftRowsMutationVariables>;
export const SyncDraftRowsDocument = new TypedDocumentString(`
    mutation SyncDraftRows($name: ID!) {
  syncDataset(name: $name) {
    id
  }
}
    `) as unknown as TypedDocumentString<SyncDraftRowsMutation, SyncDraftRowsMutationVariables>;
export const StartRunDocument = new TypedDocumentString(`
    mutation StartRun($request: RunInput!) {
  startRun(request: $request) {
    id
  }
}
    `) as unknown as TypedDocumentString<StartRunMutation, StartRunMutationVariables>;
export const PlaygroundChoicesDocument = new TypedDocumentString(`
    query PlaygroundChoices {
  maySaveDrafts
  profiles {
    id
    origins
  }
  sources {
    name
    origin
    teachableQueries
  }
}
    `) as unknown as TypedDocumentString<PlaygroundChoicesQuery, PlaygroundChoicesQueryVariables>;
export const OpenDraftDocument = new TypedDocumentString(`
    query OpenDraft($source: ID!, $query: String) {
  openDraft(source: $source, query: $query)
}
    `) as unknown as TypedDocumentString<OpenDraftQuery, OpenDraftQueryVariables>;
export const SaveDraftDocument = new TypedDocumentString(`
    mutation SaveDraft($draft: JSON!) {
  saveDraft(draft: $draft)
}
    `) as unknown as TypedDocumentString<SaveDraftMutation, SaveDraftMutationVariables>;
export const LoadDraftDocument = new TypedDocumentString(`
    mutation LoadDraft {
  reloadSources {
    name
  }
}
    `) as unknown as TypedDocumentString<LoadDraftMutation, LoadDraftMutationVariables>;
export const DraftProblemsDocument = new TypedDocumentString(`
    query DraftProblems {
  loadProblems {
    file
    message
  }
}
    `) as unknown as TypedDocumentString<DraftProblemsQuery, DraftProblemsQueryVariables>;
export const OpenPageDocument = new TypedDocumentString(`
    query OpenPage($draft: JSON!, $url: URL, $rendered: Boolean, $fresh: Boolean) {
  draftPage(draft: $draft, url: $url, rendered: $rendered, fresh: $fresh) {
    url
    title
    shape
    preview {
      html
      rendered
      missing
      siblings
    }
    forms {
      posts
      buttons
      controls {
        control
        label
        value
        choices
      }
    }
  }
}
    `) as unknown as TypedDocumentString<OpenPageQuery, OpenPageQueryVariables>;
export const SignInDraftDocument = new TypedDocumentString(`
    mutation SignInDraft($url: URL!, $profile: ID!, $tag: ID) {
  signInDraft(url: $url, profile: $profile, tag: $tag)
}
    `) as unknown as TypedDocumentString<SignInDraftMutation, SignInDraftMutationVariables>;
export const SaveDraftProfileDocument = new TypedDocumentString(`
    mutation SaveDraftProfile($id: ID!, $origin: URL!, $secrets: JSON) {
  saveProfile(id: $id, origin: $origin, secrets: $secrets) {
    id
  }
}
    `) as unknown as TypedDocumentString<SaveDraftProfileMutation, SaveDraftProfileMutationVariables>;
export const DropDraftProfileDocument = new TypedDocumentString(`
    mutation DropDraftProfile($id: ID!, $origin: URL!) {
  removeProfile(id: $id, origin: $origin)
}
    `) as unknown as TypedDocumentString<DropDraftProfileMutation, DropDraftProfileMutationVariables>;
export const DraftLoginQuestionsDocument = new TypedDocumentString(`
    query DraftLoginQuestions($tag: ID) {
  runs(status: WAITING, tag: $tag) {
    nodes {
      id
      events {
        ... on InteractionRequired {
          interactionId
          kind
          prompt
          at
          timeoutMs
        }
      }
    }
  }
}
    `) as unknown as TypedDocumentString<DraftLoginQuestionsQuery, DraftLoginQuestionsQueryVariables>;
export const TryDraftDocument = new TypedDocumentString(`
    query TryDraft($draft: JSON!, $also: [URL!]) {
  tryDraft(draft: $draft, also: $also) {
    name
    path
    source
    hash
    query
    obstacle
    kinds
    paging
    changes {
      sign
      text
    }
    failures {
      ...Failure
    }
    doubts {
      url
      question
      choices
      field
      row
      asRow
      asNoRow
    }
    pages {
      url
      shape
      count
      failure {
        ...Failure
      }
      rows {
        url
        cells {
          field
          isRead
          value
          confidence
          locator
          message
        }
      }
    }
  }
}
    fragment Failure on Failure {
  code
  message
  field
  hint
}`) as unknown as TypedDocumentString<TryDraftQuery, TryDraftQueryVariables>;
export const GuessFieldsDocument = new TypedDocumentString(`
    query GuessFields($draft: JSON!, $url: URL!, $shape: DraftShape!, $rendered: Boolean) {
  draftGuesses(draft: $draft, url: $url, shape: $shape, rendered: $rendered) {
    type
    fields
    items
  }
}
    `) as unknown as TypedDocumentString<GuessFieldsQuery, GuessFieldsQueryVariables>;
export const SaveProfileDocument = new TypedDocumentString(`
    mutation SaveProfile($id: ID!, $origin: URL!, $secrets: JSON, $storageState: JSON, $merge: Boolean) {
  saveProfile(
    id: $id
    origin: $origin
    secrets: $secrets
    storageState: $storageState
    merge: $merge
  ) {
    id
  }
}
    `) as unknown as TypedDocumentString<SaveProfileMutation, SaveProfileMutationVariables>;
export const RemoveSiteDocument = new TypedDocumentString(`
    mutation RemoveSite($id: ID!, $origin: URL!) {
  removeProfile(id: $id, origin: $origin)
}
    `) as unknown as TypedDocumentString<RemoveSiteMutation, RemoveSiteMutationVariables>;
export const ProfilesDocument = new TypedDocumentString(`
    query Profiles {
  profiles {
    id
    sites {
      origin
      secretNames
      session
      since
      reason
      hasSession
      canSignIn
    }
  }
  sources {
    name
    origin
    hasLogin
  }
}
    `) as unknown as TypedDocumentString<ProfilesQuery, ProfilesQueryVariables>;
export const RemoveProfileDocument = new TypedDocumentString(`
    mutation RemoveProfile($id: ID!, $origin: URL!) {
  removeProfile(id: $id, origin: $origin)
}
    `) as unknown as TypedDocumentString<RemoveProfileMutation, RemoveProfileMutationVariables>;
export const LogInDocument = new TypedDocumentString(`
    mutation LogIn($source: ID!, $profile: ID!) {
  login(source: $source, profile: $profile) {
    id
  }
}
    `) as unknown as TypedDocumentString<LogInMutation, LogInMutationVariables>;
export const LogOutDocument = new TypedDocumentString(`
    mutation LogOut($id: ID!, $origin: URL!) {
  logout(id: $id, origin: $origin)
}
    `) as unknown as TypedDocumentString<LogOutMutation, LogOutMutationVariables>;
export const SavedQueriesDocument = new TypedDocumentString(`
    query SavedQueries {
  savedQueries {
    name
    document
    variables {
      name
      type
      required
    }
  }
  sources {
    sampleQuery
  }
}
    `) as unknown as TypedDocumentString<SavedQueriesQuery, SavedQueriesQueryVariables>;
export const SaveQueryDocument = new TypedDocumentString(`
    mutation SaveQuery($name: ID!, $document: String!) {
  saveQuery(name: $name, document: $document) {
    name
  }
}
    `) as unknown as TypedDocumentString<SaveQueryMutation, SaveQueryMutationVariables>;
export const RemoveQueryDocument = new TypedDocumentString(`
    mutation RemoveQuery($name: ID!) {
  removeQuery(name: $name)
}
    `) as unknown as TypedDocumentString<RemoveQueryMutation, RemoveQueryMutationVariables>;
export const OpenDoubtsDocument = new TypedDocumentString(`
    query OpenDoubts {
  doubts {
    id
    source
    operation
    profile
    url
    field
    row
    question
    choices
  }
}
    `) as unknown as TypedDocumentString<OpenDoubtsQuery, OpenDoubtsQueryVariables>;
export const DoubtPageDocument = new TypedDocumentString(`
    query DoubtPage($source: ID, $id: ID) {
  doubts(source: $source, id: $id) {
    preview {
      html
    }
  }
}
    `) as unknown as TypedDocumentString<DoubtPageQuery, DoubtPageQueryVariables>;
export const SettleDoubtDocument = new TypedDocumentString(`
    mutation SettleDoubt($id: ID!, $value: JSON) {
  settleDoubt(id: $id, value: $value) {
    id
  }
}
    `) as unknown as TypedDocumentString<SettleDoubtMutation, SettleDoubtMutationVariables>;
export const ReviewsDocument = new TypedDocumentString(`
    query Reviews {
  revisions {
    id
    source
    operation
    cause
    status
    at
    runId
    evidence
    diff {
      part
      before
      after
    }
  }
  adapters {
    origin
    profile
    name
    description
    code
    hash
    approved
  }
}
    `) as unknown as TypedDocumentString<ReviewsQuery, ReviewsQueryVariables>;
export const ApproveRevisionDocument = new TypedDocumentString(`
    mutation ApproveRevision($id: ID!) {
  approveRevision(id: $id) {
    status
  }
}
    `) as unknown as TypedDocumentString<ApproveRevisionMutation, ApproveRevisionMutationVariables>;
export const RollBackRevisionDocument = new TypedDocumentString(`
    mutation RollBackRevision($id: ID!) {
  rollBackRevision(id: $id) {
    status
  }
}
    `) as unknown as TypedDocumentString<RollBackRevisionMutation, RollBackRevisionMutationVariables>;
export const ApproveAdapterDocument = new TypedDocumentString(`
    mutation ApproveAdapter($origin: URL!, $profile: ID, $name: String!, $hash: String!) {
  approveAdapter(origin: $origin, profile: $profile, name: $name, hash: $hash) {
    approved
  }
}
    `) as unknown as TypedDocumentString<ApproveAdapterMutation, ApproveAdapterMutationVariables>;
export const RemoveAdapterDocument = new TypedDocumentString(`
    mutation RemoveAdapter($origin: URL!, $profile: ID, $name: String!) {
  removeAdapter(origin: $origin, profile: $profile, name: $name)
}
    `) as unknown as TypedDocumentString<RemoveAdapterMutation, RemoveAdapterMutationVariables>;
export const AnswerRunDocument = new TypedDocumentString(`
    mutation AnswerRun($runId: ID!, $interactionId: ID!, $value: JSON!) {
  answer(runId: $runId, interactionId: $interactionId, value: $value) {
    status
  }
}
    `) as unknown as TypedDocumentString<AnswerRunMutation, AnswerRunMutationVariables>;
export const RunDetailsDocument = new TypedDocumentString(`
    query RunDetails($id: ID!) {
  run(id: $id) {
    ...RunRow
    profile
    output
    recipe
    warnings {
      code
      message
    }
    provenance {
      ...Provenance
    }
    rows {
      state
      input
      url
      values
      provenance {
        ...Provenance
      }
      failures {
        ...Failure
      }
    }
  }
}
    fragment Cost on Cost {
  fetches
  browserPages
  modelCalls
  modelTokens
}
fragment Failure on Failure {
  code
  message
  field
  hint
}
fragment Provenance on Provenance {
  field
  tier
  url
  locator
  evidence
  inferred
  confidence
}
fragment RunRow on Run {
  id
  status
  task
  source
  operation
  url
  objective
  request
  tier
  createdAt
  finishedAt
  cost {
    ...Cost
  }
  failure {
    ...Failure
  }
}`) as unknown as TypedDocumentString<RunDetailsQuery, RunDetailsQueryVariables>;
export const CancelRunDocument = new TypedDocumentString(`
    mutation CancelRun($id: ID!) {
  cancelRun(id: $id) {
    status
  }
}
    `) as unknown as TypedDocumentString<CancelRunMutation, CancelRunMutationVariables>;
export const RunPageDocument = new TypedDocumentString(`
    query RunPage($status: RunStatus, $source: ID, $search: String, $ids: [ID!], $after: String) {
  runs(
    status: $status
    source: $source
    search: $search
    ids: $ids
    after: $after
    first: 30
  ) {
    nodes {
      ...RunRow
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
  sources {
    name
  }
}
    fragment Cost on Cost {
  fetches
  browserPages
  modelCalls
  modelTokens
}
fragment Failure on Failure {
  code
  message
  field
  hint
}
fragment RunRow on Run {
  id
  status
  task
  source
  operation
  url
  objective
  request
  tier
  createdAt
  finishedAt
  cost {
    ...Cost
  }
  failure {
    ...Failure
  }
}`) as unknown as TypedDocumentString<RunPageQuery, RunPageQueryVariables>;
export const RunScreenshotDocument = new TypedDocumentString(`
    query RunScreenshot($id: ID!, $number: Int!) {
  run(id: $id) {
    screenshot(number: $number)
  }
}
    `) as unknown as TypedDocumentString<RunScreenshotQuery, RunScreenshotQueryVariables>;
export const LastSightDocument = new TypedDocumentString(`
    query LastSight($id: ID!) {
  run(id: $id) {
    snapshot {
      url
      screenshot
    }
  }
}
    `) as unknown as TypedDocumentString<LastSightQuery, LastSightQueryVariables>;
export const RunEventsDocument = new TypedDocumentString(`
    subscription RunEvents($runId: ID!, $after: Int!) {
  runEvents(runId: $runId, after: $after) {
    __typename
    seq
    attempt
    at
    data
    ... on Fetched {
      url
      httpStatus
      tier
      ms
    }
    ... on TierFailed {
      tier
      code
      message
    }
    ... on RetryScheduled {
      message
      waitMs
    }
    ... on SignedIn {
      profile
      origin
    }
    ... on InteractionRequired {
      interactionId
      kind
      prompt
      timeoutMs
    }
    ... on InteractionEnded {
      interactionId
      answered
    }
    ... on ModelCalled {
      purpose
      inputTokens
      outputTokens
    }
    ... on AgentStepped {
      step
      tool
      input
      ok
      observation
    }
    ... on RecipeRepaired {
      diff
    }
    ... on RecipeRevised {
      diff
    }
    ... on RevisionProposed {
      diff
    }
    ... on Progress {
      message
    }
    ... on StageStarted {
      title
      file
    }
    ... on EffectStarted {
      description
    }
    ... on ScreenshotTaken {
      number
      url
    }
    ... on RunFinished {
      status
    }
  }
}
    `) as unknown as TypedDocumentString<RunEventsSubscription, RunEventsSubscriptionVariables>;
export const CheckHealthDocument = new TypedDocumentString(`
    mutation CheckHealth($source: ID!, $profile: ID) {
  checkHealth(source: $source, profile: $profile) {
    id
  }
}
    `) as unknown as TypedDocumentString<CheckHealthMutation, CheckHealthMutationVariables>;
export const HealthCheckDocument = new TypedDocumentString(`
    query HealthCheck($id: ID!, $isStarted: Boolean!) {
  run(id: $id) @include(if: $isStarted) {
    finishedAt
    failure {
      ...Failure
    }
  }
}
    fragment Failure on Failure {
  code
  message
  field
  hint
}`) as unknown as TypedDocumentString<HealthCheckQuery, HealthCheckQueryVariables>;
export const ReloadSitesDocument = new TypedDocumentString(`
    mutation ReloadSites {
  reloadSites {
    added
    changed
    unchanged
    removed
    workflows
    ignored {
      file
      message
    }
    problems {
      file
    }
  }
}
    `) as unknown as TypedDocumentString<ReloadSitesMutation, ReloadSitesMutationVariables>;
export const SourceDetailsDocument = new TypedDocumentString(`
    query SourceDetails($name: ID!) {
  sources {
    name
    description
    origin
    sampleQuery
    teachableQueries
    operations {
      name
      kind
      description
      auth
    }
    stats {
      ...Stats
    }
  }
  profiles {
    id
    origins
  }
  runs(source: $name, first: 5) {
    nodes {
      ...RunRow
    }
  }
}
    fragment Cost on Cost {
  fetches
  browserPages
  modelCalls
  modelTokens
}
fragment Failure on Failure {
  code
  message
  field
  hint
}
fragment RunRow on Run {
  id
  status
  task
  source
  operation
  url
  objective
  request
  tier
  createdAt
  finishedAt
  cost {
    ...Cost
  }
  failure {
    ...Failure
  }
}
fragment Stats on SourceStats {
  health
  knownAt
  failedRunId
  tier
  cacheHitRate
  statuses
  lastRunAt
  cost {
    ...Cost
  }
  failure {
    ...Failure
  }
}`) as unknown as TypedDocumentString<SourceDetailsQuery, SourceDetailsQueryVariables>;
export const SiteKnowledgeDocument = new TypedDocumentString(`
    query SiteKnowledge($origin: URL!) {
  knowledge(origin: $origin) {
    selectors {
      selector
      action
      successes
      failures
      fragile
    }
    endpoints {
      method
      url
      seen
      lastSeenAt
    }
  }
}
    `) as unknown as TypedDocumentString<SiteKnowledgeQuery, SiteKnowledgeQueryVariables>;
export const SourcesDocument = new TypedDocumentString(`
    query Sources {
  runs(first: 1) {
    nodes {
      id
    }
  }
  sources {
    name
    description
    origin
    sampleQuery
    operations {
      name
    }
    stats {
      ...Stats
    }
  }
}
    fragment Cost on Cost {
  fetches
  browserPages
  modelCalls
  modelTokens
}
fragment Failure on Failure {
  code
  message
  field
  hint
}
fragment Stats on SourceStats {
  health
  knownAt
  failedRunId
  tier
  cacheHitRate
  statuses
  lastRunAt
  cost {
    ...Cost
  }
  failure {
    ...Failure
  }
}`) as unknown as TypedDocumentString<SourcesQuery, SourcesQueryVariables>;
export const LoadProblemsDocument = new TypedDocumentString(`
    query LoadProblems {
  loadProblems {
    file
    message
  }
}
    `) as unknown as TypedDocumentString<LoadProblemsQuery, LoadProblemsQueryVariables>;