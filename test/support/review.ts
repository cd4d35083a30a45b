/** A finding as a reviewer reports it. */
export const finding = (fields: Record<string, unknown> = {}) => ({
  file: 'cart.js',
  line: 3,
  quote: 'for (let i = 0; i <= items.length; i++) {',
  title: 'Reads past the last item',
  problem: 'The loop runs once too often.',
  fix: 'Compare with <.',
  severity: 'high',
  category: 'correctness',
  confidence: 'high',
  ...fields,
});

export const report = (findings: unknown[] = [], fields: Record<string, unknown> = {}) => ({
  summary: 'Read the cart.',
  verdict: findings.length > 0 ? 'request_changes' : 'approve',
  files_reviewed: ['cart.js'],
  findings,
  ...fields,
});

export const CART = `export function total(items) {
  let sum = 0;
  for (let i = 0; i <= items.length; i++) {
    sum += items[i].price * 1.25;
  }
  log("total of  cart", sum);
  return sum;
}
`;
