import { defineSource, entity, list, z } from 'sitegraph';

const Package = entity('Package', {
  key: 'name',
  url: '/-/web/detail/{+name}',
  fields: {
    name: z.string(),
    version: z.string(),
    description: z.string(),
    author: z.string(),
    keywords: z.array(z.string()),
    license: z.string().optional(),
  },
});

export default defineSource({
  name: 'verdaccio',
  origin: 'http://127.0.0.1:8103',
  queries: {
    packages: list(Package, {
      url: '/',
      rows: '.package',
      read: {
        name: '.package-title',
        description: 'li:first-child .MuiListItemText-secondary > span',
        keywords: '.MuiChip-label',
        author: 'li:last-child img@alt',
        version: { css: 'li:last-child > span:nth-child(2)', pattern: /^v(.+)/ },
        license: 'li:last-child > span:nth-child(4)',
      },
    }),
  },
});
