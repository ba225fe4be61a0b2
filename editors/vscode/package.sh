#!/bin/sh
# Makes the VS Code extension, with the npm package's command as its server. A .vsix file is a zip archive of the
# extension's folder, a manifest and a list of content types.
#
#   package.sh NPM_PACKAGE VERSION FOLDER OUTPUT      all paths are absolute; FOLDER is for its parts
set -eu
package=$1 version=$2 top=$3 output=$4
folder=$top/extension
cd "$(dirname "$0")"
sh ../../scripts/need.sh zip zip >/dev/null

rm -rf "$top" "$output"
mkdir -p "$folder/server"
tar -xzf "$package" -C "$folder/server" --strip-components 1
cp -R README.md language-configuration.json package.json syntaxes "$folder"
cp ../../LICENSE "$folder/LICENSE.txt"
node_modules/.bin/esbuild extension.js --bundle --minify --platform=node --target=node18 --external:vscode \
  --log-level=warning --outfile="$folder/extension.js"

{
  echo "server/NOTICES.txt has the notices of the server. extension.js contains these packages:"
  npm ls --omit=dev --all --parseable | sed 1d | while IFS= read -r dependency; do
    printf '\n==== %s ====\n\n' "${dependency##*/}"
    cat "$dependency"/[Ll][Ii][Cc][Ee][Nn][Ss][Ee]*
  done
} >"$folder/NOTICES.txt"

cd "$folder"
npm pkg set version="$version"
npm pkg delete scripts dependencies devDependencies
field() { node -p "require('./package.json').$1"; }

cat >../extension.vsixmanifest <<END
<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="$(field name)" Version="$version" Publisher="$(field publisher)"/>
    <DisplayName>$(field displayName)</DisplayName>
    <Description>$(field description)</Description>
    <Properties><Property Id="Microsoft.VisualStudio.Code.Engine" Value="$(field engines.vscode)"/></Properties>
    <License>extension/LICENSE.txt</License>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/></Assets>
</PackageManifest>
END

cd ..
{
  echo '<?xml version="1.0" encoding="utf-8"?>'
  echo '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
  printf '  <Default Extension=".%s" ContentType="%s"/>\n' js application/javascript json application/json \
    md text/markdown txt text/plain vsixmanifest text/xml wasm application/wasm
  echo '</Types>'
} >'[Content_Types].xml'
zip -q -r -X -D "$output" .
