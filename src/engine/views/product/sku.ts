import type { Warning } from '../../../contracts/failure.js';
import type { Spot } from '../../page/metadata/scene.js';
import { labelledIn } from './labelled.js';
import { CHANCE, type Ranked } from './ranked.js';
import { ANOTHERS, CODE, type SkuCandidate } from './sku-candidates.js';

export interface Sku {
  code?: string;
  isShown?: boolean;
  warning?: Warning;
}

const FARTHEST_LABEL = 40;

/** The shop's own identifier for the product: that of the variant in the address, or else the likeliest code. */
export function skuOf([best]: Ranked<SkuCandidate>[], scene: Spot[], ofVariant?: string): Sku {
  if (ofVariant) return { code: ofVariant, warning: conflictOf(ofVariant, scene) };
  if (!best) return {};
  const { code, chance, features } = best;
  if (features.skuStated) return { code, warning: conflictOf(code, scene) };
  if (chance >= CHANCE.sure) return { code, isShown: !!features.skuShown };
  const message = `The page does not say plainly what its SKU is. ${code} is the likeliest.`;
  return chance >= CHANCE.given ? { code, warning: { code: 'AMBIGUOUS', message, field: 'sku' } } : {};
}

/** Shops have several numbers for a product, so only one that is labelled as the SKU itself can contradict it. */
function conflictOf(sku: string, scene: Spot[]): Warning | undefined {
  const shown = labelledIn(scene, /(?<!\p{L})sku(?!\p{L})/u)
    .filter(({ spot, words }) => Math.abs(spot.distance) <= FARTHEST_LABEL && !ANOTHERS.test(words))
    .map(({ value }) => CODE.exec(value)?.[0])
    .find(Boolean);
  if (!shown || sku.includes(shown) || scene.some(({ text }) => text.includes(sku))) return undefined;
  const message = `The page shows the SKU ${shown}, but its structured data says ${sku}. The structured SKU is given.`;
  return { code: 'CONFLICT', message, field: 'sku' };
}
