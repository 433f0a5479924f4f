package migration_test

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/drift"
	"github.com/etlgen/etlgen/internal/testkit/gentest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
	"github.com/etlgen/etlgen/templates"
)

// site is a database and the chain that has led to it.
type site struct {
	*testdb.DB
	writer    *sql.DB
	useSqlcmd bool
	folders   generator.Folders
	generator *generator.Generator
	files     []script.File // deploy.sql first
}

func (s *site) generate(t *testing.T, name string, p *project) {
	t.Helper()
	if s.generator == nil {
		s.folders = gentest.Folders(t)
	}
	s.generator = gentest.Open(t, gentest.Load(t, p.toml()), s.folders)
	_, err := s.generator.Migrate(generator.Migration{Name: name, AllowDataLoss: true})
	require.NoError(t, err)
	differences, err := s.generator.Check()
	require.NoError(t, err, "a second plan")
	require.Empty(t, differences)
	set, err := templates.Load("", "")
	require.NoError(t, err)
	s.files, err = script.Files(set, s.generator.Database, s.generator.Chain.Migrations())
	require.NoError(t, err)
}

// long makes every deploy go through sqlcmd, compares the catalog after each, and runs more chains.
var long = os.Getenv("ETLGEN_LONG") == "1"

// beside is an empty database that is written through the connection of s. Babelfish takes seconds to warm the parser
// of each new connection.
func (s *site) beside(t *testing.T) *site { return &site{DB: testdb.New(t), writer: s.writer} }

func (s *site) execute(t *testing.T, batches []string) string {
	t.Helper()
	summary, err := db.RunScript(t.Context(), s.writer, slices.Concat([]string{"USE " + s.Name}, batches))
	require.NoError(t, err)
	_, err = s.writer.Exec("USE master") // or the database could not be dropped
	require.NoError(t, err)
	return summary
}

func (s *site) deploy(t *testing.T) string {
	t.Helper()
	if !s.useSqlcmd {
		return s.execute(t, script.Batches(s.files[0].Text))
	}
	path := filepath.Join(t.TempDir(), script.DeployFile)
	require.NoError(t, os.WriteFile(path, []byte(s.files[0].Text), 0o666))
	output, err := s.Sqlcmd(t, "-b", "-i", path)
	require.NoError(t, err, output)
	return output
}

// rows reads the histories under p: the columns that it shares with other, and only open versions if either has no more.
func (s *site) rows(t *testing.T, p, other *project) []string {
	t.Helper()
	list := []string{fmt.Sprintf(p.key.kind.neutral, p.key.name), "_KeyHash"}
	shared := slices.DeleteFunc(slices.Clone(p.columns), func(c column) bool { return other.column(c.id) == nil })
	slices.SortFunc(shared, func(a, b column) int { return a.id - b.id })
	for _, c := range shared {
		list = append(list, fmt.Sprintf(c.kind.neutral, c.name))
	}
	const history = "SELECT _VersionId, _ValidFrom, _ValidTill, _IsDeleted, _JobInstanceId, %s FROM %s%s %s ORDER BY 1"
	filter := ""
	if other.oneVersion && !p.oneVersion {
		filter = "WHERE _ValidTill IS NULL"
	}
	rows := slices.Concat(s.Lines(t, fmt.Sprintf(history, strings.Join(list, ", "), "T2.S", p.suffix, "")),
		s.Lines(t, fmt.Sprintf(history, strings.Join(list, ", "), "L2.T", p.suffix, filter)))
	list = list[:1]
	for _, c := range shared {
		if o := other.column(c.id); !c.untracked && !o.untracked {
			list = append(list, fmt.Sprintf(c.kind.neutral, c.name))
		}
	}
	list[0] = fmt.Sprintf(p.key.kind.neutral, "h.K")
	return append(rows, s.Lines(t, fmt.Sprintf(`SELECT %s, s._LoadDate, s._IsDeleted FROM DV.Sat_D%s AS s
		JOIN DV.Hub_H%[2]s AS h ON h._KeyHash = s._KeyHash ORDER BY 1, s._LoadDate`, strings.Join(list, ", "), p.suffix))...)
}

func (s *site) catalog(t *testing.T) []string {
	t.Helper()
	lines := s.Lines(t, `
		SELECT s.name, t.name, c.name, TYPE_NAME(c.user_type_id), c.max_length, c.precision, c.scale, c.is_nullable, c.is_identity,
			SIGN(c.default_object_id)
		FROM sys.tables AS t JOIN sys.schemas AS s ON s.schema_id = t.schema_id JOIN sys.columns AS c ON c.object_id = t.object_id;
		SELECT s.name, t.name, i.name, i.type, i.is_unique, i.filter_definition, COL_NAME(c.object_id, c.column_id), c.key_ordinal
		FROM sys.tables AS t JOIN sys.schemas AS s ON s.schema_id = t.schema_id JOIN sys.indexes AS i ON i.object_id = t.object_id
		JOIN sys.index_columns AS c ON c.object_id = i.object_id AND c.index_id = i.index_id;
		SELECT definition FROM sys.sql_modules;`)
	slices.Sort(lines)
	return lines
}

