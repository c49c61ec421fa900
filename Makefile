# A thin front for CMake. `make bench ONLY="jobs anomaly" FLAGS="--scale 0.1"` picks and shrinks.
VENV := build/venv
# Some tests mostly wait for the disk.
JOBS := $(shell expr $$(nproc) + 1)
SECONDS := 600

.PHONY: all demo jar test test-cluster test-sanitize test-threads fuzz bench lint docs package \
        test-packages clean

all: build/packages.stamp build/build.ninja
	@cmake --build --preset release

demo: all
	@cmake --build --preset release --target bench_make_data
	@scripts/run-examples build $(ONLY)

test: all build/jvm.stamp $(VENV)/dev.stamp
	cmake --build --preset release --target test_programs
	ctest --preset release -j $(JOBS)

jar: all build/jvm.stamp
	cmake --build --preset release --target jar_contents
	mvn --quiet -f jvm/pom.xml -pl jar -am package

test-cluster: jar
	mvn -f jvm/tests/pom.xml $(if $(ONLY),-pl $(ONLY) -am) --fail-at-end package

test-sanitize: build/packages.stamp build/jvm.stamp $(VENV)/dev.stamp
	cmake --preset sanitize
	cmake --build --preset sanitize --target test_programs
	ctest --preset sanitize -j $(JOBS)

test-threads: build/packages.stamp $(VENV)/dev.stamp
	cmake --preset threads
	cmake --build --preset threads
	ctest --preset threads -j $(JOBS)

fuzz: all $(VENV)/dev.stamp
	scripts/install-packages scripts/packages-fuzz.txt
	cmake --preset fuzz
	cmake --build --preset fuzz
	$(VENV)/bin/python -m pytest -q -p no:cacheprovider --basetemp build/fuzz/written \
	    tests/cli/test_pmml_*.py tests/cli/test_language.py tests/cli/test_planner.py
	scripts/fuzz $(SECONDS) $(ONLY)

bench: all build/jvm.stamp $(VENV)/bench.stamp
	@set -e; for file in $(if $(ONLY),$(ONLY:%=bench/%.py),bench/*.py); do \
	    echo "== $$file"; $(VENV)/bin/python $$file $(FLAGS); done

lint: all build/jvm.stamp $(VENV)/dev.stamp $(VENV)/bench.stamp
	scripts/install-packages scripts/packages-lint.txt
	PATH="$(CURDIR)/$(VENV)/bin:$$PATH" scripts/lint

docs: all
	build/trotter functions --markdown > build/functions.md
	mv build/functions.md docs/functions.md

package: all
	cmake --build --preset release --target package

test-packages: package $(VENV)/dev.stamp
	scripts/install-packages scripts/packages-packaging.txt
	$(VENV)/bin/python -m pytest -q -p no:cacheprovider tests/packages

clean:
	rm -rf build

build/packages.stamp: scripts/packages.txt
	@scripts/install-packages $<
	@mkdir -p build && touch $@

build/build.ninja: | build/packages.stamp
	cmake --preset release

build/jvm.stamp: scripts/packages-jvm.txt | build/build.ninja
	scripts/install-packages $<
	cmake --preset release
	@touch $@

$(VENV)/bin/pip:
	python3 -c 'import ensurepip' 2>/dev/null || echo python3-venv | scripts/install-packages -
	python3 -m venv $(VENV)

$(VENV)/dev.stamp: requirements-dev.txt scripts/packages-test.txt | $(VENV)/bin/pip
	scripts/install-packages scripts/packages-test.txt
	$(VENV)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

$(VENV)/bench.stamp: bench/requirements.txt | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@
