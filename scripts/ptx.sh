#!/bin/bash
# Usage: ptx.sh write|check
# Compiles each gpu/kernels/NAME.cu, and writes NAME.ptx or checks that it is current.
. scripts/common.sh

scripts/packages.sh gcc g++ libc6-dev
nvcc=$(scripts/tools.sh nvcc)/bin/nvcc
fresh=$(mktemp)
trap 'rm -f "$fresh"' EXIT

cd gpu/kernels
for source in *.cu; do
	ptx=${source%.cu}.ptx
	# The host's compiler only preprocesses, so its release does not matter.
	"$nvcc" -ptx -arch=compute_60 --fmad=false -allow-unsupported-compiler -o "$fresh" "$source"
	if cmp -s "$fresh" "$ptx"; then
		say "gpu/kernels/$ptx is current"
	elif [[ $1 == write ]]; then
		install -m 644 "$fresh" "$ptx"
		say "wrote gpu/kernels/$ptx"
	else
		die "gpu/kernels/$ptx is out of date; run 'make ptx'"
	fi
done
for ptx in *.ptx; do
	[[ -e ${ptx%.ptx}.cu ]] || die "gpu/kernels/$ptx has no source"
done
