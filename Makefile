# `go run` builds each tool once and keeps it in the build cache.
LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
SQLC := CGO_ENABLED=0 go run github.com/sqlc-dev/sqlc/cmd/sqlc@v1.31.1
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: test test-race programs lint generate generated fuzz release test-release fixture

# Every test, with none skipped. The tests fetch the builds that they need.
test: programs
	REPRODESK_TEST_PROGRAMS=required go test -timeout 40m ./...

# The same under the race detector. It is slow, so CI leaves it out.
test-race: programs
	REPRODESK_TEST_PROGRAMS=required go test -race -timeout 60m ./...

install = { $(SUDO) apt-get update -qq && $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(1); }
programs:
	@command -v chromium >/dev/null || $(call install,chromium fonts-dejavu-core)
	@PATH="$$PATH:/usr/sbin" command -v pgbouncer >/dev/null || $(call install,pgbouncer)

lint:
	go vet ./...
	$(LINT) run ./...

generate:
	go tool templ generate -path web
	$(SQLC) generate

# Fails where generated code is out of date.
generated:
	go tool templ generate -path web -check
	$(SQLC) diff

# Runs each fuzz target for FUZZTIME. `make test` runs their seeds alone.
FUZZTIME := 20s
fuzz:
	@grep -rEo --include='*_test.go' '^func Fuzz\w+' . | while IFS=': ' read -r file _ name; do \
		go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x "$$(dirname "$$file")" || exit; done

# Archives in dist/. Needs GNU tar and coreutils.
VERSION ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
release:
	.ci/release "$(VERSION)" $(PLATFORMS)

# Installs the last commit in each documented way, and runs it with empty caches. As root, also as nobody.
test-release:
	go test -tags release ./cmd/reprodesk -run '^TestRelease' -count 1 -timeout 90m -v

# Keeps this release's backup, scenario folder and API, which every later one must honour.
fixture:
	go test -tags fixture ./cmd/reprodesk -run '^TestMakeFixture$$' -count 1 -timeout 30m -args -release "$(VERSION)"
	cp docs/openapi.json web/api/testdata/promised.json