// fromObjectFiles builds a database from the plain CREATEs.
func (s *site) fromObjectFiles(t *testing.T) *site {
	t.Helper()
	built := s.beside(t)
	isSchema := func(f script.File) bool { return strings.HasSuffix(f.Path, "/Schema.sql") }
	first := slices.IndexFunc(s.files, isSchema)
	isSQLServer, err := testdb.IsSQLServer(t.Context(), s)
	require.NoError(t, err)
	var batches []string
	for _, file := range slices.Concat(s.files[first:], s.files[1:first]) {
		text := file.Text
		if !isSQLServer { // as deploy.sql does
			text = strings.Replace(text, "WITH EXECUTE AS OWNER", "-- WITH EXECUTE AS OWNER", 1)
		}
		batches = append(batches, script.Batches(strings.TrimPrefix(text, script.Notice))...)
	}
	built.execute(t, batches)
	return built
}

// migrate takes a database with history through the changes, one deploy each.
func migrate(t *testing.T, steps []change, useSqlcmd bool) {
	p, s := newProject(), &site{DB: testdb.New(t), useSqlcmd: useSqlcmd && testdb.HasSqlcmd()}
	s.writer = s.DB.DB
	s.SetMaxOpenConns(1)
	s.generate(t, "initial", p)
	s.deploy(t)
	s.Must(t, p.delivery(0, 4))
	s.Must(t, p.delivery(1, 3))
	require.Equal(t, []string{"6"}, s.Lines(t, "SELECT COUNT(*) FROM L2.TA"), "four keys, one of them changed and one deleted")
	s.Must(t, "UPDATE L2.TA SET _ToLoad = 0")
	for i, step := range steps {
		t.Log(step.name)
		old := p.clone()
		step.apply(p, 2)
		before := s.rows(t, old, p)
		s.generate(t, "step", p)
		s.deploy(t)
		require.Equal(t, before, s.rows(t, p, old), "the rows after the deploy")
		s.Must(t, p.delivery(1, 3))
		require.Equal(t, before, s.rows(t, p, old), "the rows after the same delivery")
		require.Equal(t, []string{"0|0"},
			s.Lines(t, "SELECT (SELECT COUNT(*) FROM etl.Error), COUNT(*) FROM L2.T"+p.suffix+" WHERE _ToLoad = 1"))
		if long || i == len(steps)-1 {
			findings, err := drift.Compare(t.Context(), s, s.generator.Database, s.generator.Chain.Migrations())
			require.NoError(t, err)
			require.Empty(t, findings)
		}
	}
	require.Contains(t, s.deploy(t), "is up to date.")

	// A real change must still be seen.
	s.Must(t, p.delivery(1, 4))
	require.Equal(t, []string{"1"}, s.Lines(t, "SELECT COUNT(*) FROM L2.T"+p.suffix+" WHERE _ToLoad = 1"))

	fresh, replayed := s.beside(t), s.beside(t)
	replayed.files = s.files
	fresh.generate(t, "initial", p)
	fresh.deploy(t)
	replayed.deploy(t)
	migrated := s.catalog(t)
	require.Equal(t, fresh.catalog(t), migrated, "a project that starts here")
	require.Equal(t, replayed.catalog(t), migrated, "the whole chain on an empty database")
	require.Equal(t, s.fromObjectFiles(t).catalog(t), migrated, "the files of the objects")
}

func TestEachKindOfChange(t *testing.T) {
	t.Parallel()
	migrate(t, changes, long)
}

func TestRandomChains(t *testing.T) {
	t.Parallel()
	seeds := 1
	if long {
		seeds = 4
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 6))
			steps := make([]change, 3)
			for i := range steps {
				var chosen []change
				for _, n := range random.Perm(len(changes))[:6] {
					// `was` reaches back one name, so a column is renamed once in a migration.
					renames := func(name string) bool {
						return strings.Contains(name, "swap") || strings.Contains(name, "rename-column")
					}
					if !renames(changes[n].name) || !renames(steps[i].name) {
						chosen = append(chosen, changes[n])
						steps[i].name += changes[n].name + "_"
					}
				}
				steps[i].apply = func(p *project, _ int) {
					for _, c := range chosen {
						c.apply(p, random.IntN(100))
					}
				}
			}
			migrate(t, steps, true)
		})
	}
}
