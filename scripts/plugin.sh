#!/bin/bash
# Usage: plugin.sh ZIP LIBRARY FILE...
# Packs the QGIS plugin with the library, its checksum, the manual and the other files inside it.
. scripts/common.sh

zip=$1
shift
scripts/packages.sh zip
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

cp -RL qgis_plugin/geotour "$stage"
cp -R LICENSE "$@" "$stage/geotour"
go run -buildvcs=false ./qgis_plugin/manual "$stage/geotour/manual" README.md CHANGELOG.md docs/*.md
cp -R docs/images "$stage/geotour/manual/docs"
(cd "$stage/geotour" && sha256sum "$(basename "$1")" >SHA256SUMS)
chmod -R u=rwX,go=rX "$stage/geotour"
(cd "$stage" && zip -qrX plugin.zip geotour -x '*/__pycache__/*' '*.pyc' '*/.*')
size=$(stat -c %s "$stage/plugin.zip")
((size < 25000000)) || die "the ZIP would have $size bytes; a QGIS plugin has to stay under 25 MB"
mkdir -p "$(dirname "$zip")"
mv -f "$stage/plugin.zip" "$zip"
say "wrote $zip; in QGIS, choose Plugins > Manage and Install Plugins > Install from ZIP"
