#!/bin/bash
# Usage: dist.sh NAME
# Packs the source of the last commit as dist/NAME.tar.gz.
. scripts/common.sh

[[ -e .git ]] || die "a tarball is made from a git checkout, and this is none"
scripts/packages.sh git
[[ -z $(git status --porcelain) ]] || say "the tarball leaves out the changes that are not committed"
mkdir -p dist
git archive --prefix="$1/" --output="dist/$1.tar.gz.part" --format=tar.gz HEAD
mv -f "dist/$1.tar.gz.part" "dist/$1.tar.gz"
say "wrote dist/$1.tar.gz"
