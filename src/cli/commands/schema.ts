import { printSchema } from 'graphql';
import { type CommandSpec, print } from '../command.js';

export const command: CommandSpec = {
  summary: 'print the GraphQL schema',
  async run({ open }) {
    const { schema, services } = await open();
    print(printSchema(schema));
    return services.catalog.problems.length ? 1 : 0;
  },
};
