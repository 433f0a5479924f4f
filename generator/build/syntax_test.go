package build_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/sqlc-dev/teesql/parser"

	"github.com/etlgen/etlgen/generator/build"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/templates"
)

// projects are the examples and the projects of the server scripts.
func projects(t *testing.T) map[string]fs.FS {
	all := map[string]fs.FS{"example": os.DirFS("../../metadata"), "xml": os.DirFS("../../examples/xml/metadata")}
	scripts, _ := filepath.Glob("../../testdata/server/*.txtar")
	for _, name := range scripts {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		folder := fstest.MapFS{}
		for _, f := range archive.Files {
			if inside, ok := strings.CutPrefix(f.Name, "metadata/"); ok {
				folder[inside] = &fstest.MapFile{Data: f.Data}
				all[filepath.Base(name)] = folder
			}
		}
	}
	return all
}

// everyBatch is each distinct module and script of all projects, and the committed files of the example.
func everyBatch(t *testing.T) map[string]string {
	set, err := templates.Load("")
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]string{}
	for name, folder := range projects(t) {
		project, err := model.Load(folder, name)
		if err != nil {
			t.Fatal(err)
		}
		database, err := build.Database(project, set)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range database.Modules {
			names[string(m.Definition)] = name + " " + m.Name.Plain()
		}
		for _, s := range database.Scripts {
			names[string(s.SQL)] = name + " " + s.Purpose.String()
		}
	}
	for _, pattern := range []string{"../../out/deploy.sql", "../../out/*/Tables/*.sql", "../../metadata/migrations/*.sql"} {
		files, _ := filepath.Glob(pattern)
		if len(files) == 0 {
			t.Fatal("nothing matches", pattern)
		}
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			names[strings.ReplaceAll(strings.TrimPrefix(string(text), "\uFEFF"), "\r\n", "\n")] = file
		}
	}
	return names
}

func TestTidy(t *testing.T) {
	untidy := regexp.MustCompile(`<no value>|%!|[ \t]\n|\n\n\n|\t`)
	for sql, name := range everyBatch(t) {
		if at := untidy.FindStringIndex(sql); at != nil {
			t.Errorf("%s has %q", name, sql[max(0, at[0]-60):at[1]])
		}
	}
}

// TestSyntaxFloor uses a parser that needs only Go. It lets much through, so it is no more than a floor.
func TestSyntaxFloor(t *testing.T) {
	for sql, name := range everyBatch(t) {
		if _, err := parser.Parse(context.Background(), strings.NewReader(withoutCollations(sql))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// withoutCollations takes out the COLLATE clauses, some valid places of which that parser refuses.
func withoutCollations(sql string) string {
	var b strings.Builder
	inClause := false
	for token := range tsql.Tokens(sql) {
		if inClause || token.Is("COLLATE") {
			inClause = token.Kind == tsql.Space || token.Is("COLLATE")
			continue
		}
		b.WriteString(token.Text)
	}
	return b.String()
}

// TestScriptDom uses Microsoft's parser, with the grammar of SQL Server 2017.
func TestScriptDom(t *testing.T) {
	if _, err := exec.LookPath("tsql-check"); err != nil {
		t.Skip("needs tsql-check on PATH")
	}
	dir, unsafe := t.TempDir(), regexp.MustCompile(`\W+`)
	var files []string
	for sql, name := range everyBatch(t) {
		files = append(files, fmt.Sprintf("%s_%d.sql", unsafe.ReplaceAllString(name, "_"), len(files)))
		if err := os.WriteFile(filepath.Join(dir, files[len(files)-1]), []byte(sql), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	check := exec.CommandContext(t.Context(), "tsql-check", files...)
	check.Dir = dir
	if output, err := check.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
