#!/bin/bash
# Usage: packages.sh PACKAGE...
# Installs those of the Debian or Ubuntu packages whose programs or files are missing.
. scripts/common.sh

has_module() { /usr/bin/python3 -c "import importlib.util as u, sys; sys.exit(not u.find_spec('$1'))" 2>/dev/null; }

# Looking for what a package brings, not for its name, also accepts tools that came some other way.
is_present() {
	case $1 in
	ca-certificates) [[ -s /etc/ssl/certs/ca-certificates.crt ]] || ! have apt-get ;;
	gcc-mingw-w64-x86-64-win32) have x86_64-w64-mingw32-gcc ;;
	gdal-bin) have ogrinfo ;;
	libc6-dev) [[ -e /usr/include/stdlib.h ]] ;;
	libgeos-dev) pkg-config --exists geos 2>/dev/null ;;
	libopenmpi-dev) mpicc -E -x c /dev/stdin <<<'#include <mpi.h>' &>/dev/null ;;
	openmpi-bin) have mpirun ;;
	primesieve-bin) have primesieve ;;
	python3-pip) python3 -m pip --version &>/dev/null ;;
	python3-pytest) has_module pytest ;;
	python3-qgis) has_module qgis ;;
	qemu-user) have qemu-aarch64 ;;
	qgis) have qgis_process ;;
	wine64) have wine64 || [[ -x /usr/lib/wine/wine64 ]] || { have wine && ! have apt-get; } ;;
	xvfb) have xvfb-run ;;
	*) have "$1" ;;
	esac
}

missing=()
for package; do
	is_present "$package" || missing+=("$package")
done
((${#missing[@]})) || exit 0

have apt-get || die "this system has no apt-get; install its equivalents of these Debian packages: ${missing[*]}"
by_hand="as root, run: apt-get update && apt-get install --no-install-recommends ${missing[*]}"
as_root=()
if ((EUID != 0)); then
	have sudo || die "packages are missing, and installing them needs root or sudo; $by_hand"
	as_root=(sudo)
fi
apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=300)

say "installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
"${as_root[@]}" true || die "sudo refused; $by_hand"
quietly "${apt[@]}" update || say "not every package list could be updated; going on with those at hand"
quietly "${apt[@]}" install --no-install-recommends "${missing[@]}" || die "the installation failed; $by_hand"
