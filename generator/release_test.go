package generator_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/testkit/gentest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// readRelease runs git on the release's commit. The test is skipped if the clone lacks it.
func readRelease(t *testing.T, args ...string) string {
	t.Helper()
	testdb.FirstRelease.Require(t)
	output, err := exec.Command("git", append([]string{"-C", testdb.Root()}, args...)...).Output()
	require.NoError(t, err)
	return string(output)
}

// requireReleaseGenerates proves that a case is valid metadata for the release.
func requireReleaseGenerates(t *testing.T, metadata string) {
	t.Helper()
	generate := exec.Command(testdb.FirstRelease.Program(t), "generate")
	generate.Dir = t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(generate.Dir, "metadata"), os.DirFS(metadata)))
	output, err := generate.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func TestExamplesOfTheReleaseStillGenerate(t *testing.T) {
	tomlBlock, blocks := regexp.MustCompile("(?s)```toml\n(.*?)```"), 0
	for _, page := range strings.Fields(readRelease(t, "ls-tree", "--name-only", string(testdb.FirstRelease), "README.md", "docs/")) {
		var metadata string
		for _, match := range tomlBlock.FindAllStringSubmatch(readRelease(t, "show", string(testdb.FirstRelease)+":"+page), -1) {
			metadata += match[1]
			blocks++
		}
		if metadata != "" {
			t.Run(filepath.Base(page), func(t *testing.T) { gentest.DeployScript(t, gentest.Load(t, metadata)) })
		}
	}
	assert.Equal(t, 19, blocks, "the TOML examples in the release's docs")
}

func TestEveryKeyOfTheReleaseStillGenerates(t *testing.T) {
	const folder = "testdata/release"
	project, err := model.Load(os.DirFS(folder), folder)
	require.NoError(t, err)
	gentest.DeployScript(t, project)
	requireReleaseGenerates(t, folder)
}

// jsonSchema is the part of `etlgen schema` that says what a file may contain.
type jsonSchema struct {
	Type                 string
	Enum                 []string
	AnyOf                []jsonSchema
	Items                *jsonSchema
	Properties           map[string]jsonSchema
	AdditionalProperties json.RawMessage // false, or a schema
}

// allowed lists each key with each type or listed value that it takes, as in ".source.*.delivery = full".
func (s jsonSchema) allowed(path string) (all []string) {
	if s.Type != "" {
		all = append(all, path+" is "+s.Type)
	}
	for _, value := range s.Enum {
		all = append(all, path+" = "+value)
	}
	for _, choice := range s.AnyOf {
		all = append(all, choice.allowed(path)...)
	}
	if s.Items != nil {
		all = append(all, s.Items.allowed(path+"[]")...)
	}
	for key, property := range s.Properties {
		all = append(all, property.allowed(path+"."+key)...)
	}
	if named := (jsonSchema{}); json.Unmarshal(s.AdditionalProperties, &named) == nil {
		all = append(all, named.allowed(path+".*")...)
	}
	return all
}

func TestFormatStillHasEverythingOfTheRelease(t *testing.T) {
	allowed := func(text []byte, err error) []string {
		require.NoError(t, err)
		var root jsonSchema
		require.NoError(t, json.Unmarshal(text, &root))
		return root.allowed("")
	}
	for _, release := range testdb.Releases {
		released := allowed(exec.Command(release.Program(t), "schema").Output())
		require.Contains(t, released, ".source.*.columns[].spelling = din5008")
		assert.Subset(t, allowed(model.JSONSchema()), released, release)
	}
}

// Each case is metadata that the release took and that is an error now. Its message must give the step in CHANGELOG.md.
func TestMetadataThatMustChangeSaysHow(t *testing.T) {
	const (
		source = "[source.S]\ndelivery = 'delta'\nkey = 'No'\n"
		target = "[target.T]\ndelivery = 'delta'\nkey = 'No'\nselect = 'SELECT No FROM dbo.S'\n"
		number = "\ncolumns = [{ name = 'No', type = 'int' }]"
		xml    = source + "format = 'xml'\nrows = '/a/b'\n"
	)
	for name, c := range map[string]struct{ metadata, step string }{
		"on_delete of a delta":        {target + "load = { table = 'dbo.T', on_delete = 'delete' }" + number, "remove it"},
		"check named stale":           {source + "check = [{ name = 'stale', where = '1 = 0' }]" + number, "rename the check"},
		"check named change_time":     {source + "check = [{ name = 'change_time', where = '1 = 0' }]" + number, "rename the check"},
		"letters in braces":           {source + "files = '{new}.csv'" + number, `write it as \{`},
		"digits in braces":            {source + "files = 'part{1}.csv'" + number, `write it as \{`},
		"one date field in braces":    {source + "files = '{d}.csv'" + number, `write it as \{`},
		"open brace":                  {source + "files = 'a{.csv'" + number, `write it as \{`},
		"unused time zone":            {source + "time_zone = 'CET'" + number, `write a name such as "W. Europe Standard Time"`},
		"identity on a linked server": {target + "load = { table = 'Far.DB.dbo.T', identity = 'Id' }" + number, "load a local table"},
		"ordinal as the key": {
			source + "columns = [{ name = 'No', type = 'int', from = '#ordinal' }]",
			`under a new name, with key = [] or delivery = "append"`,
		},
		"XML function": {xml + `columns = [{ name = 'No', type = 'int', from = 'c[starts-with(@k, "x")]' }]`, "it has contains, substring"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			require.NoError(t, os.WriteFile(filepath.Join(folder, "a.toml"), []byte(c.metadata), 0o644))
			_, err := model.Load(os.DirFS(folder), "")
			require.ErrorContains(t, err, c.step)
			requireReleaseGenerates(t, folder)
		})
	}
}
