package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/db"
)

func (a *app) setPrefix(text string) error {
	prefix, err := model.ParsePrefix(text)
	a.schemaPrefix = &prefix
	return err
}

// chooseProject sets the schema prefix of the command's queries, from --schema-prefix or else from the metadata.
// If the metadata cannot be read, the command fails when it connects.
func (a *app) chooseProject(cmd *cobra.Command) {
	var prefix tsql.Prefix
	switch {
	case a.schemaPrefix != nil:
		prefix = *a.schemaPrefix
	case a.connectionString() == "":
	case isFolder(a.metadata):
		prefix, a.prefixErr = model.LoadPrefix(os.DirFS(a.metadata), a.metadata)
	case cmd.Flags().Changed("metadata"):
		a.prefixErr = usageError("there is no folder %s, which --metadata names", a.metadata)
	}
	cmd.SetContext(db.WithPrefix(cmd.Context(), prefix))
}

// verifyPrefix refuses a --schema-prefix that contradicts the metadata or the script which a command works from.
func (a *app) verifyPrefix(prefix tsql.Prefix, origin string) error {
	if given := a.schemaPrefix; given != nil && *given != prefix {
		return usageError("--schema-prefix is %q, but %s has %s", *given, origin, prefix.Setting())
	}
	return nil
}
