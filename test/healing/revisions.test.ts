import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineSource, entity, money, one, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import type { Revision } from '../../src/contracts/revision.js';
import { stageFiles } from '../../src/engine/learn/stage-files.js';
import { printStage } from '../../src/sources/stage.js';
import { errorsOf, runCli, startGateway, tempFolder } from '../support/gateway.js';
import { askerOf, FIRST, handWritten, openShop, SECOND, shown, startShop } from './shop.js';

const decide = (gateway, mutation: string, id: string) =>
  gateway.query(`mutation { ${mutation}(id: "${id}") { status } }`);

it('promotes new stages beside the earlier files, and sets aside one that they replace', () => {
  const stageAt = (url: string, title: string) => ({ title, match: { url }, steps: [{ do: 'back' as const }] });
  const [first, second] = [stageAt('/', 'Open the menu'), stageAt('/menu', 'Choose')];
  const folder = tempFolder({
    'find-1.stage.ts': `// Edited\n${printStage(first)}`,
    'find-2.stage.ts': printStage(second),
  });
  const history = [{ status: 'PROMOTED', stages: [first, second] }] as Revision[];
  const anew = stageAt('/', 'Open the drawer');
  expect(stageFiles(folder, 'find', [anew, second], history)).toEqual({
    texts: [['find-3.stage.ts', printStage(anew)]],
    moves: [['find-1.stage.ts', 'find-1.stage.ts.replaced']],
  });
});

