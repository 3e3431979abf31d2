# shellcheck shell=bash
# Shared by the set-up scripts, which run in the project's root. Messages go to standard error, as some
# scripts print a path for their caller.
set -euo pipefail

# shellcheck disable=SC2034 # the scripts that source this file use it
cache=$(realpath -m "${GEOTOUR_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/geotour}")

say() { echo "geotour: $*" >&2; }

die() {
	say "$@"
	exit 1
}

have() { command -v "$1" >/dev/null; }

# quietly runs a command, and shows the end of its output only if it fails.
quietly() {
	local output
	output=$("$@" 2>&1 </dev/null) && return
	tail -n 20 <<<"$output" >&2
	return 1
}

# conda_client prints the name of an installed conda client, or fails.
conda_client() {
	local client
	for client in micromamba mamba conda; do
		have "$client" && echo "$client" && return
	done
	return 1
}
