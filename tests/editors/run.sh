#!/bin/sh
# Has headless Neovim, with the plugin in editors/vim, use the language server of a binary or of a VS Code extension.
#
#   run.sh ORMSC|EXTENSION.vsix      an absolute path
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
sh "$root/scripts/need.sh" neovim nvim >/dev/null
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

mkdir bin 'my models é'
case $1 in
  *.vsix)
    sh "$root/scripts/need.sh" unzip unzip >/dev/null
    unzip -q "$1"
    printf '#!/bin/sh\nexec node "%s" "$@"\n' "$scratch/extension/server/npm/ormsc.js" >bin/ormsc
    chmod +x bin/ormsc
    ;;
  *) ln -s "$1" bin/ormsc ;;
esac

cd 'my models é'
PATH=$scratch/bin:$PATH XDG_CACHE_HOME=$scratch XDG_STATE_HOME=$scratch ORMSC_ROOT=$root \
  nvim --clean --headless -n --cmd 'lua vim.opt.runtimepath:append(vim.env.ORMSC_ROOT .. "/editors/vim")' \
  -c 'lua dofile(vim.env.ORMSC_ROOT .. "/tests/editors/neovim.lua")' -c cquit </dev/null
