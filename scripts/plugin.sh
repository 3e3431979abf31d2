#!/bin/bash
# Usage: plugin.sh LIBRARY ZIP
# Packs the QGIS plugin with the library inside it.
. scripts/common.sh

scripts/packages.sh zip
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

cp -RL qgis_plugin/geotour "$stage"
cp LICENSE "$1" "$stage/geotour"
chmod -R u=rwX,go=rX "$stage/geotour"
(cd "$stage" && zip -qrX plugin.zip geotour -x '*/__pycache__/*' '*.pyc' '*/.*')
mkdir -p "$(dirname "$2")"
mv -f "$stage/plugin.zip" "$2"
say "wrote $2; in QGIS, choose Plugins > Manage and Install Plugins > Install from ZIP"
