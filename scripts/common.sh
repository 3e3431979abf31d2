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

# keep_cgo_apart keeps cgo's cached output to this state of this checkout. Linters open the files that its line
# directives name, and with -trimpath those would be of whichever copy of the source came first.
keep_cgo_apart() {
	local state
	[[ ${CGO_CPPFLAGS:-} != *GEOTOUR_CHECKOUT* ]] || return 0
	state=$({ pwd && git status --porcelain && git diff HEAD; } 2>/dev/null | cksum) || true # a tarball has no git
	export CGO_CPPFLAGS="${CGO_CPPFLAGS:-} -DGEOTOUR_CHECKOUT=${state% *}"
}

# conda_client prints the name of an installed conda client, or fails.
conda_client() {
	local client
	for client in micromamba mamba conda; do
		have "$client" && echo "$client" && return
	done
	return 1
}
