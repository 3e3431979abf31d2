#!/bin/bash
# Usage: test-install.sh NAME
# Uses the last commit as others get it, outside the checkout: from dist/NAME.tar.gz, installed, from a clone,
# and from another Go module.
. scripts/common.sh

scripts/packages.sh git gfortran
checkout=$PWD name=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset MAKEFLAGS DESTDIR PREFIX LIBDIR

tree=$scratch/$name
prefix="$scratch/a prefix"
want="round trip of 1587.1 km: EDDF EDDS EDDM EDDB EDDH EDDK"

begin() { say "[$SECONDS s] $*"; }
same() { [[ $1 == "$2" ]] || die "got '$1', want '$2'"; }
plans_the_trip() { same "$("$@" | sed -n 1p)" "$want"; }

plans_germany() {
	quietly "$prefix/bin/geotour" solve "$tree/testdata/germany.csv" --depot EDDF -o "$1"
	quietly "$prefix/bin/geotour" check "$tree/testdata/germany.csv" "$1" --depot EDDF
}

begin "the tarball, staged in DESTDIR and moved into place"
tar -xzf "$checkout/dist/$name.tar.gz"
quietly make -C "$tree" install PREFIX="$prefix" DESTDIR="$scratch/stage"
[[ ! -e $prefix ]] || die "make install wrote outside DESTDIR"
mv "$scratch/stage$prefix" "$prefix"
plans_germany from-tarball.csv
cmp {"$prefix/include","$tree/cgo_export"}/geotour_decoder.cuh
cp "$tree"/cgo_export/examples/tour.{c,f90} .
rm -rf "$tree"

begin "C and Fortran, through pkg-config"
ask() { PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config "$@" geotour; }
same "geotour-$(ask --modversion)" "$name"
# xargs reads the backslashes that pkg-config puts before spaces.
ask --cflags --libs | xargs gcc tour.c -o tour-c
{ ask --variable=fortran_module && echo tour.f90 && ask --libs; } | xargs gfortran -fno-backtrace -o tour-fortran
same "$(nm -D --defined-only --just-symbols "$prefix/lib/libgeotour.so" | grep -v '^geotour_')" ""
rm "$prefix/lib/libgeotour.so" # programs need the soname alone
plans_the_trip env LD_LIBRARY_PATH="$prefix/lib" ./tour-c
plans_the_trip env LD_LIBRARY_PATH="$prefix/lib" ./tour-fortran

begin "a fresh clone"
quietly git clone --depth 1 "file://$checkout" "$tree"
quietly make -C "$tree" install PREFIX="$prefix"
plans_germany from-clone.csv
cmp from-tarball.csv from-clone.csv
quietly make -C "$tree" uninstall PREFIX="$prefix"
same "$(find "$prefix" ! -type d)" ""

begin "another Go module"
cp -R "$tree/scripts/testdata/caller" .
cd caller
quietly go mod init example.com/caller
go mod edit -require=geotour@v0.0.0 -replace="geotour=$tree"
quietly go mod tidy
plans_the_trip go run .

begin "passed"
