/** Least first. */
export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

/** Cheapest first. */
export const TIERS = ['light', 'standard', 'strong'] as const;
export type Tier = (typeof TIERS)[number];

/** Judged from names, since agy tells no prices. The first match wins. */
const TIER_PATTERNS: [RegExp, Tier][] = [
  [/-(lite|mini|nano|haiku)\b|-(flash|hydrogen)-low$/, 'light'],
  [/-(flash|hydrogen)\b|^gpt-oss\b/, 'standard'],
  [/-(pro|ultra|neon|argon|carbon|sonnet|opus)\b/, 'strong'],
];

/** agy lists a model once for each effort that it accepts, as `NAME-EFFORT`. */
export function splitSlug(slug: string): { base: string; effort?: Effort } {
  const effort = EFFORTS.find((each) => slug.endsWith(`-${each}`));
  return { base: effort ? slug.slice(0, -effort.length - 1) : slug, effort };
}

export function tierOf(slug: string): Tier | undefined {
  return TIER_PATTERNS.find(([pattern]) => pattern.test(slug))?.[1];
}
