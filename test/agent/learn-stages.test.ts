import { expect, it } from 'vitest';
import { learnStages } from '../../src/engine/agent/browse/learn-stages.js';

const link = (name) => ({ role: 'link', name });
const BOX = { role: 'textbox', name: 'Search' };
const at = (path, step, more = {}) => ({ url: `http://shop.example${path}`, step, shown: [], gone: [], ...more });
const typing = (value) => at('/', { do: 'fill', target: BOX, value });
const clicking = (path, name, more?) => at(path, { do: 'click', target: link(name) }, more);

function learn(marks, more = {}) {
  const end = { url: 'http://shop.example/kites/delta', shown: [], gone: [] };
  return learnStages({
    operation: 'find',
    objective: 'Find it among the kites',
    inputs: { name: 'Delta' },
    spent: [],
    earlier: 0,
    marks,
    end,
    ...more,
  });
}

it.each([
  ['never used the input', [clicking('/', 'Our best kite')], /"name"/],
  [
    'typed an address after using it',
    [typing('{{input.name}}'), at('/', { do: 'navigate', url: '/kites/7' })],
    /"name"/,
  ],
  [
    'came back from using it',
    [typing('{{input.name}}'), at('/found', { do: 'back' }), clicking('/', 'Our best kite')],
    /"name"/,
  ],
  ['typed what it read on the page', [typing('{{input.name}}'), typing('SKU-77')], /typed text/],
])('keeps nothing of an agent that %s', (_, marks, why) => expect(learn(marks).refused).toMatch(why));

it('keeps words that the objective gave', () => {
  expect(learn([typing('kites {{input.name}}')]).stages).toHaveLength(1);
});

it('requires a page that an input led to to show that input, whatever its address', () => {
  const { stages } = learn([clicking('/', '{{input.name}}'), clicking('/kites/delta', 'Reviews', { shown: ['name'] })]);
  expect(stages[1].match).toEqual({
    url: '/kites/{part2}',
    visible: [link('Reviews'), { text: '{{input.name}}', partial: true }],
  });
});

it('makes one stage of two visits to a page that look alike', () => {
  const { stages } = learn([clicking('/', 'Filters'), clicking('/filters', 'Apply'), clicking('/', '{{input.name}}')]);
  expect(stages.map(({ steps }) => steps.length)).toEqual([3]);
});

it('keeps no write whose success it could not tell', () => {
  expect(learn([clicking('/', '{{input.name}}', { wrote: true })], { writes: true }).refused).toMatch(/worked/);
});
