import { assertValidSchema, type GraphQLSchema } from 'graphql';
import type { Dataset } from '../contracts/dataset.js';
import { messageOf } from '../contracts/failure.js';
import type { Source } from '../contracts/source.js';
import { type Builder, createBuilder } from './builder.js';
import { declareCatalog } from './catalog.js';
import { declareCrawl } from './crawl.js';
import { declareDatasets } from './datasets.js';
import { declareDoubts } from './doubts.js';
import { declareEvidence } from './evidence.js';
import { declareFiles } from './files.js';
import { FreeNames } from './free-names.js';
import { declareKnowledge } from './knowledge.js';
import { declareLearning } from './learning.js';
import { declarePages } from './page.js';
import { declarePreview } from './preview.js';
import { declareProfileSites, declareProfiles } from './profiles.js';
import { ProvenanceType } from './records.js';
import { declareReload } from './reload.js';
import { declareRunRows } from './run-rows.js';
import { declareRuns } from './runs.js';
import { declareSavedQueries } from './saved-queries.js';
import { declareHealthCheck, declareSourceStats } from './source-stats.js';
import { declareSources } from './sources.js';
import { declareTeaching } from './teaching.js';

/** The part of the schema that every gateway has. */
const CORE: ((builder: Builder) => unknown)[] = [
  declareCatalog,
  declareSourceStats,
  declareRuns,
  declareEvidence,
  declareProfiles,
  declareSavedQueries,
  declarePages,
  declarePreview,
  declareCrawl,
  declareKnowledge,
  declareLearning,
  ProvenanceType,
];

export interface BuiltSchema {
  schema: GraphQLSchema;
  /** The sources that the schema could not take, each with the cause and the fix. */
  rejected: Map<Source, string>;
}

/** A source whose names clash, or whose `extend` fails, is left out, and the others are served. */
export function buildSchema(sources: readonly Source[], datasets: readonly Dataset[] = []): BuiltSchema {
  const rejected = new Map<Source, string>();
  const later = (names: FreeNames) => (builder: Builder) => {
    declareDatasets(builder, datasets, names);
    declareDoubts(builder, names);
    declareFiles(builder, names);
    declareTeaching(builder, names);
    declareHealthCheck(builder, names);
    declareProfileSites(builder, names);
    declareReload(builder, names);
    declareRunRows(builder, names);
  };
  try {
    return { schema: build(sources, later(new FreeNames())), rejected };
  } catch {
    // Pothos names the clash, but not whose it is.
    let schema = build([]);
    for (const [index, source] of sources.entries()) {
      try {
        schema = build(sources.slice(0, index + 1).filter((each) => !rejected.has(each)));
      } catch (error) {
        rejected.set(source, explainClash(source, messageOf(error).replace(/\.$/, '')));
      }
    }
    const served = sources.filter((source) => !rejected.has(source));
    return { schema: build(served, later(new FreeNames(schema))), rejected };
  }
}

/** Gives the schema for today's datasets. It is built anew only when their names or columns have changed. */
export function schemaByDatasets(
  sources: readonly Source[],
  withNone: GraphQLSchema,
): (all: Dataset[]) => GraphQLSchema {
  let built = { all: [] as Dataset[], types: '[]', schema: withNone };
  return (all) => {
    if (all === built.all) return built.schema;
    const types = JSON.stringify(all.map(({ name, columns }) => [name, columns]));
    built = { all, types, schema: types === built.types ? built.schema : buildSchema(sources, all).schema };
    return built.schema;
  };
}

/** `declareLater` adds the names that came after the first release, and so must yield to a source's. */
function build(sources: readonly Source[], declareLater?: (builder: Builder) => void): GraphQLSchema {
  const builder = createBuilder();
  for (const declare of CORE) declare(builder);
  declareLater?.(builder);
  declareSources(builder, sources);
  const schema = builder.toSchema({ sortSchema: false });
  assertValidSchema(schema);
  return schema;
}

function explainClash({ name, extend }: Source, cause: string): string {
  if (!/duplicate/i.test(cause)) return `${name}: ${cause}.${extend ? " Check the source's extend." : ''}`;
  return `${name}: a name clashes with the core's or another source's (${cause}). Rename the source, or the entity, interface or mutation.`;
}
