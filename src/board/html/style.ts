import { Markup } from './markup.ts';

export const STYLE = new Markup(`
:root { color-scheme: light dark; --page: #fff; --ink: #1d2329; --soft: #5c6670; --line: #d8dee4; --panel: #f5f7f9;
  --good: #17753a; --bad: #bf2b2b; --warn: #8a5a00; --link: #0b5cc4; }
@media (prefers-color-scheme: dark) { :root { --page: #12161b; --ink: #e2e8ee; --soft: #97a2ad; --line: #303841;
  --panel: #1a2027; --good: #5ccb7d; --bad: #ff8078; --warn: #e3b341; --link: #6db3ff; } }
body { max-width: 68rem; margin: 2rem auto; padding: 0 1rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; margin: 0; } h2 { font-size: 1.1rem; margin: 0; } h3 { font-size: .9rem; margin: 1rem 0 .3rem; }
a { color: var(--link); text-decoration: none; } ul { margin: 0; padding-left: 1.2rem; } p { margin: .3rem 0; }
table { width: 100%; border-collapse: collapse; margin: 1.2rem 0; }
th, td { padding: .3rem .6rem; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th, .soft { color: var(--soft); font-weight: normal; } th, .state, .number { white-space: nowrap; }
td:first-child { min-width: 9rem; } .number { text-align: right; font-variant-numeric: tabular-nums; }
@media (max-width: 40rem) { .number, .task { display: none; } }
section { margin: 1.2rem 0; padding: 1rem; border: 1px solid var(--line); border-radius: 6px; }
code, pre { font: 13px/1.45 ui-monospace, Menlo, Consolas, monospace; } summary { cursor: pointer; }
pre { margin: .3rem 0; padding: .6rem; background: var(--panel); border-radius: 4px; white-space: pre-wrap; tab-size: 4; }
.state { color: var(--warn); font-weight: 600; } .passed, .added { color: var(--good); }
.rejected, .failed, .removed { color: var(--bad); } .hunk { color: var(--link); } .file { font-weight: 700; }
.mark { padding: 0 .4em; border: 1px solid; border-radius: 4px; color: var(--warn); font-size: .85em; user-select: none; }
.mark.caught { color: var(--soft); }
`);
