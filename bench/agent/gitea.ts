import { z } from 'sitegraph';
import { type Application, type Lab, WORDS } from './task.js';

export async function gitea({ base, login }: Lab): Promise<Application> {
  const name = 'repairs';
  const home = `/${login.username}/${name}`;
  async function api(method: string, path: string, json?: object) {
    const headers = {
      authorization: `Basic ${btoa(`${login.username}:${login.password}`)}`,
      'content-type': 'application/json',
    };
    const route = path.startsWith('/') ? path : `/repos${home}/${path}`;
    return (await fetch(`${base}/api/v1${route}`, { method, headers, body: json && JSON.stringify(json) })).json();
  }
  const ids = {};
  const addLabel = async (label) => {
    ids[label] = (await api('POST', 'labels', { name: label, color: '#4a7fb5' })).id;
  };
  let weight = 400;
  async function add(title, label?) {
    weight += 7;
    await api('POST', 'issues', { title, body: `Weight: ${weight} g`, labels: label ? [ids[label]] : [] });
    // Lists are ordered by the second, and searched by an index that lags.
    await new Promise((resolve) => setTimeout(resolve, 1100));
  }
  const issues = async () => (await api('GET', 'issues?state=all&limit=500')).sort((a, b) => b.number - a.number);
  const newest = async (label) =>
    (await issues()).find(({ state, labels }) => state === 'open' && labels.some(({ name }) => name === label));
  const titled = async (title) => (await issues()).find((issue) => issue.title === title);

  const LABELS = ['paint', 'glass', 'timber', 'metal', 'cloth', 'stone', 'rope'];
  await api('POST', '/user/repos', { name });
  for (const label of LABELS) await addLabel(label);
  for (const age of ['Old', 'Spare'])
    for (const [at, word] of WORDS.entries()) await add(`${age} ${word} wobbles`, LABELS[at]);

  const url = `${home}/issues`;
  const read = (body) => ({ grams: Number(/Weight: (\d+) g/.exec(body)?.[1]) });
  const output = { grams: z.int() };

  return {
    login: { url: '/user/login', signedIn: '[data-url="/user/logout"]' },
    tasks: [
      {
        name: 'newest issue with a label',
        url,
        objective: 'Find the weight in the newest open issue with this label',
        output,
        inputs: [...LABELS.slice(0, 6), LABELS[0]].map((label) => ({ label })),
        change: ({ label }) => add('Fresh crate wobbles', label),
        answer: async ({ label }) => read((await newest(label)).body),
      },
      {
        name: 'issue by its title',
        url,
        objective: 'Find the weight in the issue with this title',
        output,
        inputs: WORDS.map((word) => ({ title: `Old ${word} wobbles` })),
        change: ({ title }) => add(`${title} again`),
        answer: async ({ title }) => read((await titled(title)).body),
      },
      {
        name: 'comment on the newest issue with a label',
        url,
        objective: 'Add the comment to the newest open issue with this label',
        inputs: [...LABELS.slice(0, 6), LABELS[0]].map((label, at) => ({
          label,
          comment: `Ask about the ${WORDS.at(-at - 1)} first`,
        })),
        change: ({ label }) => add('Fresh barrel wobbles', label),
        facts: async () =>
          (await api('GET', 'issues/comments?limit=500')).map(
            ({ issue_url, body }) => `${issue_url.split('/').at(-1)} ${body}`,
          ),
        adds: async ({ label, comment }) => `${(await newest(label)).number} ${comment}`,
      },
      {
        name: 'create an issue with a label',
        url: `${url}/new`,
        objective: 'Create an issue with this title and label',
        inputs: WORDS.map((word, at) => ({ title: `Order a ${word}`, label: at < 6 ? LABELS[at] : 'amber' })),
        change: ({ label }) => addLabel(label),
        facts: async () => (await issues()).map(({ title, labels }) => `${title}: ${labels.map(({ name }) => name)}`),
        adds: ({ title, label }) => `${title}: ${label}`,
      },
      {
        name: 'close an issue by its title',
        url,
        objective: 'Close the issue with this title',
        inputs: WORDS.map((word) => ({ title: `Spare ${word} wobbles` })),
        change: ({ title }) => add(`${title} less`),
        facts: async () => (await issues()).map(({ title, state }) => `${title}: ${state}`),
        adds: ({ title }) => `${title}: closed`,
      },
    ],
  };
}
