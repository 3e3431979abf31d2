#!/bin/bash
# Usage: conda-qgis.sh ARGUMENT...
# Runs the Python of conda-forge's QGIS, fetching that first if need be.
. scripts/common.sh

CONDA_PREFIX=$(scripts/tools.sh qgis)
export CONDA_PREFIX PATH=$CONDA_PREFIX/bin:$PATH

# These tell QGIS, GDAL and PROJ where their data is. They read variables that may not be set.
set +eu
for script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do
	# shellcheck source=/dev/null
	. "$script"
done
exec python "$@"
