/**
 * Otsu's threshold: the level t that best separates the classes ≤ t and > t, the lowest on ties.
 * When only one level occurs it is that level, so nothing lies above it.
 */
export function otsuThreshold(histogram: readonly number[]): number {
  const total = histogram.reduce((sum, count) => sum + count, 0);
  const totalMass = histogram.reduce((sum, count, level) => sum + count * level, 0);
  let best = { level: 0, separation: -1 };
  let below = 0;
  let massBelow = 0;
  for (const [level, count] of histogram.entries()) {
    if (count === 0) continue;
    below += count;
    massBelow += count * level;
    const above = total - below;
    const gap = above === 0 ? 0 : massBelow / below - (totalMass - massBelow) / above;
    const separation = below * above * gap ** 2;
    if (separation > best.separation) best = { level, separation };
  }
  return best.level;
}
