const GOODS = [
  ['copper-kettle', 'Copper Kettle 1.7 l', 'Kupferkessel 1,7 l', 6450, 7900],
  ['burr-grinder', 'Burr Grinder No. 2', 'Kaffeemühle Größe 2', 8990],
  ['lever-espresso', 'Lever Espresso Machine', 'Handhebel-Espressomaschine', 124900, 139900],
  ['milk-jug', 'Milk Jug 600 ml', 'Milchkännchen 600 ml', 1495],
  ['drip-scale', 'Drip Scale', 'Küchenwaage „Präzis“', 4200],
  ['cast-teapot', 'Cast Iron Teapot', 'Gußeiserne Teekanne', 5575, 6200],
  ['paper-filters', 'Paper Filters (100)', 'Filtertüten (100 Stück)', 480],
  ['cafetiere', 'Cafetière for 8 Cups', 'Cafetière für 8 Tassen', 3330],
];

/** One shop's goods, each dearer by `markup` cents. `was` is a price that is struck through. */
export function stock(markup, language = 'en') {
  return GOODS.map(([slug, en, de, cents, was], index) => ({
    id: 4711 + index * 13,
    slug,
    name: { en, de }[language],
    cents: cents + markup,
    was: was && was + markup,
  }));
}

export const othersThan = (good, goods) => goods.filter((other) => other !== good).slice(0, 3);
