/** For the sample that `--quick` reads: the least share of right values, and the greatest of silently wrong ones. */
export const FLOORS: Record<string, [right: number, wrong: number]> = {
  lists: [0.98, 0.008],
  listings: [0.975, 0.01],
  swde: [0.95, 0.01],
  'recipe-templates': [0.84, 0.06],
  'product-templates': [0.87, 0.03],
};
