package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func dependencies(t *testing.T, packages ...string) string {
	output, err := exec.CommandContext(t.Context(), "go", append([]string{"list", "-deps"}, packages...)...).Output()
	require.NoError(t, err)
	return "\n" + string(output)
}

func TestBinaryHasNothingThatOnlyTestsNeed(t *testing.T) {
	binary, tests := dependencies(t, "."), dependencies(t, "-test", "../../...")
	for _, name := range []string{
		"\ntesting\n", "/internal/testkit/", "/internal/tools/", "stretchr/testify", "rogpeppe/go-internal",
		"antchfx/", "santhosh-tekuri/jsonschema",
	} {
		assert.True(t, strings.Contains(tests, name), "nothing uses %s any more", name)
		assert.False(t, strings.Contains(binary, name), "the binary contains %s", name)
	}
}

func TestGeneratorNeedsNoDatabase(t *testing.T) {
	generator := dependencies(t, "../../generator/...", "../../templates")
	for _, name := range []string{"etlgen/internal/", "go-mssqldb"} {
		assert.False(t, strings.Contains(generator, name), "the generator imports %s", name)
	}
}

func TestFileReadersNeedNoDatabase(t *testing.T) {
	readers := dependencies(t, "../../internal/ingest")
	for _, name := range []string{"/internal/db\n", "/internal/delivery\n", "go-mssqldb"} {
		assert.False(t, strings.Contains(readers, name), "the readers import %s", name)
	}
}
