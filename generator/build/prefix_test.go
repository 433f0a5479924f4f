package build_test

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/testkit/gentest"
	"github.com/etlgen/etlgen/templates"
)

// unprefixed is written apart from the product's pattern, and is wider: it also finds a new role or lock.
var unprefixed = regexp.MustCompile(`([^\w#@](etl|E[01]|T[12]|L[12]|DV|etl_\w+er)\b|etlgen:).*`)

// withSettings copies a project's metadata, adds a [project] section and makes the replacement that goes with it.
func withSettings(t *testing.T, folder fs.FS, settings string, old *regexp.Regexp, replacement string) fs.FS {
	copied := fstest.MapFS{"settings.toml": {Data: []byte("[project]\n" + settings)}}
	require.NoError(t, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(folder, name)
		if !strings.Contains(settings, "variables") || !strings.Contains(string(text), "create = true") { // such a table has a fixed name
			text = old.ReplaceAll(text, []byte(replacement))
		}
		copied[name] = &fstest.MapFile{Data: text}
		return err
	}))
	return copied
}

func generate(t *testing.T, project *model.Project) (*generator.Generator, []script.File) {
	g := gentest.Open(t, project, gentest.Folders(t))
	set, err := templates.Load("", project.Prefix)
	require.NoError(t, err)
	plan, err := g.Chain.Pending(g.Database.Tables)
	require.NoError(t, err)
	require.NoError(t, g.Chain.Append("initial", plan, set))
	files, err := script.Files(set, g.Database, g.Chain.Migrations())
	require.NoError(t, err)
	return g, files
}

// everyProjectWith loads the projects that have no [project] section of their own through withSettings.
func everyProjectWith(t *testing.T, settings, old, replacement string) map[string]*model.Project {
	all := map[string]*model.Project{}
	for name, folder := range projects(t) {
		plain, err := model.Load(folder, name)
		require.NoError(t, err)
		if plain.Prefix == "" && plain.Variables == nil {
			all[name], err = model.Load(withSettings(t, folder, settings, regexp.MustCompile(old), replacement), name)
			require.NoError(t, err)
		}
	}
	return all
}

// A template that passes a table's name to `text` cuts its variable in two, and the deploy then misses it. Path.Text does not.
func TestVariablesInTableNamesStayWhole(t *testing.T) {
	inCode := regexp.MustCompile(`.*\[\$' \+ N'\(Part\).*`)
	for name, project := range everyProjectWith(t, "variables = ['Part']", `\b(dbo|crm|erp|dw)\.`, "$$(Part)$1.") {
		for _, m := range gentest.Open(t, project, gentest.Folders(t)).Database.Modules {
			require.Empty(t, inCode.FindString(string(m.Definition)), "%s: %s", name, m.Name)
		}
	}
}

func TestEveryNameTakesThePrefix(t *testing.T) {
	for name, project := range everyProjectWith(t, "schema_prefix = 'fin_'", `\b(etl|E[01]|T[12]|L[12]|DV)\b`, "fin_$1") {
		_, files := generate(t, project)
		for _, file := range files {
			found := unprefixed.FindString(strings.ReplaceAll(file.Path+"\n"+file.Text, "'fin_etlgen:", ""))
			require.Empty(t, found, "%s: %s has a name without the prefix", name, file.Path)
		}
	}
}

// This reaches the templates that no project above renders, such as those of later migrations.
func TestEveryTemplateTakesThePrefix(t *testing.T) {
	for _, file := range templates.Files() {
		text, err := fs.ReadFile(templates.BuiltIn, file)
		require.NoError(t, err)
		require.Empty(t, unprefixed.FindString(strings.ReplaceAll(tsql.Prefix("fin_").Apply(string(text)), "'fin_etlgen:", "")), file)
	}
}

func TestPrefixLeavesTheUsersTextAlone(t *testing.T) {
	g, _ := generate(t, gentest.Load(t, `
		project.schema_prefix = "fin_"
		[target.T2]
		description = "From etl.Feed"
		delivery = "full"
		key = ["L1"]
		select = "SELECT L1 FROM [etl].[Feed] JOIN T2.Other AS DV ON DV.Kind = N'E1'"
		columns = [{ name = "L1", type = "nvarchar(9)" }]`))
	var all strings.Builder
	for _, m := range g.Database.Modules {
		all.WriteString(string(m.Definition))
	}
	require.Contains(t, all.String(), "SELECT L1 FROM [etl].[Feed] JOIN T2.Other AS DV ON DV.Kind = N'E1'")
	require.Contains(t, all.String(), "[fin_L2].[T2]")
	require.NotContains(t, all.String(), ".[fin_")
	require.Contains(t, g.Chain.Links[0].SQL, "From etl.Feed")
}