describe('a revision', () => {
  it('stays out of force once it is rolled back, until it is approved', async () => {
    const { shop, gateway, toy, revisions } = await openShop(handWritten);
    for (const { slug } of shop.toys) await toy(slug);
    shop.design = { ...FIRST, detail: (each) => FIRST.detail(each).replace('class="price"', 'class="cost"') };
    await toy('kite');
    const [{ id, diff }] = await revisions();
    expect(diff).toEqual([{ part: 'price', before: '.price', after: expect.stringContaining('cost') }]);

    expect((await decide(gateway, 'rollBackRevision', id)).data.rollBackRevision.status).toBe('ROLLED_BACK');
    expect(errorsOf(await gateway.query('{ shop { toy(slug: "kite") { price { amount } } } }'))).toEqual([
      'DRIFT shop.toy.price',
    ]);
    const [proposal] = await revisions('PROPOSED');
    expect(proposal.evidence.at(-1)).toBe(`It repeats ${id}, which was rolled back.`);
    await decide(gateway, 'approveRevision', proposal.id);
    expect(await toy('loom')).toEqual(shown(shop.toys[1]));
    expect(errorsOf(await decide(gateway, 'approveRevision', 'rev_none'))).toEqual(['NOT_FOUND approveRevision']);
  });

  it('is only proposed when too few remembered values bear it out', async () => {
    const { shop, gateway, toy, revisions } = await openShop(handWritten);
    for (const { slug } of shop.toys) await toy(slug);
    for (const each of shop.toys.slice(1)) each.maker = `${each.colour} Works`;
    shop.design = {
      ...FIRST,
      detail: (each) =>
        FIRST.detail(each).replace(
          /<table.*<\/table>/,
          `<i class="q">${each.maker}</i> <u class="z">${each.colour}</u>`,
        ),
    };
    expect(await toy('kite')).toMatchObject({ colour: 'Crimson', maker: null, errors: ['DRIFT'] });
    const [proposal] = await revisions('PROPOSED');
    expect(proposal.diff.map(({ part }) => part)).toEqual(['maker']);
    await decide(gateway, 'approveRevision', proposal.id);
    expect(await toy('loom')).toMatchObject({ maker: 'Natural Works', errors: [] });
  });

  it('stays in force under 49 later ones, and is retired with a warning by the next', {
    timeout: 240_000,
  }, async () => {
    const { shop, gateway, ask, toy, revisions } = await openShop(handWritten);
    for (const { slug } of shop.toys) await toy(slug);
    const warnings = [];
    for (let count = 1; count <= 51; count++) {
      const name = `cost-${count.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])}`;
      // The label changes too, so that no earlier repair can read the new design.
      const detail = (each) =>
        FIRST.detail(each)
          .replace('<th>Maker</th><td>', '</tr><tr><td></td></tr>')
          .replace(
            /<\/tr><tr><td><\/td><\/tr>(.*?)<\/td>/,
            `<th></th></tr></table><${name}>$1</${name}><table class="specs"><tr>`,
          );
      shop.design = { ...FIRST, detail };
      const { data, extensions } = await ask('toy(slug: "kite") { maker }');
      expect(data.shop.toy.maker).toBe('Aldergrove');
      warnings.push(...extensions.warnings.filter(({ code }) => code === 'REVISION_RETIRED'));
      expect([(await revisions()).length, warnings.length]).toEqual(count <= 50 ? [count, 0] : [50, 1]);
    }
    const [retired, ...others] = await revisions('RETIRED');
    expect([warnings[0].message, others]).toEqual([expect.stringContaining(retired.id), []]);
    expect((await gateway.query('{ revisions { id } }')).data.revisions.at(-1).id).toBe(retired.id);
  });

  it('is RETIRED by an edit of its source, cannot be approved, and is back once the edit is undone', async () => {
    const shop = await startShop();
    const data = tempFolder();
    async function openWith(name: string) {
      const fields = { slug: z.string(), name: z.string(), price: money() };
      const Toy = entity('Toy', { key: 'slug', url: '/toys/{slug}', fields, read: { name, price: '.price' } });
      const source = defineSource({ name: 'shop', origin: shop.site.origin, queries: { toy: one(Toy) } });
      const gateway = await startGateway({ data, sources: [source] });
      return { gateway, ...askerOf(gateway) };
    }
    const before = await openWith('h1');
    for (const { slug } of shop.toys) await before.ask(`toy(slug: "${slug}") { name price { amount } }`);
    shop.design = { ...FIRST, detail: (each) => FIRST.detail(each).replace('class="price"', 'class="cost"') };
    await before.ask('toy(slug: "kite") { price { amount } }');
    const [{ id }] = await before.revisions();
    await before.gateway.shutdown();

    const edited = await openWith('h1.name');
    expect([await edited.revisions(), await edited.revisions('RETIRED')]).toMatchObject([[], [{ id }]]);
    const { errors } = await decide(edited.gateway, 'approveRevision', id);
    expect(errors).toMatchObject([
      { message: expect.stringContaining('were edited'), extensions: { code: 'BAD_INPUT' } },
    ]);
    await edited.gateway.shutdown();
    expect(await (await openWith('h1')).revisions()).toMatchObject([{ id }]);
  });

  it('is made from pages remembered before a restart, and promoted to files that serve with no store', async () => {
    const shop = await startShop();
    const cwd = tempFolder({
      'sites/shop/source.ts': `import { defineSource, entity, money, one, z } from 'sitegraph';
        const fields = { slug: z.string(), name: z.string(), price: money(), maker: z.string(), colour: z.string(), note: z.string().optional() };
        const read = { name: 'h1', price: '.price', maker: { label: 'Maker' }, colour: { label: 'Colour' }, note: '.note' };
        export default defineSource({ name: 'shop', origin: '${shop.site.origin}', queries: { toy: one(entity('Toy', { key: 'slug', url: '/toys/{slug}', fields, read })) } });`,
      'sites/shop/playbook.md': '# Shop\n\n## Variants\n\nThe winter catalogue has no notes.\n',
    });
    const [sites, data] = [join(cwd, 'sites'), join(cwd, '.sitegraph')];
    for (const [design, toys] of [
      [FIRST, shop.toys.slice(0, 3)],
      [SECOND, shop.toys.slice(3)],
    ] as const) {
      shop.design = design;
      const gateway = await startGateway({ sites, data });
      for (const each of toys) expect(await askerOf(gateway).toy(each.slug)).toEqual(shown(each));
      await gateway.shutdown();
    }
    expect((await runCli(['knowledge', 'shop'], { cwd })).stdout).toMatch(
      /ACTIVE +repair of shop\.Toy[\s\S]*price: \.price -> /,
    );
    expect(await runCli(['promote', 'shop'], { cwd })).toMatchObject({
      code: 0,
      stdout: 'sites/shop/recipes/Toy.revised.json\nsites/shop/playbook.md\n',
    });
    expect(readFileSync(join(sites, 'shop/playbook.md'), 'utf8')).toMatch(
      /The winter catalogue has no notes\.\n\n- Toy: name is read by/,
    );

    const fresh = askerOf(await startGateway({ sites }));
    expect(await fresh.toy('loom')).toEqual(shown(shop.toys[1]));
    expect(await fresh.revisions()).toEqual([]);

    writeFileSync(join(sites, 'shop/recipes/Toy.revised.json'), '{ "version": 1, "basis": "other", "changes": [] }');
    const outdated = await askerOf(await startGateway({ sites })).ask('toy(slug: "kite") { name }');
    expect(outdated.extensions.warnings[0].message).toMatch(/Toy\.revised\.json .* is not used\. Delete it/);

    writeFileSync(join(sites, 'shop/recipes/Toy.revised.json'), '{ "version": 1');
    const { extensions } = await askerOf(await startGateway({ sites })).ask('toy(slug: "kite") { name }');
    expect(extensions.warnings[0]).toMatchObject({
      code: 'STALE_RECIPE',
      message: expect.stringContaining('Toy.revised.json cannot be used'),
    });
  });
});

describe("a selector's health", () => {
  it('is fragile above 30% failures in five uses, and is kept over a restart', async () => {
    const { shop, site, gateway, ask } = await openShop(handWritten);
    shop.design = {
      ...FIRST,
      detail: (toy) => FIRST.detail(toy).replace(toy.price < 35 ? /<span class="price">.*?<\/span>/ : '', ''),
    };
    const warnings = [];
    for (const slug of ['loom', 'kite', 'easel', 'drum', 'sled'])
      warnings.push((await ask(`toy(slug: "${slug}") { name }`)).extensions.warnings ?? []);
    expect(warnings).toMatchObject([
      [],
      [],
      [],
      [],
      [{ code: 'FRAGILE_SELECTOR', message: expect.stringContaining('.price has failed in 2 of 5 uses') }],
    ]);

    await gateway.shutdown();
    const again = await startGateway({ data: gateway.settings.data });
    const { data } = await again.query(
      `{ knowledge(origin: "${site.origin}/any/page") { selectors { selector successes failures fragile } } }`,
    );
    expect(data.knowledge.selectors[0]).toEqual({ selector: '.price', successes: 3, failures: 2, fragile: true });
    expect(data.knowledge.selectors).toContainEqual({ selector: 'h1.name', successes: 5, failures: 0, fragile: false });
  });
});
