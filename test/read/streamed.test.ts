import { expect, it } from 'vitest';
import { flightProps } from '../../src/engine/page/embedded/flight.js';

it("reads the other props of a stream in which an element's tag or class is an object", () => {
  const odd = { toString: 1 };
  const rows = [
    ['$', odd, null, { className: odd, children: 'Odd' }],
    ['$', '$L1', null, { price: 5 }],
  ];
  expect(flightProps(rows.map((row, id) => `${id}:${JSON.stringify(row)}`).join('\n'))).toMatchObject({ price: 5 });
});
