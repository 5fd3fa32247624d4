import { graphql } from '../generated/gql.js';

graphql(`fragment Cost on Cost { fetches browserPages modelCalls modelTokens }`);
graphql(`fragment Failure on Failure { code message field hint }`);
graphql(`fragment Provenance on Provenance { field tier url locator evidence inferred confidence }`);
graphql(`
  fragment RunRow on Run {
    id status task source operation url objective request tier createdAt finishedAt
    cost { ...Cost }
    failure { ...Failure }
  }
`);
graphql(`
  fragment Stats on SourceStats {
    health knownAt failedRunId tier cacheHitRate statuses lastRunAt
    cost { ...Cost }
    failure { ...Failure }
  }
`);
