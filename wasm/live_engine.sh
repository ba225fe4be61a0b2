#!/bin/sh
# Writes what `ormsc page --live` adds to a page: the library, its worker's script, and their notices.
#
#   live_engine.sh VERSION FOLDER      FOLDER has ormsc.wasm and NOTICES.txt
set -eu
echo "<!-- ormsc $1 for WebAssembly -->"
echo '<script id="engine" type="text/plain">'
gzip -9n <"$2/ormsc.wasm" | base64
echo '</script>'
# A page that is opened from a file cannot start a module in a worker, so the three become one script.
echo '<script id="worker" type="text/plain">"use strict";'
sed -e '/^import /d' -e 's/^export //' wasm/instance.js wasm/engine.js wasm/live_worker.js
echo '</script>'
echo '<template id="notices">'
sed -e 's/&/\&amp;/g' -e 's/</\&lt;/g' "$2/NOTICES.txt"
echo '</template>'
