import { defineSource, entity, list, one, z } from 'sitegraph';

const Issue = entity('Issue', {
  key: 'number',
  url: '/atelier/catalog/issues/{number}',
  fields: {
    number: z.int(),
    title: z.string(),
    body: z.string(),
    state: z.enum(['open', 'closed']),
    author: z.string(),
    authorName: z.string(),
    labels: z.array(z.string()),
    assignee: z.string().optional(),
    milestone: z.string().optional(),
    created: z.iso.datetime(),
    due: z.iso.date().optional(),
  },
  read: {
    title: { css: '#issue-title-display h1', pattern: /^(.*) #\d+$/ },
    body: '.comment.first .render-content',
    state: '.issue-state-label',
    author: '.comment.first a.author',
    created: '.comment.first relative-time@datetime',
    authorName: '.comment.first .timeline-avatar img@title',
  },
});

export default defineSource({
  name: 'gitea',
  origin: 'http://127.0.0.1:8101',
  queries: {
    issue: one(Issue),
    issues: list(Issue, {
      url: '/atelier/catalog/issues?state=all',
      rows: '#issue-list > .flex-item',
      read: {
        number: 'a.index@href',
        title: '.issue-title',
        labels: '.labels-list .label',
        assignee: { css: 'a.assignee', attr: 'href', pattern: /[^/]+$/ },
        milestone: 'a.milestone',
        due: 'absolute-date@date',
      },
      next: '.pagination a.navigation:has(.octicon-chevron-right)',
    }),
  },
});
