package main

import (
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/internal/scaffold"
	"github.com/etlgen/etlgen/internal/terminal"
	"github.com/etlgen/etlgen/templates"
)

func newTemplatesCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "templates [NAME...]",
		Short: "List the built-in templates, print some, or copy them for editing",
		Long: `Without a name, lists the built-in templates. With names, prints them, or copies them to the folder
that --templates names. There they replace the built-in ones for every command that is given that folder.`,
		Example: `  etlgen templates
  etlgen templates layers/current --templates house    # then edit house/layers/current.sql.tmpl
  etlgen generate --templates house`,
		RunE: func(_ *cobra.Command, names []string) error { return a.showTemplates(names) },
	}
}

func (a *app) showTemplates(names []string) error {
	if len(names) == 0 {
		terminal.Println(strings.Join(templates.Files(), "\n"))
		return nil
	}
	files := scaffold.Files{}
	for _, name := range names {
		found := templates.Find(name)
		if len(found) == 0 {
			return usageError("there is no template %s; `etlgen templates` lists them", name)
		} else if len(found) > 1 {
			return usageError("%s could mean %s; give its folder too", name, strings.Join(found, " or "))
		}
		text, err := fs.ReadFile(templates.BuiltIn, found[0])
		if err != nil {
			return err
		}
		if a.templates == "" {
			terminal.Printf("%s", text)
		} else {
			files[found[0]] = text
		}
	}
	if err := files.Write(a.templates); err != nil {
		return err
	}
	for _, path := range files.Paths(a.templates) {
		terminal.Printf("Wrote %s.\n", path)
	}
	return nil
}
