import { describe, expect, it } from 'vitest';
import { matchSchema } from '../../src/engine/induce/match-schema.js';
import { answersOf, fieldsOf, jsonLd, page, reply } from './support.js';

const match = (types, scope) => answersOf(matchSchema(fieldsOf(types), scope));
const objects = (types) => ({ kind: 'array', of: { kind: 'object', fields: fieldsOf(types) } });

describe('a schema with no examples', () => {
  const recipe = {
    '@type': 'Recipe',
    name: 'Leek soup',
    author: { '@type': 'Person', name: 'Ann Lee' },
    totalTime: 'PT1H5M',
    recipeIngredient: ['2 leeks', 'salt'],
    review: [{ author: { name: 'Bo' }, reviewBody: 'Good' }],
  };

  it("is matched against the page's subject, and not the site around it", () => {
    const scope = page(jsonLd([{ '@type': 'Organization', name: 'Soup Weekly' }, recipe]));
    expect(match({ title: 'string', author: 'string', totalMinutes: 'int', ingredients: 'string[]' }, scope)).toEqual({
      title: 'Leek soup',
      author: 'Ann Lee',
      totalMinutes: 65,
      ingredients: ['2 leeks', 'salt'],
    });
  });

  it('is matched against labels', () => {
    const scope = page(
      '<h1>Lamp</h1><table><tr><th>Power rating<td>40 W<tr><th>Manufacturer<td>Acme</table><p>Date of issue: 3 May 2024</p>',
    );
    expect(match({ name: 'string', power_rating: 'int', brand: 'string', dateOfIssue: 'date' }, scope)).toEqual({
      name: 'Lamp',
      power_rating: 40,
      brand: 'Acme',
      dateOfIssue: '2024-05-03',
    });
  });

  it('leaves out what nothing vouches for', () => {
    const scope = page('<div><a href="/a">Author</a><a href="/b">Contact</a></div><p>It costs $15.</p>');
    expect(match({ 'author?': 'string', 'price?': 'money', 'mood?': 'string' }, scope)).toEqual({});
  });

  it("takes objects from a table's columns and from structured data", () => {
    const scope = page(`<table><tr><th>Plan<th>Seats<tr><td>Solo<td>1<tr><td>Team<td>10</table>${jsonLd(recipe)}`);
    expect(
      match(
        {
          plans: objects({ plan: 'string', seats: 'int' }),
          reviews: objects({ author: 'string', reviewBody: 'string' }),
        },
        scope,
      ),
    ).toEqual({
      plans: [
        { plan: 'Solo', seats: 1 },
        { plan: 'Team', seats: 10 },
      ],
      reviews: [{ author: 'Bo', reviewBody: 'Good' }],
    });
  });

  it('is matched against the keys of a JSON reply', () => {
    expect(match({ fullName: 'string', stars: 'int' }, reply({ full_name: 'a/b', stars: 3, forks: 1 }))).toEqual({
      fullName: 'a/b',
      stars: 3,
    });
  });
});
