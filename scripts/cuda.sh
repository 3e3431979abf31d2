#!/bin/bash
# Usage: cuda.sh auto|yes|no
# Prints a folder that holds CUDA 12's cuda.h, which is all that the CUDA build needs, or nothing for a
# build without CUDA. With "yes" it fails instead of going without.
. scripts/common.sh

wanted=$1
failure_mark=$cache/cuda-fetch-failed

go_without() {
	[[ $wanted != yes ]] || die "cannot build with CUDA: $*"
	say "building without CUDA: $*"
	exit 0
}

# use_first ends the script if one of the headers is CUDA 12's. The build gets a copy in a folder of its
# own: gcc would search /usr/include only after /usr/local/cuda, which gorgonia.org/cu names and which
# may be another release.
use_first() {
	local header version folder
	for header; do
		[[ -r $header ]] || continue
		version=$(awk '$1 == "#define" && $2 == "CUDA_VERSION" { print $3 + 0; exit }' "$header")
		((${version:-0} / 1000 == 12)) || continue
		folder=$cache/cuda-$version
		if ! cmp -s "$header" "$folder/cuda.h"; then
			mkdir -p "$folder"
			cp "$header" "$folder/cuda.h.$$"
			mv -f "$folder/cuda.h.$$" "$folder/cuda.h"
		fi
		say "building with CUDA (CUDA 12.$((version % 1000 / 10)) headers)"
		echo "$folder"
		exit 0
	done
}

fetch_with_conda() {
	local folder
	conda_client >/dev/null && folder=$(scripts/tools.sh headers) || return 0
	use_first "$folder/targets/x86_64-linux/include/cuda.h"
}

# NVIDIA's own wheel is under 1 MB. Debian and Ubuntu have CUDA 12 only in some releases, outside their
# main archives, and in packages of a gigabyte that depend on the driver's libraries.
fetch_with_pip() {
	local wheel=nvidia-cuda-runtime-cu12==12.4.127
	scripts/packages.sh ca-certificates python3-pip || return 0
	say "fetching with pip into $cache: $wheel"
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
	quietly python3 -m pip download --quiet --no-deps --only-binary :all: --retries 1 --timeout 20 --dest "$scratch" "$wheel" &&
		python3 -m zipfile --extract "$scratch"/*.whl "$scratch" || return 0
	use_first "$scratch/nvidia/cuda_runtime/include/cuda.h"
}

case $wanted in
auto | yes) ;;
no) go_without "WITH_CUDA=no" ;;
*) die "WITH_CUDA is auto, yes or no, not '$wanted'" ;;
esac
[[ $(go env GOOS)/$(go env GOARCH) == linux/amd64 ]] || go_without "it needs Linux on x86-64"

for root in ${CUDA_HOME:+"$CUDA_HOME"} ${CUDA_PATH:+"$CUDA_PATH"} ${GEOTOUR_CUDA_SEARCH:-/usr/local/cuda* /opt/cuda /usr}; do
	use_first "$root"/{,targets/x86_64-linux/}include/cuda.h
done
[[ -z ${CUDA_HOME:-} ]] || say "CUDA_HOME ($CUDA_HOME) has no cuda.h of CUDA 12"
use_first "$cache"/cuda-12*/cuda.h

if [[ $wanted == yes || ! -e $failure_mark ]]; then
	fetch_with_conda
	fetch_with_pip
	mkdir -p "$cache"
	touch "$failure_mark"
fi
go_without "no CUDA 12 headers were found, and fetching them failed. Set CUDA_HOME, or try again with 'make WITH_CUDA=yes'."
