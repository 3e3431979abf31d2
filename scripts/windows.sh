#!/bin/bash
# Usage: windows.sh [CUDA_INCLUDE]
# Cross-builds the library and the command into build/windows. They import geos_c.dll, which QGIS brings.
. scripts/common.sh

scripts/packages.sh gcc-mingw-w64-x86-64-win32
out=$PWD/build/windows
geos=$out/geos
rm -rf "$out"
mkdir -p "$geos" "$out/sdk"

# import_library FOLDER DLL_NAME LIBRARY makes the library, and a .def file, for the functions on standard input.
import_library() (
	cd "$1"
	{ printf 'LIBRARY %s.dll\nEXPORTS\n' "$2" && cat; } >"$2.def"
	x86_64-w64-mingw32-dlltool --input-def "$2.def" --output-lib "$3"
)

# GEOS's C API is the same on every system, so this machine's headers and list of functions serve.
cp "$(pkg-config --variable=includedir geos)/geos_c.h" "$geos"
install -D -m 644 "$(pkg-config --variable=includedir geos)/geos/export.h" "$geos/geos/export.h"
nm -D --defined-only --just-symbols "$(pkg-config --variable=libdir geos)/libgeos_c.so" | grep '^GEOS\|GEOS_r$' |
	grep -v '^GEOSConcaveHull_r$' | import_library "$geos" geos_c libgeos_c.a
# go-geos refers to this function of GEOS 3.11, which geotour never calls. To import it would rule out 3.10.
x86_64-w64-mingw32-gcc -c -xc - -o "$geos/older.o" <<<'void *GEOSConcaveHull_r(void) { return 0; }'
x86_64-w64-mingw32-ar rs "$geos/libgeos_c.a" "$geos/older.o"
printf 'Name: GEOS\nDescription: an import library\nVersion: %s\nLibs: -lgeos_c\n' "$(pkg-config --modversion geos)" >"$geos/geos.pc"

export GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc PKG_CONFIG_PATH=$geos
export CGO_CFLAGS="-O2 '-I$geos' ${1:+"'-I$1'"} -Wno-deprecated-declarations" CGO_LDFLAGS="'-L$geos'"
flags=(${1:+-tags cuda} -buildvcs=false -ldflags '-s -w')
go build "${flags[@]}" -buildmode=c-shared -o "$out/geotour.dll" ./cgo_export
go build "${flags[@]}" -o "$out/geotour.exe" ./cmd/geotour
rm "$out/geotour.h" # cgo wrote it
scripts/notices.sh "${flags[@]}" >"$out/NOTICES"

cp cgo_export/geotour.h cgo_export/geotour_decoder.cuh cgo_export/fortran/*.{f90,inc} "$out/sdk"
grep -oP 'geotour_\w+(?=\()' cgo_export/geotour.h | import_library "$out/sdk" geotour geotour.lib
