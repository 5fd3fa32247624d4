import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { z } from 'sitegraph';
import { type Application, type Lab, WORDS } from './task.js';

export function wordpress({ folder }: Lab): Application {
  const client = [
    '--no-defaults',
    '-uroot',
    '-S',
    join(folder, 'db.sock'),
    '--default-character-set=utf8mb4',
    '-NB',
    'wordpress',
  ];
  const sql = (statement: string) =>
    execFileSync('mariadb', [...client, '-e', statement], { encoding: 'utf8' })
      .split('\n')
      .filter(Boolean);
  let added = 0;
  const add = (title) =>
    sql(`INSERT INTO wp_posts (post_author, post_date, post_date_gmt, post_title, post_name, post_content, post_excerpt, to_ping, pinged, post_content_filtered)
      VALUES (1, UTC_TIMESTAMP(), UTC_TIMESTAMP(), '${title}', 'new-${++added}',
      '<p>Just in.</p><ul><li>Price: €12.00</li><li>In stock: ${300 + added}</li></ul>', 'Just in.', '', '', '')`);
  const post = (column, where) =>
    sql(`SELECT ${column} FROM wp_posts WHERE post_status = 'publish' AND ${where} ORDER BY post_date DESC`)[0];
  const titles = sql(
    "SELECT post_title FROM wp_posts WHERE post_status = 'publish' AND post_title REGEXP '^(Copper|Smörgås) [a-z]+$' ORDER BY ID",
  );

  const read = (content) => ({ stock: Number(/In stock: (\d+)/.exec(content)?.[1]) });
  const output = { stock: z.int() };

  return {
    login: { url: '/wp-login.php', signedIn: '#wp-admin-bar-logout' },
    tasks: [
      {
        name: 'newest post with a word',
        url: '/',
        objective: 'Find the stock in the newest post whose title has this word',
        output,
        inputs: [...WORDS.slice(0, 6), WORDS[0]].map((word) => ({ word })),
        change: ({ word }) => add(`Walnut ${word}`),
        answer: ({ word }) => read(post('post_content', `post_title LIKE '%${word}%'`)),
      },
      {
        name: 'post by its title',
        url: '/',
        objective: 'Find the stock in the post with this title',
        output,
        inputs: titles.slice(0, 7).map((title) => ({ title })),
        change: ({ title }) => add(`${title} again`),
        answer: ({ title }) => read(post('post_content', `post_title = '${title}'`)),
      },
      {
        name: 'comment on a post by its title',
        url: '/',
        objective: 'Add the comment to the post with this title',
        inputs: titles.slice(7, 14).map((title, at) => ({ title, comment: `Is it as good as the ${WORDS[at]}` })),
        change: ({ title }) => add(`${title} again`),
        facts: () => sql("SELECT CONCAT(comment_post_ID, ' ', comment_content) FROM wp_comments"),
        adds: ({ title, comment }) => `${post('ID', `post_title = '${title}'`)} ${comment}`,
      },
    ],
  };
}
