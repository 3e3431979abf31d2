#!/bin/bash
# Usage: lint.sh [BUILD_TAG]
# Runs every linter, the Go ones also with the tag, and fails at the end if any found something.
. scripts/common.sh

scripts/packages.sh shellcheck
bin=$(scripts/tools.sh linters)/bin
status=0
keep_cgo_apart

lint() {
	say "${*#"$bin/"}"
	"$@" || status=1
}

lint "$bin/golangci-lint" run --allow-serial-runners --build-tags "${1:-}" ./...
if (($#)); then
	lint "$bin/golangci-lint" run --allow-serial-runners ./gpu # the one package with a file that the tag hides
fi
lint "$bin/ruff" check
lint "$bin/ruff" format --check
lint "$bin/mypy"
lint shellcheck .ci/run scripts/*.sh
exit $status
