name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: SQL Server ${{ matrix.version }}
    runs-on: ubuntu-22.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        version: ["2017", "2022"]
    env:
      ETLGEN_TEST_IMAGE: mcr.microsoft.com/mssql/server:${{ matrix.version }}-latest
      ETLGEN_REQUIRE_SERVER: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the upgrade test builds the release from its commit
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Install sqlcmd
        run: go install github.com/microsoft/go-sqlcmd/cmd/modern@v1.10.0 && mv "$(go env GOPATH)/bin/modern" "$(go env GOPATH)/bin/sqlcmd"
      - run: bash .ci/run
