package model_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/model"
)

// schemaValidator checks TOML as an editor does.
func schemaValidator(t *testing.T) func(text string) error {
	text, err := model.JSONSchema()
	require.NoError(t, err)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("etlgen.schema.json", document))
	compiled, err := compiler.Compile("etlgen.schema.json")
	require.NoError(t, err)
	return func(text string) error {
		var file map[string]any
		require.NoError(t, toml.Unmarshal([]byte(text), &file))
		asJSON, err := json.Marshal(file)
		require.NoError(t, err)
		instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
		require.NoError(t, err)
		return compiled.Validate(instance)
	}
}

func TestJSONSchemaAcceptsTheExamples(t *testing.T) {
	validate := schemaValidator(t)
	for _, pattern := range []string{"metadata/*.toml", "examples/*/metadata/*.toml", "internal/scaffold/project/metadata/*.toml"} {
		files, err := filepath.Glob("../../" + pattern)
		require.NoError(t, err)
		require.NotEmpty(t, files, pattern)
		for _, file := range files {
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			assert.NoError(t, validate(string(text)), file)
		}
	}
}

func TestJSONSchemaFindsMistakes(t *testing.T) {
	validate := schemaValidator(t)
	const source = "[source.A]\ndelivery = 'full'\nkey = 'Id'\n"
	for text, want := range map[string]string{
		"[sources.A]":                  "'sources' not allowed",
		"[defaults]\nhistory = 'scd3'": "must be one of 'scd2', 'scd1'",
		"[defaults]\nround = 'yes'":    "want boolean",
		source:                         "missing property 'columns'",
		source + "columns = [{ name = 'Id', type = 'int', from = true }]":    "/columns/0/from",
		source + "columns = [{ name = 'Id', type = 'int', requird = true }]": "'requird' not allowed",
	} {
		assert.ErrorContains(t, validate(text), want, text)
	}
}
