import { defineStage } from 'sitegraph';

export default defineStage({
  title: 'Open the page',
  description: "Goes to the operation's address. A site's own main.stage.ts takes its place.",
  writes: false,
  match: ({ history }) => history.length === 0,
  run: (ctx) => ctx.goto(ctx.site.url),
});
