package model_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"github.com/etlgen/etlgen/generator/model"
)

func load(text string) (*model.Project, error) {
	return model.Load(fstest.MapFS{"a.toml": {Data: []byte(text)}}, "")
}

// TestInvalid compares the messages for each archive with its last file. ETLGEN_UPDATE=1 rewrites that.
func TestInvalid(t *testing.T) {
	names, _ := filepath.Glob("../../testdata/invalid/*.txtar")
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			folder := fstest.MapFS{}
			for _, f := range archive.Files {
				folder[f.Name] = &fstest.MapFile{Data: f.Data}
			}
			var problems model.Problems
			if _, err = model.Load(folder, "metadata"); !errors.As(err, &problems) {
				t.Fatalf("got %v, want problems", err)
			}
			want, got := &archive.Files[len(archive.Files)-1], problems.Error()+"\n"
			if os.Getenv("ETLGEN_UPDATE") == "1" {
				want.Data = []byte(got)
				if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if got != string(want.Data) {
				t.Errorf("got:\n%swant:\n%s", got, want.Data)
			}
		})
	}
}

const small = "[source.'Größe']\ndelivery = \"full\"\nkey = [\"Id\"]\nfilter = \"\"\"\n[Id] > 0\nOR 1 = 1\"\"\"\n" +
	"columns = [{ name = \"Id\", type = \"int\" }]\n"

func TestFilesAsEditorsSaveThem(t *testing.T) {
	clean, err := load(small)
	if err != nil {
		t.Fatal(err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(small)
	for name, text := range map[string]string{"CRLF": strings.ReplaceAll(small, "\n", "\r\n"), "BOM": "\uFEFF" + small, "UTF-16": utf16} {
		if got, err := load(text); err != nil || !reflect.DeepEqual(got.Declarations(), clean.Declarations()) {
			t.Errorf("%s gives another project: %v", name, err)
		}
	}
	if _, err := load("\n# Gr\xf6\xdfe\n"); err == nil || err.Error() != "a.toml:2: this line is not UTF-8; save the file as UTF-8" {
		t.Errorf("Windows-1252 gives %v", err)
	}
}

func TestDefaultsReachDownAndGiveWay(t *testing.T) {
	source := func(name, more string) *fstest.MapFile {
		return &fstest.MapFile{Data: fmt.Appendf(nil, "[source.%s]\ndelivery = 'full'\nkey = 'A'\n%s\n"+
			"columns = [{ name = 'A', type = 'float' }, { name = 'B', type = 'float', thousands_separator = ' ' }]", name, more)}
	}
	project, err := model.Load(fstest.MapFS{
		"defaults.toml":    {Data: []byte("[defaults]\ndecimal_separator = ','\nthousands_separator = '.'")},
		"ch/defaults.toml": {Data: []byte("[defaults]\nthousands_separator = \"'\"")},
		"top.toml":         source("Top", ""),
		"ch/low/a.toml":    source("Low", ""),
		"ch/own.toml":      source("Own", "decimal_separator = '.'"),
		"json.toml":        source("Json", "format = 'json'\nrows = ['$']"),
	}, "")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"Top": ",. ", "Low": ",' ", "Own": ".' ", "Json": ". "} {
		a, b := project.Source(name).Columns[0].Reading, project.Source(name).Columns[1].Reading
		if got := a.DecimalSeparator + a.ThousandsSeparator + b.ThousandsSeparator; got != want {
			t.Errorf("%s has the separators %q, want %q", name, got, want)
		}
	}
}

func TestTooManyColumns(t *testing.T) {
	wide := func(n int) error {
		text := "[source.W]\ndelivery = 'full'\nkey = 'C0'\ncolumns = ["
		for i := range n {
			text += fmt.Sprintf("{ name = 'C%d', type = 'int' },", i)
		}
		_, err := load(text + "]")
		return err
	}
	if err := wide(506); err != nil {
		t.Error(err)
	}
	if err := wide(507); err == nil || !strings.Contains(err.Error(), "SQL Server allows 1024") {
		t.Errorf("507 columns give %v", err)
	}
}

// TestDocs loads the TOML blocks of each page as one project.
func TestDocs(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	block, blocks := regexp.MustCompile("(?s)```toml\n(.*?)```"), 0
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		var joined []byte
		for _, match := range block.FindAllSubmatch(text, -1) {
			joined = append(joined, match[1]...)
			blocks++
		}
		if _, err := load(string(joined)); err != nil {
			t.Errorf("%s:\n%v", page, err)
		}
	}
	if blocks < len(pages) {
		t.Errorf("only %d blocks on %d pages", blocks, len(pages))
	}
}

