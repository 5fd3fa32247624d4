import { Settings } from '../contracts/settings.js';
import { startShop } from '../demo/shop.js';
import type { GatewayOptions } from '../gateway.js';

export const DEMO_FLAG = ['--demo', 'add a small local shop and its source'] as const;

/** Starts the demo shop, and gives the settings that turn its source on and let `page` reach it. */
export async function withDemo(given: GatewayOptions): Promise<{ settings: GatewayOptions; origin: string }> {
  const origin = await startShop();
  const { use, allowPrivate, origin: origins } = Settings.parse(given);
  const settings = {
    use: [...use, 'shop'],
    origin: { ...origins, shop: origin },
    allowPrivate: [...allowPrivate, new URL(origin).host],
  };
  return { settings, origin };
}
