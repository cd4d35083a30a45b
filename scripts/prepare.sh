#!/bin/sh
set -e

# For `npm install --global GIT_URL`, npm prepares its temporary clone with a second global install. That leaves
# out the build tools, and puts a link to the clone where the package is about to be unpacked.
if [ -n "$_PACOTE_NO_PREPARE_" ] && [ "$npm_config_global" = true ]; then
  installed="$npm_config_global_prefix/lib/node_modules/agy-gate"
  if [ -L "$installed" ] && [ "$installed" -ef . ]; then
    rm "$installed"
    mkdir "$installed"
  fi
fi
[ -d node_modules/rolldown ] || npm ci --global=false --prefix . --include=dev --ignore-scripts

npm run build
