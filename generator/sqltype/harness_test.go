package sqltype

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"

	mssql "github.com/microsoft/go-mssqldb"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
	"github.com/etlgen/etlgen/templates"
)

// bench types texts on one connection to a scratch database, as the generated procedures do.
type bench struct {
	*testdb.DB
	conn      *sql.Conn
	sqlServer bool
	functions map[tsql.Ident]tsql.SQL
	tables    int
}

func newBench(t *testing.T) *bench { return benchOn(t, testdb.New(t)) }

func benchOn(t *testing.T, scratch *testdb.DB) *bench {
	t.Helper()
	conn, err := scratch.Conn(context.WithoutCancel(t.Context()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	b := &bench{DB: scratch, conn: conn, functions: map[tsql.Ident]tsql.SQL{}}
	if b.sqlServer, err = testdb.IsSQLServer(t.Context(), conn); err != nil {
		t.Fatal(err)
	}
	b.run(t, "CREATE SCHEMA etl")
	return b
}

func (b *bench) run(t *testing.T, format string, args ...any) []string {
	t.Helper()
	batch := fmt.Sprintf(format, args...)
	lines, err := testdb.Rows(t.Context(), b.conn, batch)
	if err != nil {
		t.Fatalf("%v\nin: %.3000s", err, batch)
	}
	return lines
}

func (b *bench) newTable() string {
	b.tables++
	return fmt.Sprintf("dbo.T%d", b.tables)
}

// deliver stores texts in a table with the columns N and X.
func (b *bench) deliver(t *testing.T, texts []string) string {
	t.Helper()
	table := b.newTable()
	b.run(t, "CREATE TABLE %s (N int NOT NULL, X nvarchar(max) NULL)", table)
	bulk, err := b.conn.PrepareContext(t.Context(), mssql.CopyIn(table, mssql.BulkOptions{KeepNulls: true}, "N", "X"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = bulk.Close() }()
	for i, text := range texts {
		if _, err := bulk.ExecContext(t.Context(), i, text); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := bulk.ExecContext(t.Context()); err != nil {
		t.Fatal(err)
	}
	return table
}

func (b *bench) create(t *testing.T, r Reading) {
	t.Helper()
	if err := r.Validate(); err != nil {
		t.Fatal(err)
	}
	if f := r.Function(); f != nil {
		if known, ok := b.functions[f.Name]; !ok {
			b.functions[f.Name] = definition(t, f)
			b.run(t, "%s", b.functions[f.Name])
		} else if known != definition(t, f) {
			t.Fatalf("two functions are named %s", f.Name)
		}
	}
}

var builtIn = sync.OnceValues(func() (*templates.Set, error) { return templates.Load("", "") })

func render(t *testing.T, name string, data any) tsql.SQL {
	t.Helper()
	set, err := builtIn()
	require.NoError(t, err)
	sql, err := set.Render(name, data)
	require.NoError(t, err)
	return sql
}

func definition(t *testing.T, f *Function) tsql.SQL { return render(t, "convert/function", f) }

// typed converts column X of a table in both ways, and returns a table with the columns N, Raw, Short and X.
// X is the result of the function, where the type has one.
func (b *bench) typed(t *testing.T, r Reading, input string) string {
	t.Helper()
	b.create(t, r)
	typed, blanks := b.newTable(), render(t, "blanks", nil)
	b.run(t, "CREATE TABLE %[1]s (N int NOT NULL, Raw nvarchar(max) NULL, Short %[2]s NULL, X %[2]s NULL)", typed, r.Type)
	b.run(t, "%s INSERT %s (N, Raw, Short) SELECT e.N, e.X, %s FROM %s AS e CROSS APPLY (SELECT %s AS X) AS t",
		blanks, typed, r.ShortForm("t.X"), input, ShortInput("e.X"))
	if f := r.Function(); f != nil {
		b.run(t, "%s UPDATE s SET X = f.Value FROM %s AS s CROSS APPLY etl.%s(s.Raw) AS f WHERE %s",
			blanks, typed, f.Name, r.Given(Delivered("s.Raw")))
	} else {
		b.run(t, "%s UPDATE %s SET X = %s", blanks, typed, r.WholeText(ShortInput("Raw")))
	}
	return typed
}

// read types and checks column X of a table. Each row's result is its value, and then " !rule" for each fault.
// It ends in " !short" where the short form gives a value that the function does not, and in " !missed" where
// Missed would not send a value to the function that needs it.
func (b *bench) read(t *testing.T, r Reading, input string) []string {
	t.Helper()
	typed, faults := b.typed(t, r, input), tsql.SQL("N''")
	same := tsql.SQL("Short = X")
	if r.Type.Family() == tsql.DateTimeOffset {
		same += " AND DATEPART(tzoffset, Short) = DATEPART(tzoffset, X)"
	}
	disagrees := Fault{Rule: "short", Where: "Short IS NOT NULL AND (X IS NULL OR NOT (" + same + "))"}
	unnoticed := Fault{Rule: "missed", Where: "CASE WHEN " + cmp.Or(r.Missed("Raw", "Short"), "1 = 0") + " THEN 0 " +
		"WHEN Short IS NULL AND X IS NOT NULL THEN 1 END = 1"}
	for _, f := range append(r.Faults(Delivered("Raw"), "X"), disagrees, unnoticed) {
		faults += tsql.F(" + CASE WHEN %s THEN N' !%s' ELSE N'' END", f.Where, f.Rule)
	}
	value := "X"
	switch r.Type.Family() {
	case tsql.GUID:
		value = "UPPER(CAST(X AS nvarchar(36)))"
	case tsql.Float:
		value = "X + 0" // without the sign of a zero
	}
	lines := b.run(t, "%s SELECT %s, %s FROM %s ORDER BY N", render(t, "blanks", nil), value, faults, typed)
	for i, line := range lines {
		bar := strings.LastIndex(line, "|")
		lines[i] = line[:bar] + line[bar+1:]
	}
	return lines
}

// reading makes a Reading from a type and settings such as "decimal=," or "round", between semicolons.
func reading(settings string) Reading {
	parts := strings.Split(settings, "; ")
	r := Reading{Type: tsql.MustType(parts[0]), Trim: true, DecimalSeparator: "."}
	for _, part := range parts[1:] {
		switch key, value, _ := strings.Cut(part, "="); key {
		case "decimal":
			r.DecimalSeparator = value
		case "thousands":
			r.ThousandsSeparator = value
		case "format":
			r.DateFormats = append(r.DateFormats, value)
		case "null":
			r.NullValues = append(r.NullValues, value)
		case "true":
			r.TrueValues = append(r.TrueValues, value)
		case "false":
			r.FalseValues = append(r.FalseValues, value)
		case "first_year":
			r.FirstYear, _ = strconv.Atoi(value)
		case "zone":
			r.TimeZone = value
		case "trailing":
			r.TrailingMinus = true
		case "brackets":
			r.Brackets = true
		case "symbols":
			r.Symbols = strings.Fields(value)
		case "implied":
			r.ImpliedDecimals, _ = strconv.Atoi(value)
		case "round":
			r.Round = true
		case "untrimmed":
			r.Trim = false
		case "empty":
			r.KeepEmpty = true
		case "values":
			r.FromValues = true
		default:
			panic("unknown setting " + part)
		}
	}
	return r
}

const refused = "NULL !conversion"
