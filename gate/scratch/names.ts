/** What scratch files are called, and what only looks like one. */

/** What editors, `patch` and cautious hands leave beside a file. */
export const LEFTOVER = /(?:\.(?:orig|rej|bak|backup|old|tmp|sw[op])|~)$/;

/** A stem that says "throwaway" in any folder. */
export const THROWAWAY =
  /^_*(?:test[_-])?(?:repro(?:duce|ducer|duction)?|scratch(?:pad)?|te?mp)(?:\d*$|[_-]|(?=[A-Z]))/;

/** A stem that says so only of a script. Modules have such names too. */
export const THROWAWAY_SCRIPT =
  /^_*(?:debug|try|playground|(?:quick|manual)[_-]?(?:test|check))(?:\d*$|[_-])|^(?:verify|check|test)[_-]?(?:fix|bug|issue)/;

/** The ending of a stem that makes a file a spare copy of its neighbour. */
export const COPY = /(?:[._ -](?:old|new|orig(?:inal)?|backup|bak|copy|fixed))$/;

/** Files at the root that a tool, a framework or a person runs by that very name. */
export const CONVENTIONAL = [
  /^\./,
  /\.(?:config|conf|setup|workspace|d)\.(?:[\w-]+\.)?\w+$/,
  /^(?:setup|conftest|manage|tasks|dodo|wsgi|asgi|versioneer|hatch_build|pdm_build|sitecustomize|__\w+__)\.py$/,
  /^(?:\w+file|main|app|index|server|cli|build|install|configure|bootstrap|(?:docker-)?entrypoint|middleware|instrumentation|config|settings)\.\w+$/i,
];

/** For each ending, whether a text is run for its effects rather than loaded for what it defines. */
export const SCRIPTS: [ending: RegExp, isScript: (text: string) => boolean][] = [
  [/\.(?:sh|bash|zsh|ps1)$/, () => true],
  [/\.py$/, (text) => /^(?:if __name__\b|(?:for|while|with|assert) |[\w.]+\()/m.test(text)],
  [/\.[cm]?[jt]s$/, (text) => !/^export\b|\bmodule\.exports\b|^exports\./m.test(text)],
  [/\.(?:rb|pl|php)$/, (text) => /^(?:#!|puts |print|echo |p )/m.test(text)],
  [/\.(?:rs|java|c|cc|cpp)$/, (text) => /\bmain *\(/.test(text)],
];
