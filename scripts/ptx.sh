#!/bin/bash
# Usage: ptx.sh write|check
# Compiles each NAME.cu, a kernel or a decoder, and writes NAME.ptx or checks that it is current.
. scripts/common.sh

scripts/packages.sh gcc g++ libc6-dev
nvcc=$(scripts/tools.sh nvcc)/bin/nvcc
fresh=$(mktemp)
trap 'rm -f "$fresh"' EXIT

shopt -s nullglob
for source in {gpu/kernels,branch/*,brkga/testdata,internal/examples,vrp/genetic}/*.cu; do
	ptx=${source%.cu}.ptx
	# The host's compiler only preprocesses, so its release does not matter.
	"$nvcc" -ptx -arch=compute_60 --fmad=false -allow-unsupported-compiler -Icgo_export -Igpu/kernels -o "$fresh" "$source"
	# The names of static functions hold a hash of the checkout's path.
	sed -i -E 's/_INTERNAL_[0-9a-f]{8}_/_INTERNAL_00000000_/g' "$fresh"
	if cmp -s "$fresh" "$ptx"; then
		say "$ptx is current"
	elif [[ $1 == write ]]; then
		install -m 644 "$fresh" "$ptx"
		say "wrote $ptx"
	else
		die "$ptx is out of date; run 'make ptx'"
	fi
done
for ptx in {gpu/kernels,branch/*,brkga/testdata,internal/examples,vrp/genetic}/*.ptx; do
	[[ -e ${ptx%.ptx}.cu ]] || die "$ptx has no source"
done
