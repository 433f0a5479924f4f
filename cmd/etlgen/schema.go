package main

import (
	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/terminal"
)

func newSchemaCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of the metadata, for editors",
		Long: `An editor with TOML support completes and checks a metadata file whose first line names the schema:

  #:schema ../etlgen.schema.json`,
		Example: "  etlgen schema > etlgen.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			text, err := model.JSONSchema()
			if err == nil {
				_, err = terminal.Stdout().Write(text)
			}
			return err
		},
	}
}
