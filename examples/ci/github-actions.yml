# Copy to .github/workflows/etl.yml. On each pull request it checks that out/ is what the metadata gives, comments
# with the changes and their hazards, and fails on data loss unless the pull request has the label allow-data-loss.
# A second job runs the project's test cases on a SQL Server that lives only as long as the job.
name: ETL review

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read
  pull-requests: write

env:
  ETLGEN_VERSION: latest # pin the version that wrote out/

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # the merge commit and its first parent, the target branch

      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false

      - name: Install etlgen
        run: go install "github.com/etlgen/etlgen/cmd/etlgen@$ETLGEN_VERSION"

      - name: Check the generated SQL and the migrations
        run: etlgen generate --check

      - name: Describe the change
        run: etlgen diff HEAD^1 --format markdown | tee "$RUNNER_TEMP/etl.md" >> "$GITHUB_STEP_SUMMARY"
        shell: bash

      - name: Comment on the pull request
        # A fork's token may not comment; the job's summary has the same text.
        if: github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: head -c 60000 "$RUNNER_TEMP/etl.md" | gh pr comment "$NUMBER" --body-file - --edit-last --create-if-none

      - name: Refuse data loss
        if: ${{ !contains(github.event.pull_request.labels.*.name, 'allow-data-loss') }}
        run: etlgen diff HEAD^1 --fail-on data-loss

  test:
    runs-on: ubuntu-latest
    services:
      sqlserver:
        image: mcr.microsoft.com/mssql/server:2022-latest
        env:
          ACCEPT_EULA: "Y"
          MSSQL_SA_PASSWORD: Throwaway-${{ github.run_id }}
        ports:
          - 127.0.0.1:1433:1433
        options: >-
          --health-cmd "grep -q 'Recovery is complete' /var/opt/mssql/log/errorlog"
          --health-interval 3s --health-retries 60
    steps:
      - uses: actions/checkout@v4

      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false

      - name: Install etlgen
        run: go install "github.com/etlgen/etlgen/cmd/etlgen@$ETLGEN_VERSION"

      - name: Run the test cases
        run: etlgen test
        env:
          ETLGEN_DSN: server=127.0.0.1;user id=sa;password=Throwaway-${{ github.run_id }}
