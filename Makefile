GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
FUZZTIME ?= 30s

.PHONY: build generate test test-long lint fuzz bench demo dist

build:
	go build -o etlgen ./cmd/etlgen

# The example project: metadata/ to out/.
generate:
	go run ./cmd/etlgen generate

test:
	go run ./internal/tools/suite -count=1 -timeout 60m ./...

# More seeds, and a hundred faults of each kind.
test-long:
	ETLGEN_LONG=1 go run ./internal/tools/suite -count=1 -timeout 6h ./...

lint:
	@unformatted=$$(gofmt -l .); [ -z "$$unformatted" ] || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	$(GOLANGCI_LINT) run ./...

fuzz:
	@set -e; for file in $$(grep -rl --include='*_test.go' '^func Fuzz' .); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z0-9]*\).*/\1/p' $$file); do \
			echo $$target; go test $$(dirname $$file) -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s; \
		done; \
	done

bench:
	go run ./internal/tools/suite -count=1 -timeout 6h -run '^$$' -bench '$(or $(BENCH),.)' -benchtime 1x ./internal/e2e/bench
	go run ./internal/tools/suite -count=1 -timeout 6h -run '^$$' -bench '$(or $(BENCH),.)' -benchtime 5x -p 1 ./internal/delivery ./cmd/etlgen

# The example project from end to end, in a database of its own on the server of ETLGEN_DSN or in a container.
demo: build
	go run ./internal/tools/demo ./etlgen

# Archives in dist/. `make dist VERSION=v1.2.3 PLATFORMS=linux/amd64` narrows it.
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

dist:
	go run ./internal/tools/dist -version $(VERSION) -to dist $(PLATFORMS)
