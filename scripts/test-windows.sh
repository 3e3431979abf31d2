#!/bin/bash
# Usage: test-windows.sh ZIP
# Runs the Windows ZIP's library and command under Wine, and compares their answers with those of the Linux build.
. scripts/common.sh

scripts/packages.sh wine wine64 unzip
checkout=$PWD
scratch=$(mktemp -d)
export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$scratch"' EXIT
unzip -q "$1" -d "$scratch"
cd "$scratch"

cross=x86_64-w64-mingw32
begin() { say "[$SECONDS s] $*"; }
on_windows() { wine "$@" | tr -d '\r'; }

begin "exports and imports"
$cross-objdump -p geotour/geotour.dll >headers
# Go also exports its modules' callbacks. Windows binds a name to one DLL, so they cannot clash.
diff <(grep -oP '\] \Kgeotour_\w+' headers | sort) \
	<(nm -D --defined-only --just-symbols "$checkout/build/libgeotour.so" | sort)
diff <(awk '/DLL Name/ { print tolower($NF) }' headers | sort) <(printf '%s.dll\n' geos_c kernel32 msvcrt)

begin "imports from GEOS"
# Wine would load a DLL with imports that are missing, and Windows would not.
nm -D --defined-only --just-symbols "$(cd "$checkout" && scripts/tools.sh geos)/lib/libgeos_c.so" | grep GEOS | sort >oldest
for file in geotour.dll geotour.exe; do
	$cross-objdump -p "geotour/$file" | sed -n '/DLL Name: geos_c/,/^$/p' | grep -oP '\w*GEOS\w*$' | sort >imported
	lacking=$(comm -23 imported oldest)
	[[ -z $lacking ]] || die "$file imports what GEOS 3.10 lacks: $lacking"
done

begin "a Wine prefix, and a stand-in for GEOS 3.10 whose functions do nothing"
quietly wine wineboot --init
wineserver --wait
wineserver --persistent
system=$WINEPREFIX/drive_c/windows/system32
[[ -e $system/bcryptprimitives.dll ]] || $cross-gcc -shared "$checkout/scripts/testdata/wine/prng.c" -o "$system/bcryptprimitives.dll"
mkdir qgis
sed 's/.*/void *&(void) { return 0; }/' oldest | $cross-gcc -shared -xc - -o qgis/geos_c.dll

begin "the plugin's way to load the library"
$cross-gcc "$checkout/scripts/testdata/wine/host.c" -o host.exe
on_windows host.exe "Z:${scratch//\//\\}\\qgis\\geos_c.dll" "Z:${scratch//\//\\}\\geotour\\geotour.dll" >got
"$checkout/build/geotour" --version | diff - got

export WINEPATH="Z:$scratch/qgis;Z:$scratch/geotour"
for example in tour matrix fleet proof search coins workloads; do
	begin "$example.c"
	source=$checkout/cgo_export/examples/$example.c
	$cross-gcc "$source" -Igeotour/sdk geotour/sdk/geotour.lib -o example.exe
	gcc "$source" -Igeotour/sdk "$checkout/build/libgeotour.so" -Wl,-rpath,"$checkout/build" -lm -o example
	./example >want
	on_windows example.exe | diff want -
done

begin "the command"
cp "$checkout/testdata/germany.csv" .
job=(solve germany.csv --depot EDDF --max-stops 20 --iterations 20000 --backend mcpu)
quietly "$checkout/build/geotour" "${job[@]}" -o want.csv
quietly wine geotour/geotour.exe "${job[@]}" -o got.csv
cmp want.csv got.csv
on_windows geotour/geotour.exe devices

begin "passed"
