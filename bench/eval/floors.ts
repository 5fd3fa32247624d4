/** For the sample that `--quick` reads: the least share of right values, and the greatest of silently wrong ones. */
export const FLOORS: Record<string, [right: number, wrong: number]> = {};
