#!/bin/sh
# Checks the layout and types of the scripts in wasm/, and tests wasm/engine.js. Then it installs the npm package
# outside the checkout, and runs the given tests with it in the place of the native command.
#
#   run.sh BUILD PACKAGE TEST...
#
# The tests find the native command as $NATIVE.
set -eu
build=$(cd "$1" && pwd) package=$(cd "$(dirname "$2")" && pwd)/$(basename "$2")
shift 2

(
  cd "$(dirname "$0")"
  npm ls >/dev/null 2>&1 || npm ci --no-audit --no-fund
  npm run -s format -- --check
  node_modules/.bin/tsc -p .
  MODULE=$build/wasm/ormsc.wasm node --stack-size=450 engine.test.js
)

prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
npm install --silent --global --offline --prefix "$prefix" "$package"
# The runner would follow npm's link, and put the folder of the script on the PATH.
printf '#!/bin/sh\nexec "%s" "$@"\n' "$prefix/bin/ormsc" >"$prefix/ormsc"
chmod +x "$prefix/ormsc"
# The command uses no network, but Node.js would read these certificates at every start.
unset NODE_EXTRA_CA_CERTS
NATIVE=$build/ormsc "$build/tests/run" "$prefix/ormsc" "$@"
