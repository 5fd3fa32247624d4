/* eslint-disable */
import * as types from './graphql.js';



/**
 * Map of all GraphQL operations in the project.
 *
 * This map has several performance disadvantages:
 * 1. It is not tree-shakeable, so it will include all operations in the project.
 * 2. It is not minifiable, so the string of a GraphQL query will be multiple times inside the bundle.
 * 3. It does not support dead code elimination, so it will add unused operations.
 *
 * Therefore it is highly recommended to use the babel or swc plugin for production.
 * Learn more about it here: https://the-guild.dev/graphql/codegen/plugins/presets/preset-client#reducing-bundle-size
 */
type Documents = {
    "subscription Activity { activity { seq } }": typeof types.ActivityDocument,
    "fragment Cost on Cost { fetches browserPages modelCalls modelTokens }": typeof types.CostFragmentDoc,
    "fragment Failure on Failure { code message field hint }": typeof types.FailureFragmentDoc,
    "fragment Provenance on Provenance { field tier url locator evidence inferred confidence }": typeof types.ProvenanceFragmentDoc,
    "\n  fragment RunRow on Run {\n    id status task source operation url objective request tier createdAt finishedAt\n    cost { ...Cost }\n    failure { ...Failure }\n  }\n": typeof types.RunRowFragmentDoc,
    "\n  fragment Stats on SourceStats {\n    health knownAt failedRunId tier cacheHitRate statuses lastRunAt\n    cost { ...Cost }\n    failure { ...Failure }\n  }\n": typeof types.StatsFragmentDoc,
    "query WaitingRuns { runs(status: WAITING, first: 99) { nodes { id } } }": typeof types.WaitingRunsDocument,
    "query WaitingReviews { revisions(status: PROPOSED) { id } adapters { approved } doubts { id } }": typeof types.WaitingReviewsDocument,
    "fragment Change on Change { seq kind key before after at unread }": typeof types.ChangeFragmentDoc,
    "\n  query DatasetChanges($name: ID!, $after: Int!, $first: Int!) {\n    dataset(name: $name) { changes(after: $after, first: $first) { ...Change } }\n  }\n": typeof types.DatasetChangesDocument,
    "\n  query DatasetDetails($name: ID!) {\n    dataset(name: $name) {\n      name document variables key schedule skipUnchanged columns count seq keptAfter syncedAt nextSyncAt\n      progress { read added changed removed failed rereading }\n      lastSync { id status createdAt finishedAt output cost { ...Cost } failure { ...Failure } warnings { code message } }\n      webhook { origin signed delivered failure retryAt }\n      deliveries { first last origin at ms tries accepted failure }\n    }\n  }\n": typeof types.DatasetDetailsDocument,
    "mutation DeleteDataset($name: ID!) { removeDataset(name: $name) }": typeof types.DeleteDatasetDocument,
    "\n  query AllDatasets {\n    datasets {\n      name count seq schedule nextSyncAt\n      lastSync { status createdAt finishedAt }\n      webhook { origin signed delivered failure retryAt }\n    }\n    sources { sampleQuery }\n  }\n": typeof types.AllDatasetsDocument,
    "query DatasetNames { datasets { name count } }": typeof types.DatasetNamesDocument,
    "\n  mutation StoreDataset(\n    $name: ID!, $document: String!, $variables: JSON, $key: [String!], $schedule: String\n    $webhook: URL, $webhookSecret: String, $keepWebhook: Boolean, $skipUnchanged: Boolean\n  ) {\n    saveDataset(\n      name: $name, document: $document, variables: $variables, key: $key, schedule: $schedule\n      webhook: $webhook, webhookSecret: $webhookSecret, keepWebhook: $keepWebhook, skipUnchanged: $skipUnchanged\n    ) { name }\n  }\n": typeof types.StoreDatasetDocument,
    "mutation StartSync($name: ID!) { syncDataset(name: $name) { id } }": typeof types.StartSyncDocument,
    "\n  query RowHistory($name: ID!, $key: JSON!) { dataset(name: $name) { history(key: $key, first: 1000) { ...Change } } }\n": typeof types.RowHistoryDocument,
    "mutation CancelSync($id: ID!) { cancelRun(id: $id) { status } }": typeof types.CancelSyncDocument,
    "mutation RetryWebhook($name: ID!) { retryWebhook(name: $name) { name } }": typeof types.RetryWebhookDocument,
    "\n  query DraftQuery($source: ID!, $query: String!, $profile: ID) { draftQuery(source: $source, query: $query, profile: $profile) }\n": typeof types.DraftQueryDocument,
    "query DraftDataset($name: ID!) { dataset(name: $name) { name } }": typeof types.DraftDatasetDocument,
    "\n  mutation KeepDraftRows($name: ID!, $document: String!, $key: [String!], $schedule: String) {\n    saveDataset(name: $name, document: $document, key: $key, schedule: $schedule) { name }\n  }\n": typeof types.KeepDraftRowsDocument,
    "mutation SyncDraftRows($name: ID!) { syncDataset(name: $name) { id } }": typeof types.SyncDraftRowsDocument,
    "mutation StartRun($request: RunInput!) { startRun(request: $request) { id } }": typeof types.StartRunDocument,
    "\n  query PlaygroundChoices { maySaveDrafts profiles { id origins } sources { name origin teachableQueries } }\n": typeof types.PlaygroundChoicesDocument,
    "query OpenDraft($source: ID!, $query: String) { openDraft(source: $source, query: $query) }": typeof types.OpenDraftDocument,
    "mutation SaveDraft($draft: JSON!) { saveDraft(draft: $draft) }": typeof types.SaveDraftDocument,
    "mutation LoadDraft { reloadSources { name } }": typeof types.LoadDraftDocument,
    "query DraftProblems { loadProblems { file message } }": typeof types.DraftProblemsDocument,
    "\n  query OpenPage($draft: JSON!, $url: URL, $rendered: Boolean, $fresh: Boolean) {\n    draftPage(draft: $draft, url: $url, rendered: $rendered, fresh: $fresh) {\n      url title shape\n      preview { html rendered missing siblings }\n      forms { posts buttons controls { control label value choices } }\n    }\n  }\n": typeof types.OpenPageDocument,
    "\n  mutation SignInDraft($url: URL!, $profile: ID!, $tag: ID) { signInDraft(url: $url, profile: $profile, tag: $tag) }\n": typeof types.SignInDraftDocument,
    "\n  mutation SaveDraftProfile($id: ID!, $origin: URL!, $secrets: JSON) { saveProfile(id: $id, origin: $origin, secrets: $secrets) { id } }\n": typeof types.SaveDraftProfileDocument,
    "mutation DropDraftProfile($id: ID!, $origin: URL!) { removeProfile(id: $id, origin: $origin) }": typeof types.DropDraftProfileDocument,
    "\n  query DraftLoginQuestions($tag: ID) {\n    runs(status: WAITING, tag: $tag) {\n      nodes { id events { ... on InteractionRequired { interactionId kind prompt at timeoutMs } } }\n    }\n  }\n": typeof types.DraftLoginQuestionsDocument,
    "\n  query TryDraft($draft: JSON!, $also: [URL!]) {\n    tryDraft(draft: $draft, also: $also) {\n      name path source hash query obstacle kinds paging\n      changes { sign text }\n      failures { ...Failure }\n      doubts { url question choices field row asRow asNoRow }\n      pages {\n        url shape count\n        failure { ...Failure }\n        rows { url cells { field isRead value confidence locator message } }\n      }\n    }\n  }\n": typeof types.TryDraftDocument,
    "\n  query GuessFields($draft: JSON!, $url: URL!, $shape: DraftShape!, $rendered: Boolean) {\n    draftGuesses(draft: $draft, url: $url, shape: $shape, rendered: $rendered) { type fields items }\n  }\n": typeof types.GuessFieldsDocument,
    "\n  mutation SaveProfile($id: ID!, $origin: URL!, $secrets: JSON, $storageState: JSON, $merge: Boolean) {\n    saveProfile(id: $id, origin: $origin, secrets: $secrets, storageState: $storageState, merge: $merge) { id }\n  }\n": typeof types.SaveProfileDocument,
    "mutation RemoveSite($id: ID!, $origin: URL!) { removeProfile(id: $id, origin: $origin) }": typeof types.RemoveSiteDocument,
    "\n  query Profiles {\n    profiles { id sites { origin secretNames session since reason hasSession canSignIn } }\n    sources { name origin hasLogin }\n  }\n": typeof types.ProfilesDocument,
    "mutation RemoveProfile($id: ID!, $origin: URL!) { removeProfile(id: $id, origin: $origin) }": typeof types.RemoveProfileDocument,
    "mutation LogIn($source: ID!, $profile: ID!) { login(source: $source, profile: $profile) { id } }": typeof types.LogInDocument,
    "mutation LogOut($id: ID!, $origin: URL!) { logout(id: $id, origin: $origin) }": typeof types.LogOutDocument,
    "\n  query SavedQueries {\n    savedQueries { name document variables { name type required } }\n    sources { sampleQuery }\n  }\n": typeof types.SavedQueriesDocument,
    "\n  mutation SaveQuery($name: ID!, $document: String!) { saveQuery(name: $name, document: $document) { name } }\n": typeof types.SaveQueryDocument,
    "mutation RemoveQuery($name: ID!) { removeQuery(name: $name) }": typeof types.RemoveQueryDocument,
    "query OpenDoubts { doubts { id source operation profile url field row question choices } }": typeof types.OpenDoubtsDocument,
    "query DoubtPage($source: ID, $id: ID) { doubts(source: $source, id: $id) { preview { html } } }": typeof types.DoubtPageDocument,
    "mutation SettleDoubt($id: ID!, $value: JSON) { settleDoubt(id: $id, value: $value) { id } }": typeof types.SettleDoubtDocument,
    "\n  query Reviews {\n    revisions { id source operation cause status at runId evidence diff { part before after } }\n    adapters { origin profile name description code hash approved }\n  }\n": typeof types.ReviewsDocument,
    "mutation ApproveRevision($id: ID!) { approveRevision(id: $id) { status } }": typeof types.ApproveRevisionDocument,
    "mutation RollBackRevision($id: ID!) { rollBackRevision(id: $id) { status } }": typeof types.RollBackRevisionDocument,
    "\n  mutation ApproveAdapter($origin: URL!, $profile: ID, $name: String!, $hash: String!) {\n    approveAdapter(origin: $origin, profile: $profile, name: $name, hash: $hash) { approved }\n  }\n": typeof types.ApproveAdapterDocument,
    "\n  mutation RemoveAdapter($origin: URL!, $profile: ID, $name: String!) {\n    removeAdapter(origin: $origin, profile: $profile, name: $name)\n  }\n": typeof types.RemoveAdapterDocument,
    "\n  mutation AnswerRun($runId: ID!, $interactionId: ID!, $value: JSON!) {\n    answer(runId: $runId, interactionId: $interactionId, value: $value) { status }\n  }\n": typeof types.AnswerRunDocument,
    "\n  query RunDetails($id: ID!) {\n    run(id: $id) {\n      ...RunRow profile output recipe\n      warnings { code message }\n      provenance { ...Provenance }\n      rows { state input url values provenance { ...Provenance } failures { ...Failure } }\n    }\n  }\n": typeof types.RunDetailsDocument,
    "mutation CancelRun($id: ID!) { cancelRun(id: $id) { status } }": typeof types.CancelRunDocument,
    "\n  query RunPage($status: RunStatus, $source: ID, $search: String, $ids: [ID!], $after: String) {\n    runs(status: $status, source: $source, search: $search, ids: $ids, after: $after, first: 30) {\n      nodes { ...RunRow }\n      pageInfo { hasNextPage endCursor }\n    }\n    sources { name }\n  }\n": typeof types.RunPageDocument,
    "\n  query RunScreenshot($id: ID!, $number: Int!) { run(id: $id) { screenshot(number: $number) } }\n": typeof types.RunScreenshotDocument,
    "query LastSight($id: ID!) { run(id: $id) { snapshot { url screenshot } } }": typeof types.LastSightDocument,
    "\n  subscription RunEvents($runId: ID!, $after: Int!) {\n    runEvents(runId: $runId, after: $after) {\n      __typename seq attempt at data\n      ... on Fetched { url httpStatus tier ms }\n      ... on TierFailed { tier code message }\n      ... on RetryScheduled { message waitMs }\n      ... on SignedIn { profile origin }\n      ... on InteractionRequired { interactionId kind prompt timeoutMs }\n      ... on InteractionEnded { interactionId answered }\n      ... on ModelCalled { purpose inputTokens outputTokens }\n      ... on AgentStepped { step tool input ok observation }\n      ... on RecipeRepaired { diff }\n      ... on RecipeRevised { diff }\n      ... on RevisionProposed { diff }\n      ... on Progress { message }\n      ... on StageStarted { title file }\n      ... on EffectStarted { description }\n      ... on ScreenshotTaken { number url }\n      ... on RunFinished { status }\n    }\n  }\n": typeof types.RunEventsDocument,
    "\n  mutation CheckHealth($source: ID!, $profile: ID) { checkHealth(source: $source, profile: $profile) { id } }\n": typeof types.CheckHealthDocument,
    "\n  query HealthCheck($id: ID!, $isStarted: Boolean!) {\n    run(id: $id) @include(if: $isStarted) { finishedAt failure { ...Failure } }\n  }\n": typeof types.HealthCheckDocument,
    "\n  mutation ReloadSites {\n    reloadSites { added changed unchanged removed workflows ignored { file message } problems { file } }\n  }\n": typeof types.ReloadSitesDocument,
    "\n  query SourceDetails($name: ID!) {\n    sources { name description origin sampleQuery teachableQueries operations { name kind description auth } stats { ...Stats } }\n    profiles { id origins }\n    runs(source: $name, first: 5) { nodes { ...RunRow } }\n  }\n": typeof types.SourceDetailsDocument,
    "\n  query SiteKnowledge($origin: URL!) {\n    knowledge(origin: $origin) {\n      selectors { selector action successes failures fragile }\n      endpoints { method url seen lastSeenAt }\n    }\n  }\n": typeof types.SiteKnowledgeDocument,
    "\n  query Sources {\n    runs(first: 1) { nodes { id } }\n    sources { name description origin sampleQuery operations { name } stats { ...Stats } }\n  }\n": typeof types.SourcesDocument,
    "query LoadProblems { loadProblems { file message } }": typeof types.LoadProblemsDocument,
};
const documents: Documents = {
    "subscription Activity { activity { seq } }": types.ActivityDocument,
    "fragment Cost on Cost { fetches browserPages modelCalls modelTokens }": types.CostFragmentDoc,
    "fragment Failure on Failure { code message field hint }": types.FailureFragmentDoc,
    "fragment Provenance on Provenance { field tier url locator evidence inferred confidence }": types.ProvenanceFragmentDoc,
    "\n  fragment RunRow on Run {\n    id status task source operation url objective request tier createdAt finishedAt\n    cost { ...Cost }\n    failure { ...Failure }\n  }\n": types.RunRowFragmentDoc,
    "\n  fragment Stats on SourceStats {\n    health knownAt failedRunId tier cacheHitRate statuses lastRunAt\n    cost { ...Cost }\n    failure { ...Failure }\n  }\n": types.StatsFragmentDoc,
    "query WaitingRuns { runs(status: WAITING, first: 99) { nodes { id } } }": types.WaitingRunsDocument,
    "query WaitingReviews { revisions(status: PROPOSED) { id } adapters { approved } doubts { id } }": types.WaitingReviewsDocument,
    "fragment Change on Change { seq kind key before after at unread }": types.ChangeFragmentDoc,
    "\n  query DatasetChanges($name: ID!, $after: Int!, $first: Int!) {\n    dataset(name: $name) { changes(after: $after, first: $first) { ...Change } }\n  }\n": types.DatasetChangesDocument,
    "\n  query DatasetDetails($name: ID!) {\n    dataset(name: $name) {\n      name document variables key schedule skipUnchanged columns count seq keptAfter syncedAt nextSyncAt\n      progress { read added changed removed failed rereading }\n      lastSync { id status createdAt finishedAt output cost { ...Cost } failure { ...Failure } warnings { code message } }\n      webhook { origin signed delivered failure retryAt }\n      deliveries { first last origin at ms tries accepted failure }\n    }\n  }\n": types.DatasetDetailsDocument,
    "mutation DeleteDataset($name: ID!) { removeDataset(name: $name) }": types.DeleteDatasetDocument,
    "\n  query AllDatasets {\n    datasets {\n      name count seq schedule nextSyncAt\n      lastSync { status createdAt finishedAt }\n      webhook { origin signed delivered failure retryAt }\n    }\n    sources { sampleQuery }\n  }\n": types.AllDatasetsDocument,
    "query DatasetNames { datasets { name count } }": types.DatasetNamesDocument,
    "\n  mutation StoreDataset(\n    $name: ID!, $document: String!, $variables: JSON, $key: [String!], $schedule: String\n    $webhook: URL, $webhookSecret: String, $keepWebhook: Boolean, $skipUnchanged: Boolean\n  ) {\n    saveDataset(\n      name: $name, document: $document, variables: $variables, key: $key, schedule: $schedule\n      webhook: $webhook, webhookSecret: $webhookSecret, keepWebhook: $keepWebhook, skipUnchanged: $skipUnchanged\n    ) { name }\n  }\n": types.StoreDatasetDocument,
    "mutation StartSync($name: ID!) { syncDataset(name: $name) { id } }": types.StartSyncDocument,
    "\n  query RowHistory($name: ID!, $key: JSON!) { dataset(name: $name) { history(key: $key, first: 1000) { ...Change } } }\n": types.RowHistoryDocument,
    "mutation CancelSync($id: ID!) { cancelRun(id: $id) { status } }": types.CancelSyncDocument,
    "mutation RetryWebhook($name: ID!) { retryWebhook(name: $name) { name } }": types.RetryWebhookDocument,
    "\n  query DraftQuery($source: ID!, $query: String!, $profile: ID) { draftQuery(source: $source, query: $query, profile: $profile) }\n": types.DraftQueryDocument,
    "query DraftDataset($name: ID!) { dataset(name: $name) { name } }": types.DraftDatasetDocument,
    "\n  mutation KeepDraftRows($name: ID!, $document: String!, $key: [String!], $schedule: String) {\n    saveDataset(name: $name, document: $document, key: $key, schedule: $schedule) { name }\n  }\n": types.KeepDraftRowsDocument,
    "mutation SyncDraftRows($name: ID!) { syncDataset(name: $name) { id } }": types.SyncDraftRowsDocument,
    "mutation StartRun($request: RunInput!) { startRun(request: $request) { id } }": types.StartRunDocument,
    "\n  query PlaygroundChoices { maySaveDrafts profiles { id origins } sources { name origin teachableQueries } }\n": types.PlaygroundChoicesDocument,
    "query OpenDraft($source: ID!, $query: String) { openDraft(source: $source, query: $query) }": types.OpenDraftDocument,
    "mutation SaveDraft($draft: JSON!) { saveDraft(draft: $draft) }": types.SaveDraftDocument,
    "mutation LoadDraft { reloadSources { name } }": types.LoadDraftDocument,
    "query DraftProblems { loadProblems { file message } }": types.DraftProblemsDocument,
    "\n  query OpenPage($draft: JSON!, $url: URL, $rendered: Boolean, $fresh: Boolean) {\n    draftPage(draft: $draft, url: $url, rendered: $rendered, fresh: $fresh) {\n      url title shape\n      preview { html rendered missing siblings }\n      forms { posts buttons controls { control label value choices } }\n    }\n  }\n": types.OpenPageDocument,
    "\n  mutation SignInDraft($url: URL!, $profile: ID!, $tag: ID) { signInDraft(url: $url, profile: $profile, tag: $tag) }\n": types.SignInDraftDocument,
    "\n  mutation SaveDraftProfile($id: ID!, $origin: URL!, $secrets: JSON) { saveProfile(id: $id, origin: $origin, secrets: $secrets) { id } }\n": types.SaveDraftProfileDocument,
    "mutation DropDraftProfile($id: ID!, $origin: URL!) { removeProfile(id: $id, origin: $origin) }": types.DropDraftProfileDocument,
    "\n  query DraftLoginQuestions($tag: ID) {\n    runs(status: WAITING, tag: $tag) {\n      nodes { id events { ... on InteractionRequired { interactionId kind prompt at timeoutMs } } }\n    }\n  }\n": types.DraftLoginQuestionsDocument,
    "\n  query TryDraft($draft: JSON!, $also: [URL!]) {\n    tryDraft(draft: $draft, also: $also) {\n      name path source hash query obstacle kinds paging\n      changes { sign text }\n      failures { ...Failure }\n      doubts { url question choices field row asRow asNoRow }\n      pages {\n        url shape count\n        failure { ...Failure }\n        rows { url cells { field isRead value confidence locator message } }\n      }\n    }\n  }\n": types.TryDraftDocument,
    "\n  query GuessFields($draft: JSON!, $url: URL!, $shape: DraftShape!, $rendered: Boolean) {\n    draftGuesses(draft: $draft, url: $url, shape: $shape, rendered: $rendered) { type fields items }\n  }\n": types.GuessFieldsDocument,
    "\n  mutation SaveProfile($id: ID!, $origin: URL!, $secrets: JSON, $storageState: JSON, $merge: Boolean) {\n    saveProfile(id: $id, origin: $origin, secrets: $secrets, storageState: $storageState, merge: $merge) { id }\n  }\n": types.SaveProfileDocument,
    "mutation RemoveSite($id: ID!, $origin: URL!) { removeProfile(id: $id, origin: $origin) }": types.RemoveSiteDocument,
    "\n  query Profiles {\n    profiles { id sites { origin secretNames session since reason hasSession canSignIn } }\n    sources { name origin hasLogin }\n  }\n": types.ProfilesDocument,
    "mutation RemoveProfile($id: ID!, $origin: URL!) { removeProfile(id: $id, origin: $origin) }": types.RemoveProfileDocument,
    "mutation LogIn($source: ID!, $profile: ID!) { login(source: $source, profile: $profile) { id } }": types.LogInDocument,
    "mutation LogOut($id: ID!, $origin: URL!) { logout(id: $id, origin: $origin) }": types.LogOutDocument,
    "\n  query SavedQueries {\n    savedQueries { name document variables { name type required } }\n    sources { sampleQuery }\n  }\n": types.SavedQueriesDocument,
    "\n  mutation SaveQuery($name: ID!, $document: String!) { saveQuery(name: $name, document: $document) { name } }\n": types.SaveQueryDocument,
    "mutation RemoveQuery($name: ID!) { removeQuery(name: $name) }": types.RemoveQueryDocument,
    "query OpenDoubts { doubts { id source operation profile url field row question choices } }": types.OpenDoubtsDocument,
    "query DoubtPage($source: ID, $id: ID) { doubts(source: $source, id: $id) { preview { html } } }": types.DoubtPageDocument,
    "mutation SettleDoubt($id: ID!, $value: JSON) { settleDoubt(id: $id, value: $value) { id } }": types.SettleDoubtDocument,
    "\n  query Reviews {\n    revisions { id source operation cause status at runId evidence diff { part before after } }\n    adapters { origin profile name description code hash approved }\n  }\n": types.ReviewsDocument,
    "mutation ApproveRevision($id: ID!) { approveRevision(id: $id) { status } }": types.ApproveRevisionDocument,
    "mutation RollBackRevision($id: ID!) { rollBackRevision(id: $id) { status } }": types.RollBackRevisionDocument,
    "\n  mutation ApproveAdapter($origin: URL!, $profile: ID, $name: String!, $hash: String!) {\n    approveAdapter(origin: $origin, profile: $profile, name: $name, hash: $hash) { approved }\n  }\n": types.ApproveAdapterDocument,
    "\n  mutation RemoveAdapter($origin: URL!, $profile: ID, $name: String!) {\n    removeAdapter(origin: $origin, profile: $profile, name: $name)\n  }\n": types.RemoveAdapterDocument,
    "\n  mutation AnswerRun($runId: ID!, $interactionId: ID!, $value: JSON!) {\n    answer(runId: $runId, interactionId: $interactionId, value: $value) { status }\n  }\n": types.AnswerRunDocument,
    "\n  query RunDetails($id: ID!) {\n    run(id: $id) {\n      ...RunRow profile output recipe\n      warnings { code message }\n      provenance { ...Provenance }\n      rows { state input url values provenance { ...Provenance } failures { ...Failure } }\n    }\n  }\n": types.RunDetailsDocument,
    "mutation CancelRun($id: ID!) { cancelRun(id: $id) { status } }": types.CancelRunDocument,
    "\n  query RunPage($status: RunStatus, $source: ID, $search: String, $ids: [ID!], $after: String) {\n    runs(status: $status, source: $source, search: $search, ids: $ids, after: $after, first: 30) {\n      nodes { ...RunRow }\n      pageInfo { hasNextPage endCursor }\n    }\n    sources { name }\n  }\n": types.RunPageDocument,
    "\n  query RunScreenshot($id: ID!, $number: Int!) { run(id: $id) { screenshot(number: $number) } }\n": types.RunScreenshotDocument,
    "query LastSight($id: ID!) { run(id: $id) { snapshot { url screenshot } } }": types.LastSightDocument,
    "\n  subscription RunEvents($runId: ID!, $after: Int!) {\n    runEvents(runId: $runId, after: $after) {\n      __typename seq attempt at data\n      ... on Fetched { url httpStatus tier ms }\n      ... on TierFailed { tier code message }\n      ... on RetryScheduled { message waitMs }\n      ... on SignedIn { profile origin }\n      ... on InteractionRequired { interactionId kind prompt timeoutMs }\n      ... on InteractionEnded { interactionId answered }\n      ... on ModelCalled { purpose inputTokens outputTokens }\n      ... on AgentStepped { step tool input ok observation }\n      ... on RecipeRepaired { diff }\n      ... on RecipeRevised { diff }\n      ... on RevisionProposed { diff }\n      ... on Progress { message }\n      ... on StageStarted { title file }\n      ... on EffectStarted { description }\n      ... on ScreenshotTaken { number url }\n      ... on RunFinished { status }\n    }\n  }\n": types.RunEventsDocument,
    "\n  mutation CheckHealth($source: ID!, $profile: ID) { checkHealth(source: $source, profile: $profile) { id } }\n": types.CheckHealthDocument,
    "\n  query HealthCheck($id: ID!, $isStarted: Boolean!) {\n    run(id: $id) @include(if: $isStarted) { finishedAt failure { ...Failure } }\n  }\n": types.HealthCheckDocument,
    "\n  mutation ReloadSites {\n    reloadSites { added changed unchanged removed workflows ignored { file message } problems { file } }\n  }\n": types.ReloadSitesDocument,
    "\n  query SourceDetails($name: ID!) {\n    sources { name description origin sampleQuery teachableQueries operations { name kind description auth } stats { ...Stats } }\n    profiles { id origins }\n    runs(source: $name, first: 5) { nodes { ...RunRow } }\n  }\n": types.SourceDetailsDocument,
    "\n  query SiteKnowledge($origin: URL!) {\n    knowledge(origin: $origin) {\n      selectors { selector action successes failures fragile }\n      endpoints { method url seen lastSeenAt }\n    }\n  }\n": types.SiteKnowledgeDocument,
    "\n  query Sources {\n    runs(first: 1) { nodes { id } }\n    sources { name description origin sampleQuery operations { name } stats { ...Stats } }\n  }\n": types.SourcesDocument,
    "query LoadProblems { loadProblems { file message } }": types.LoadProblemsDocument,
};

