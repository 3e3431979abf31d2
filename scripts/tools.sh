#!/bin/bash
# Usage: tools.sh headers|nvcc|linters|peers|pocl|qgis|geos
# Prints the folder of a set of conda-forge packages, fetching them into the cache first if need be.
. scripts/common.sh

case $1 in
headers) packages=(cuda-version=12.4 cuda-cudart-dev_linux-64=12.4.127) ;;
nvcc) # the committed PTX is this release's, byte for byte
	packages=(cuda-version=12.4 cuda-cudart-dev_linux-64=12.4.127
		cuda-{nvcc-tools,nvvm-tools,nvvm-impl,crt-dev_linux-64,nvcc-dev_linux-64}"=12.4.131")
	;;
linters) packages=(golangci-lint=2.12.2 ruff=0.16.9 mypy=2.3.0 python=3.11) ;;
peers) packages=(python=3.11 ortools-python scikit-learn scipy pyproj) ;;
pocl) packages=(pocl-cpu=7.1 ocl-icd) ;;
qgis) packages=(qgis=3.44.7 pytest=9.1.1 python=3.12) ;;
geos) packages=(geos=3.10.0) ;; # the oldest that the library loads beside
*) die "there is no tool set '$1'" ;;
esac

folder=$cache/$1-$(cksum <<<"${packages[*]}" | cut -d' ' -f1)
mkdir -p "$cache"
exec 9>"$folder.lock"
flock 9

# A conda environment cannot be renamed into place, so a mark tells a whole one from an interrupted one.
if [[ ! -e $folder/complete ]]; then
	client=$(conda_client) || die "fetching the $1 needs micromamba, mamba or conda on the PATH"
	say "fetching with $client into $folder: ${packages[*]}"
	rm -rf "$folder"
	quietly "$client" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "${packages[@]}" ||
		die "$client could not fetch the $1"
	touch "$folder/complete"
fi
echo "$folder"
