# docs/building.md describes the targets. Each installs what it lacks, and says so.

# auto: build with CUDA if CUDA 12 headers are present or can be fetched. yes: or fail. no: never.
WITH_CUDA ?= auto

VERSION := $(shell sed -n 's/^const Version = "\(.*\)"/\1/p' vrp/solve/solve.go)
NAME := geotour-$(VERSION)
LIBRARY := build/libgeotour.so
# The C interface only grows, so the soname does not follow the version.
SONAME := libgeotour.so.0
PLUGIN := dist/$(NAME).zip

# These expand inside recipes, after `toolchain` has written the file.
CUDA_INCLUDE = $(shell cat build/cuda-include)
CUDA_ENV = $(if $(CUDA_INCLUDE),CGO_CFLAGS="$(or $(CGO_CFLAGS),-O2 -g) '-I$(CUDA_INCLUDE)' -Wno-deprecated-declarations")
TAGS = $(if $(CUDA_INCLUDE),-tags cuda)

export CGO_ENABLED := 1
# On arm64 Go would fuse multiplications and additions, in its own sines too, which changes last bits.
UNFUSED := -gcflags=all=-d=fmahash=qn
# Programs then hold no path of the build, and copies of the source share Go's cache.
export GOFLAGS := $(filter-out -trimpath,$(shell go env GOFLAGS 2>/dev/null)) -trimpath
ifeq ($(shell go env GOARCH 2>/dev/null),arm64)
GOFLAGS += $(UNFUSED)
endif

.PHONY: all run install uninstall dist plugin windows macos test test-go test-opencl test-arm64 test-qgis test-qgis-conda screenshots test-install test-windows stress mpi lint ptx promise bench clean toolchain
.NOTPARALLEL:

all: build/geotour $(LIBRARY) build/geotour.h build/geotour_decoder.cuh build/NOTICES

toolchain:
	@command -v go >/dev/null || { echo "geotour: Go is not on the PATH" >&2; exit 1; }
	@scripts/packages.sh ca-certificates gcc libc6-dev pkg-config libgeos-dev
	@go list -m >/dev/null || { echo "geotour: this needs $$(grep '^go ' go.mod) or newer" >&2; exit 1; }
	@mkdir -p build
	@scripts/cuda.sh '$(WITH_CUDA)' >build/cuda-include

# `toolchain` is phony, so Go is always asked, and it knows best what has changed.
build/geotour: toolchain
	$(CUDA_ENV) go build $(TAGS) -buildvcs=false -o $@ ./cmd/geotour

$(LIBRARY): toolchain
	$(CUDA_ENV) go build $(TAGS) -buildvcs=false -buildmode=c-shared -o $@ \
		-ldflags "-s -w -extldflags \"-Wl,-soname,$(SONAME) '-Wl,--version-script=$(CURDIR)/cgo_export/exports.map'\"" ./cgo_export
	@rm -f build/libgeotour.h
	@ln -sf $(@F) build/$(SONAME)

build/NOTICES: toolchain
	@scripts/notices.sh $(TAGS) >$@

build/geotour.h build/geotour_decoder.cuh: build/%: cgo_export/%
	install -D -m 644 $< $@

run: build/geotour
	build/geotour compare testdata/airports.csv --depot EDDF -o build/report.html
	@echo "Open the report in a browser: $(CURDIR)/build/report.html"

# After `make`, `sudo make install` builds nothing: root has another PATH and other caches.
install: $(if $(and $(SUDO_USER),$(wildcard build/geotour),$(wildcard $(LIBRARY)),$(wildcard build/NOTICES)),,all)
install uninstall:
	@scripts/install.sh $@ $(VERSION) $(SONAME)

dist:
	@scripts/dist.sh $(NAME)

plugin: $(LIBRARY) build/NOTICES
	@scripts/plugin.sh $(PLUGIN) $^

windows: toolchain
	@scripts/windows.sh $(if $(CUDA_INCLUDE),'$(CUDA_INCLUDE)')
	@scripts/plugin.sh dist/$(NAME)-windows.zip $(addprefix build/windows/,geotour.dll geotour.exe NOTICES sdk)

macos:
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build $(UNFUSED) -buildvcs=false -o build/macos/geotour ./cmd/geotour