/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "subscription Activity { activity { seq } }"): typeof import('./graphql.js').ActivityDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "fragment Cost on Cost { fetches browserPages modelCalls modelTokens }"): typeof import('./graphql.js').CostFragmentDoc;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "fragment Failure on Failure { code message field hint }"): typeof import('./graphql.js').FailureFragmentDoc;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "fragment Provenance on Provenance { field tier url locator evidence inferred confidence }"): typeof import('./graphql.js').ProvenanceFragmentDoc;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  fragment RunRow on Run {\n    id status task source operation url objective request tier createdAt finishedAt\n    cost { ...Cost }\n    failure { ...Failure }\n  }\n"): typeof import('./graphql.js').RunRowFragmentDoc;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  fragment Stats on SourceStats {\n    health knownAt failedRunId tier cacheHitRate statuses lastRunAt\n    cost { ...Cost }\n    failure { ...Failure }\n  }\n"): typeof import('./graphql.js').StatsFragmentDoc;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "query WaitingRuns { runs(status: WAITING, first: 99) { nodes { id } } }"): typeof import('./graphql.js').WaitingRunsDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "query WaitingReviews { revisions(status: PROPOSED) { id } adapters { approved } doubts { id } }"): typeof import('./graphql.js').WaitingReviewsDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "fragment Change on Change { seq kind key before after at unread }"): typeof import('./graphql.js').ChangeFragmentDoc;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query DatasetChanges($name: ID!, $after: Int!, $first: Int!) {\n    dataset(name: $name) { changes(after: $after, first: $first) { ...Change } }\n  }\n"): typeof import('./graphql.js').DatasetChangesDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query DatasetDetails($name: ID!) {\n    dataset(name: $name) {\n      name document variables key schedule skipUnchanged columns count seq keptAfter syncedAt nextSyncAt\n      progress { read added changed removed failed rereading }\n      lastSync { id status createdAt finishedAt output cost { ...Cost } failure { ...Failure } warnings { code message } }\n      webhook { origin signed delivered failure retryAt }\n      deliveries { first last origin at ms tries accepted failure }\n    }\n  }\n"): typeof import('./graphql.js').DatasetDetailsDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation DeleteDataset($name: ID!) { removeDataset(name: $name) }"): typeof import('./graphql.js').DeleteDatasetDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query AllDatasets {\n    datasets {\n      name count seq schedule nextSyncAt\n      lastSync { status createdAt finishedAt }\n      webhook { origin signed delivered failure retryAt }\n    }\n    sources { sampleQuery }\n  }\n"): typeof import('./graphql.js').AllDatasetsDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "query DatasetNames { datasets { name count } }"): typeof import('./graphql.js').DatasetNamesDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  mutation StoreDataset(\n    $name: ID!, $document: String!, $variables: JSON, $key: [String!], $schedule: String\n    $webhook: URL, $webhookSecret: String, $keepWebhook: Boolean, $skipUnchanged: Boolean\n  ) {\n    saveDataset(\n      name: $name, document: $document, variables: $variables, key: $key, schedule: $schedule\n      webhook: $webhook, webhookSecret: $webhookSecret, keepWebhook: $keepWebhook, skipUnchanged: $skipUnchanged\n    ) { name }\n  }\n"): typeof import('./graphql.js').StoreDatasetDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation StartSync($name: ID!) { syncDataset(name: $name) { id } }"): typeof import('./graphql.js').StartSyncDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query RowHistory($name: ID!, $key: JSON!) { dataset(name: $name) { history(key: $key, first: 1000) { ...Change } } }\n"): typeof import('./graphql.js').RowHistoryDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation CancelSync($id: ID!) { cancelRun(id: $id) { status } }"): typeof import('./graphql.js').CancelSyncDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation RetryWebhook($name: ID!) { retryWebhook(name: $name) { name } }"): typeof import('./graphql.js').RetryWebhookDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query DraftQuery($source: ID!, $query: String!, $profile: ID) { draftQuery(source: $source, query: $query, profile: $profile) }\n"): typeof import('./graphql.js').DraftQueryDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "query DraftDataset($name: ID!) { dataset(name: $name) { name } }"): typeof import('./graphql.js').DraftDatasetDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  mutation KeepDraftRows($name: ID!, $document: String!, $key: [String!], $schedule: String) {\n    saveDataset(name: $name, document: $document, key: $key, schedule: $schedule) { name }\n  }\n"): typeof import('./graphql.js').KeepDraftRowsDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation SyncDraftRows($name: ID!) { syncDataset(name: $name) { id } }"): typeof import('./graphql.js').SyncDraftRowsDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation StartRun($request: RunInput!) { startRun(request: $request) { id } }"): typeof import('./graphql.js').StartRunDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query PlaygroundChoices { maySaveDrafts profiles { id origins } sources { name origin teachableQueries } }\n"): typeof import('./graphql.js').PlaygroundChoicesDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "query OpenDraft($source: ID!, $query: String) { openDraft(source: $source, query: $query) }"): typeof import('./graphql.js').OpenDraftDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation SaveDraft($draft: JSON!) { saveDraft(draft: $draft) }"): typeof import('./graphql.js').SaveDraftDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation LoadDraft { reloadSources { name } }"): typeof import('./graphql.js').LoadDraftDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "query DraftProblems { loadProblems { file message } }"): typeof import('./graphql.js').DraftProblemsDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query OpenPage($draft: JSON!, $url: URL, $rendered: Boolean, $fresh: Boolean) {\n    draftPage(draft: $draft, url: $url, rendered: $rendered, fresh: $fresh) {\n      url title shape\n      preview { html rendered missing siblings }\n      forms { posts buttons controls { control label value choices } }\n    }\n  }\n"): typeof import('./graphql.js').OpenPageDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  mutation SignInDraft($url: URL!, $profile: ID!, $tag: ID) { signInDraft(url: $url, profile: $profile, tag: $tag) }\n"): typeof import('./graphql.js').SignInDraftDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  mutation SaveDraftProfile($id: ID!, $origin: URL!, $secrets: JSON) { saveProfile(id: $id, origin: $origin, secrets: $secrets) { id } }\n"): typeof import('./graphql.js').SaveDraftProfileDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation DropDraftProfile($id: ID!, $origin: URL!) { removeProfile(id: $id, origin: $origin) }"): typeof import('./graphql.js').DropDraftProfileDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query DraftLoginQuestions($tag: ID) {\n    runs(status: WAITING, tag: $tag) {\n      nodes { id events { ... on InteractionRequired { interactionId kind prompt at timeoutMs } } }\n    }\n  }\n"): typeof import('./graphql.js').DraftLoginQuestionsDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query TryDraft($draft: JSON!, $also: [URL!]) {\n    tryDraft(draft: $draft, also: $also) {\n      name path source hash query obstacle kinds paging\n      changes { sign text }\n      failures { ...Failure }\n      doubts { url question choices field row asRow asNoRow }\n      pages {\n        url shape count\n        failure { ...Failure }\n        rows { url cells { field isRead value confidence locator message } }\n      }\n    }\n  }\n"): typeof import('./graphql.js').TryDraftDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query GuessFields($draft: JSON!, $url: URL!, $shape: DraftShape!, $rendered: Boolean) {\n    draftGuesses(draft: $draft, url: $url, shape: $shape, rendered: $rendered) { type fields items }\n  }\n"): typeof import('./graphql.js').GuessFieldsDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  mutation SaveProfile($id: ID!, $origin: URL!, $secrets: JSON, $storageState: JSON, $merge: Boolean) {\n    saveProfile(id: $id, origin: $origin, secrets: $secrets, storageState: $storageState, merge: $merge) { id }\n  }\n"): typeof import('./graphql.js').SaveProfileDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation RemoveSite($id: ID!, $origin: URL!) { removeProfile(id: $id, origin: $origin) }"): typeof import('./graphql.js').RemoveSiteDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query Profiles {\n    profiles { id sites { origin secretNames session since reason hasSession canSignIn } }\n    sources { name origin hasLogin }\n  }\n"): typeof import('./graphql.js').ProfilesDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation RemoveProfile($id: ID!, $origin: URL!) { removeProfile(id: $id, origin: $origin) }"): typeof import('./graphql.js').RemoveProfileDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation LogIn($source: ID!, $profile: ID!) { login(source: $source, profile: $profile) { id } }"): typeof import('./graphql.js').LogInDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation LogOut($id: ID!, $origin: URL!) { logout(id: $id, origin: $origin) }"): typeof import('./graphql.js').LogOutDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query SavedQueries {\n    savedQueries { name document variables { name type required } }\n    sources { sampleQuery }\n  }\n"): typeof import('./graphql.js').SavedQueriesDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  mutation SaveQuery($name: ID!, $document: String!) { saveQuery(name: $name, document: $document) { name } }\n"): typeof import('./graphql.js').SaveQueryDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation RemoveQuery($name: ID!) { removeQuery(name: $name) }"): typeof import('./graphql.js').RemoveQueryDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "query OpenDoubts { doubts { id source operation profile url field row question choices } }"): typeof import('./graphql.js').OpenDoubtsDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "query DoubtPage($source: ID, $id: ID) { doubts(source: $source, id: $id) { preview { html } } }"): typeof import('./graphql.js').DoubtPageDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation SettleDoubt($id: ID!, $value: JSON) { settleDoubt(id: $id, value: $value) { id } }"): typeof import('./graphql.js').SettleDoubtDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query Reviews {\n    revisions { id source operation cause status at runId evidence diff { part before after } }\n    adapters { origin profile name description code hash approved }\n  }\n"): typeof import('./graphql.js').ReviewsDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation ApproveRevision($id: ID!) { approveRevision(id: $id) { status } }"): typeof import('./graphql.js').ApproveRevisionDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation RollBackRevision($id: ID!) { rollBackRevision(id: $id) { status } }"): typeof import('./graphql.js').RollBackRevisionDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  mutation ApproveAdapter($origin: URL!, $profile: ID, $name: String!, $hash: String!) {\n    approveAdapter(origin: $origin, profile: $profile, name: $name, hash: $hash) { approved }\n  }\n"): typeof import('./graphql.js').ApproveAdapterDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  mutation RemoveAdapter($origin: URL!, $profile: ID, $name: String!) {\n    removeAdapter(origin: $origin, profile: $profile, name: $name)\n  }\n"): typeof import('./graphql.js').RemoveAdapterDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  mutation AnswerRun($runId: ID!, $interactionId: ID!, $value: JSON!) {\n    answer(runId: $runId, interactionId: $interactionId, value: $value) { status }\n  }\n"): typeof import('./graphql.js').AnswerRunDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query RunDetails($id: ID!) {\n    run(id: $id) {\n      ...RunRow profile output recipe\n      warnings { code message }\n      provenance { ...Provenance }\n      rows { state input url values provenance { ...Provenance } failures { ...Failure } }\n    }\n  }\n"): typeof import('./graphql.js').RunDetailsDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "mutation CancelRun($id: ID!) { cancelRun(id: $id) { status } }"): typeof import('./graphql.js').CancelRunDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query RunPage($status: RunStatus, $source: ID, $search: String, $ids: [ID!], $after: String) {\n    runs(status: $status, source: $source, search: $search, ids: $ids, after: $after, first: 30) {\n      nodes { ...RunRow }\n      pageInfo { hasNextPage endCursor }\n    }\n    sources { name }\n  }\n"): typeof import('./graphql.js').RunPageDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query RunScreenshot($id: ID!, $number: Int!) { run(id: $id) { screenshot(number: $number) } }\n"): typeof import('./graphql.js').RunScreenshotDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "query LastSight($id: ID!) { run(id: $id) { snapshot { url screenshot } } }"): typeof import('./graphql.js').LastSightDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  subscription RunEvents($runId: ID!, $after: Int!) {\n    runEvents(runId: $runId, after: $after) {\n      __typename seq attempt at data\n      ... on Fetched { url httpStatus tier ms }\n      ... on TierFailed { tier code message }\n      ... on RetryScheduled { message waitMs }\n      ... on SignedIn { profile origin }\n      ... on InteractionRequired { interactionId kind prompt timeoutMs }\n      ... on InteractionEnded { interactionId answered }\n      ... on ModelCalled { purpose inputTokens outputTokens }\n      ... on AgentStepped { step tool input ok observation }\n      ... on RecipeRepaired { diff }\n      ... on RecipeRevised { diff }\n      ... on RevisionProposed { diff }\n      ... on Progress { message }\n      ... on StageStarted { title file }\n      ... on EffectStarted { description }\n      ... on ScreenshotTaken { number url }\n      ... on RunFinished { status }\n    }\n  }\n"): typeof import('./graphql.js').RunEventsDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  mutation CheckHealth($source: ID!, $profile: ID) { checkHealth(source: $source, profile: $profile) { id } }\n"): typeof import('./graphql.js').CheckHealthDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query HealthCheck($id: ID!, $isStarted: Boolean!) {\n    run(id: $id) @include(if: $isStarted) { finishedAt failure { ...Failure } }\n  }\n"): typeof import('./graphql.js').HealthCheckDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  mutation ReloadSites {\n    reloadSites { added changed unchanged removed workflows ignored { file message } problems { file } }\n  }\n"): typeof import('./graphql.js').ReloadSitesDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query SourceDetails($name: ID!) {\n    sources { name description origin sampleQuery teachableQueries operations { name kind description auth } stats { ...Stats } }\n    profiles { id origins }\n    runs(source: $name, first: 5) { nodes { ...RunRow } }\n  }\n"): typeof import('./graphql.js').SourceDetailsDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query SiteKnowledge($origin: URL!) {\n    knowledge(origin: $origin) {\n      selectors { selector action successes failures fragile }\n      endpoints { method url seen lastSeenAt }\n    }\n  }\n"): typeof import('./graphql.js').SiteKnowledgeDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query Sources {\n    runs(first: 1) { nodes { id } }\n    sources { name description origin sampleQuery operations { name } stats { ...Stats } }\n  }\n"): typeof import('./graphql.js').SourcesDocument;
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "query LoadProblems { loadProblems { file message } }"): typeof import('./graphql.js').LoadProblemsDocument;


export function graphql(source: string) {
  return (documents as any)[source] ?? {};
}
