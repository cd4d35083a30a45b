/** Apart from its group, so that the bundle of `check` need not hold the group's other commands. */
export const CHECK = {
  name: 'check',
  summary: "Judge any tool's work in any checkout",
  examples: [
    'agy-gate check --envelope ../result.json --base "$BASE" --only src/ --allow node_modules --verify "npm test"',
  ],
};