func TestSensitiveReachesTargets(t *testing.T) {
	project, err := load(`
[source.S]
delivery = "full"
key = "Id"
columns = [{ name = "Id", type = "int" }, { name = "Pay", type = "int", sensitive = true }]

[target.A]
delivery = "full"
key = "Id"
select = "SELECT Id, pay, Twice = x.Yearly * 2, 1 AS One FROM (SELECT *, COALESCE(Pay, 0) * 12 AS Yearly FROM T2.S_Current) AS x"
columns = [{ name = "Id", type = "int" }, { name = "Wage", type = "int", from = "Pay" }, { name = "Twice", type = "int" },
	{ name = "One", type = "int" }]

[source.Other]
delivery = "full"
key = "Id"
columns = [{ name = "Id", type = "int" }]

[target.B]
delivery = "full"
key = "Id"
select = "SELECT * FROM L2.A_Current"
columns = [{ name = "Id", type = "int", sensitive = false }, { name = "Wage", type = "int" }]`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, table := range project.Tables {
		for _, c := range table.Columns {
			if c.Masked {
				got = append(got, table.Name+"."+c.Name)
			}
		}
	}
	if want := []string{"S.Id", "S.Pay", "A.Id", "A.Wage", "A.Twice", "A.One", "B.Wage"}; !slices.Equal(got, want) {
		t.Errorf("sensitive: %v, want %v", got, want)
	}
}

func TestSkippingIsTheDefaultWhereItGivesTheSameResult(t *testing.T) {
	const reader = "[target.R]\ndelivery = 'full'\nkey = 'Id'\ncolumns = [{ name = 'Id', type = 'int' }]\nselect = 'SELECT Id FROM %s'"
	for settings, want := range map[string]bool{
		"":                                 true,
		"skip_unchanged = false":           false,
		"filter = '[Id] > DAY(GETDATE())'": false,
		"check = [{ name = 'C', where = '[Id] > DAY(GETDATE())' }]":           true,
		"check = [{ name = 'C', where = '[Id_E1] > DAY(GETDATE())' }]":        false,
		"check = [{ name = 'C', where = '[Id] <> [_RowNumber]' }]":            false,
		"check = [{ name = 'C', where = '1 < (SELECT COUNT(*) FROM T1.S)' }]": false,
		fmt.Sprintf(reader, "T2.S_Current"):                                   true,
		fmt.Sprintf(reader, "T1.S"):                                           false,
		"skip_unchanged = true\n" + fmt.Sprintf(reader, "T1.S"):               true,
	} {
		project, err := load("[source.S]\ndelivery = 'full'\nkey = 'Id'\ncolumns = [{ name = 'Id', type = 'int' }]\n" + settings)
		if err != nil {
			t.Fatal(err)
		}
		if got := project.Source("S").SkipUnchanged; got != want {
			t.Errorf("skips is %v with:\n%s", got, settings)
		}
	}
}

func TestSkipUnchangedFromDefaultsGivesWay(t *testing.T) {
	project, err := load(`
[defaults]
skip_unchanged = true

[source.Plain]
delivery = "full"
key = "Id"
columns = [{ name = "Id", type = "int" }, { name = "Day", type = "date", prepare = "LEFT([Day_E1], 8)" }]

[source.Clock]
delivery = "full"
key = "Id"
columns = [{ name = "Id", type = "int" }, { name = "Day", type = "date", prepare = "CONCAT(YEAR(GETDATE()), [Day_E1])" }]`)
	if err != nil {
		t.Fatal(err)
	}
	if plain, clock := project.Source("Plain").SkipUnchanged, project.Source("Clock").SkipUnchanged; !plain || clock {
		t.Errorf("Plain skips: %v, Clock skips: %v", plain, clock)
	}
}

// A column named in another case is the same column, and a misspelled one is refused.
func TestColumnsMatchInAnyCase(t *testing.T) {
	metadata := `
[source.S]
delivery = "full"
key = "ID"
columns = [{ name = "Id", type = "int" }, { name = "SYNCED", type = "date", track_changes = false }]

[hub.H]
key = ["Id"]
sources = [{ source = "s", key = ["id"] }]

[satellite.D]
parent = "hub.H"
source = "S"
columns = [%q]`
	for name, want := range map[string]string{"synced": "track_changes", "sinced": `did you mean "SYNCED"?`} {
		_, err := load(fmt.Sprintf(metadata, name))
		var problems model.Problems
		if !errors.As(err, &problems) || len(problems) != 1 || !strings.Contains(problems[0].Message, want) {
			t.Errorf("%s gives %v, want one problem with %s", name, err, want)
		}
	}
}
