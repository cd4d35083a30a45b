/** For a coding agent's instruction file, such as AGENTS.md. */
export const GRAPH_RULES = `## Knowledge graph

\`graphify-out/\` holds a graph of this repository. agy-gate updates it on agy, which costs you no tokens.

- For a question about structure, look in \`graphify-out/\` before searching the files.
- The graph is a guide made by a model. Read the source before you rely on a detail.
- \`agy-gate graphify status\` says whether it matches HEAD.
- To refresh it, run \`agy-gate graphify update --background\`. Do not extract or label it yourself.`;
