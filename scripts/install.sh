#!/bin/bash
# Usage: install.sh install|uninstall VERSION SONAME
# Copies what `make` built to DESTDIR and PREFIX, or removes it. LIBDIR takes the place of PREFIX/lib.
. scripts/common.sh

action=$1 version=$2 soname=$3

# make leaves a ~ as it is.
absolute() { realpath --canonicalize-missing --no-symlinks "${1/#\~\//$HOME/}"; }

prefix=$(absolute "${PREFIX:-/usr/local}")
libdir=$(absolute "${LIBDIR:-$prefix/lib}")
root=${DESTDIR:+$(absolute "$DESTDIR")}
bin=$root$prefix/bin lib=$root$libdir include=$root$prefix/include doc=$root$prefix/share/doc/geotour
interfaces=(cgo_export/geotour.h cgo_export/geotour_decoder.cuh cgo_export/fortran/*.{f90,inc})

pc_file() {
	local from_prefix=${libdir/#"$prefix"\//\$\{prefix\}/}
	cat <<-END
		prefix=${prefix// /\\ }
		libdir=${from_prefix// /\\ }
		includedir=\${prefix}/include
		fortran_module=\${includedir}/geotour.f90

		Name: geotour
		Description: Tours and distance matrices, on one core, all cores or a GPU
		Version: $version
		Cflags: -I\${includedir}
		Libs: -L\${libdir} -lgeotour
	END
}

loader_searches() { /sbin/ldconfig -NXv 2>/dev/null | cut -d: -f1 | grep -Fx "$1" >/dev/null; }

if [[ $action == install ]]; then
	umask 022
	mkdir -p "$bin" "$lib/pkgconfig" "$include" "$doc" ||
		die "cannot write to $root$prefix; use sudo, or another place such as PREFIX=~/.local"
	install -m 755 build/geotour "$bin"
	install -m 755 build/libgeotour.so "$lib/$soname"
	ln -sfn "$soname" "$lib/libgeotour.so"
	install -m 644 "${interfaces[@]}" "$include"
	install -m 644 LICENSE build/NOTICES "$doc"
	pc_file >"$lib/pkgconfig/geotour.pc"
	say "installed in $root$prefix"
else
	rm -f "$bin/geotour" "$lib"/{"$soname",libgeotour.so,pkgconfig/geotour.pc} "$doc"/{LICENSE,NOTICES}
	for file in "${interfaces[@]}"; do
		rm -f "$include/${file##*/}"
	done
	[[ ! -d $doc ]] || rmdir --ignore-fail-on-non-empty "$doc"
fi

if [[ -n $root ]]; then
	exit 0
elif loader_searches "$libdir"; then
	/sbin/ldconfig || say "run ldconfig as root"
elif [[ $action == install ]]; then
	say "for your own programs, add $libdir/pkgconfig to PKG_CONFIG_PATH and $libdir to LD_LIBRARY_PATH"
fi