mpi: $(LIBRARY)
	@scripts/packages.sh libopenmpi-dev openmpi-bin
	mpicc -std=c11 -O2 -Icgo_export cgo_export/mpi/*.c -o build/geotour-mpi -Lbuild -lgeotour -Wl,-rpath,'$$ORIGIN' -lm

# The race detector allows no other build mode that GOFLAGS may name.
RACE_TEST := go test -race -buildmode=default -count=1

test: test-qgis test-go test-opencl

# -count=1, as Go's test cache does not see the programs that tests compile and run.
test-go: all
	@scripts/packages.sh gfortran gdal-bin
	$(CUDA_ENV) GEOTOUR_COMMAND="$(CURDIR)/build/geotour" GEOTOUR_LIBRARY="$(CURDIR)/$(LIBRARY)" go test $(TAGS) -count=1 ./...
	$(RACE_TEST) -short ./backend ./brkga ./cgo_export/internal/...
	$(RACE_TEST) -short -run 'Backend|StressThreads' -skip OnePath ./cgo_export ./vrp/savings ./vrp/search/... ./vrp/exact

test-opencl: build/geotour
	@$(CUDA_ENV) scripts/test-opencl.sh $(TAGS)

test-arm64:
	@scripts/packages.sh qemu-user
	CGO_ENABLED=0 GOARCH=arm64 go test $(UNFUSED) -count=1 -timeout 1h -exec qemu-aarch64 -run 'Pins/cpu' ./cmd/geotour

stress: export GEOTOUR_STRESS = 1
stress: export GEOTOUR_COMMAND = $(CURDIR)/build/geotour
stress: export GEOTOUR_DATA := $(abspath $(or $(patsubst ~/%,$(HOME)/%,$(DATA)),$(GEOTOUR_DATA)))
stress: build/geotour
	$(CUDA_ENV) go test $(TAGS) -count=1 -v -timeout 3h -run 'Stress.*($(value ONLY))' ./cgo_export
	$(if $(ONLY),,$(RACE_TEST) -timeout 1h -run StressThreads ./cgo_export)

QGIS_ENV = QT_QPA_PLATFORM=offscreen GEOTOUR_COMMAND="$(CURDIR)/build/geotour" \
	GEOTOUR_LIBRARY="$(CURDIR)/$(LIBRARY)" GEOTOUR_PLUGIN_ZIP="$(CURDIR)/$(PLUGIN)"

test-qgis: all plugin
	@scripts/packages.sh qgis python3-qgis python3-pytest xvfb xauth
	$(QGIS_ENV) /usr/bin/python3 -m pytest qgis_plugin/tests

test-qgis-conda: all plugin
	@scripts/packages.sh xvfb xauth
	$(QGIS_ENV) scripts/conda-qgis.sh -m pytest qgis_plugin/tests

screenshots: plugin
	@scripts/packages.sh qgis python3-qgis xvfb xauth
	rm -rf build/qgis-profiles
	GEOTOUR_PLUGIN_ZIP="$(CURDIR)/$(PLUGIN)" xvfb-run -a -s '-screen 0 2000x1000x24' qgis --nologo --noversioncheck \
		--profiles-path build/qgis-profiles --globalsettingsfile qgis_plugin/offline.ini --code qgis_plugin/screenshot.py

test-install: dist
	@scripts/test-install.sh $(NAME)

test-windows: windows build/geotour $(LIBRARY)
	@scripts/test-windows.sh dist/$(NAME)-windows.zip

lint: toolchain
	@$(CUDA_ENV) scripts/lint.sh $(if $(CUDA_INCLUDE),cuda)

ptx:
	@scripts/ptx.sh write

promise: toolchain
	GEOTOUR_PROMISE=1 go test -count=1 -run Promise ./internal/promise ./cmd/geotour ./cgo_export/internal/job

ifeq ($(filter bench,$(MAKECMDGOALS))$(DATA),bench)
$(error make bench needs DATA=FOLDER, the folder of public benchmark data; see docs/performance.md)
endif
bench: all
	@scripts/packages.sh primesieve-bin || echo "geotour: going on without primesieve" >&2
	@python=$$(scripts/tools.sh peers)/bin/python || { python=; echo "geotour: going on without the peers" >&2; }; \
	$(CUDA_ENV) GEOTOUR_LIBRARY="$(CURDIR)/$(LIBRARY)" \
		go run $(TAGS) ./bench -data "$(patsubst ~/%,$(HOME)/%,$(DATA))" -python "$$python" -only '$(value ONLY)'

clean:
	rm -rf build dist
