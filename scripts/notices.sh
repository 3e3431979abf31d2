#!/bin/bash
# Usage: notices.sh [GO_BUILD_FLAG...]
# Prints the licences of Go and of the modules that are compiled into the command and the library.
. scripts/common.sh
shopt -s nullglob

modules=$(go list "$@" -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/geotour ./cgo_export | sort -u)

echo "geotour's command and library hold code of the following projects."
printf '\n== Go ==\n\nThe Go runtime and standard library are under the same licence as golang.org/x/sys, below.\n'
while read -r module folder; do
	files=("$folder"/{LICEN[CS]E,COPYING,NOTICE}*)
	((${#files[@]})) || die "$module has no licence file in $folder"
	printf '\n== %s ==\n\n' "$module"
	cat "${files[@]}"
done <<<"$modules"
