package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryPipelineReviewsAndTests(t *testing.T) {
	pipelines, _ := filepath.Glob("../../examples/ci/*.yml")
	require.NotEmpty(t, pipelines)
	for _, path := range pipelines {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, step := range []string{": etlgen generate --check", "--fail-on data-loss", "mssql/server", "ETLGEN_DSN: ", ": etlgen test"} {
			assert.Contains(t, string(text), step, path)
		}
	}
}
