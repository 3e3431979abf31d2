#!/bin/bash
# Usage: test-opencl.sh [GO_TEST_FLAG...]
# Runs the kernels' tests on PoCL, which is OpenCL on the CPU: on the system's, or else on conda-forge's.
. scripts/common.sh

# Prints the number of a CPU device that can run kernels. Such a one has no "lacks", which would follow its driver.
cpu_device() {
	build/geotour devices --json | tr -d ' \n' |
		grep -oP '"number":\K\d+(?=,"api":"opencl","type":"cpu",[^}]*"driver":"[^"]*"\})' | head -n 1
}

if ! GEOTOUR_DEVICE=$(cpu_device); then
	if ! conda_client >/dev/null && [[ -z ${CI:-} ]]; then
		say "skipping the kernels' tests: they need PoCL 7, or a conda client to fetch it"
		exit
	fi
	pocl=$(scripts/tools.sh pocl)
	export OCL_ICD_VENDORS=$pocl/etc/OpenCL/vendors LD_LIBRARY_PATH=$pocl/loader${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
	mkdir -p "$pocl/loader"
	ln -sf ../lib/libOpenCL.so.1 "$pocl/loader" # alone, as its neighbours would replace the system's libraries
	GEOTOUR_DEVICE=$(cpu_device) || die "PoCL offers no device that can run kernels: $(build/geotour devices)"
fi
export GEOTOUR_DEVICE GEOTOUR_NEED_GPU=1 POCL_CACHE_DIR=$cache/pocl-kernels RAPID_CHECKS=${RAPID_CHECKS:-25}

tests=(
	FillEqualsThePlainRecipeToTheBit
	NearestEqualsScan QuadrantsEqualScan
	BothWaysEqualTheTextbook TablesEqualTheTextbook BackendsAgreeOnManyStops
	CardChoosesTheHostsCandidates CardPlaysTheHostsRounds
	EveryBackendGivesOnePlan ChainsWithOverloadsGiveOnePlanOnEveryBackend
	PrimeCounts Trapezoid Schroedinger
	PinsOnEachBackend
)
# Near go test's own deadline, rapid would pass after one slow check.
timeout 30m go test "$@" -count=1 -timeout 0 -run "^Test($(IFS='|' && echo "${tests[*]}"))\$/gpu" \
	./vrp/search/internal/{richvrp,sisr,lk,cvrp} ./vrp/savings ./vrp/internal/neighbours ./geo/matrix \
	./internal/app/calibrate ./cmd/geotour
