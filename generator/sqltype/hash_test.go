package sqltype

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// fields reads values such as "A int 5", between " | ".
func fields(row string) []tsql.Field {
	var all []tsql.Field
	for part := range strings.SplitSeq(row, " | ") {
		words := strings.SplitN(part, " ", 3)
		t := tsql.MustType(words[1])
		all = append(all, tsql.Field{Name: words[0], Type: t, Value: tsql.SQL(words[2]), CaseSensitive: words[0] == "Exact"})
	}
	return all
}

// hash stores the values in a table, so that the server hashes columns and not constants.
func hash(t *testing.T, d *testdb.DB, of func([]tsql.Field) tsql.SQL, row string) string {
	t.Helper()
	all := fields(row)
	var columns, values []tsql.SQL
	for i, f := range all {
		columns, values = append(columns, tsql.F("C%d %s NULL", i, f.Type)), append(values, tsql.F("CAST(%s AS %s)", f.Value, f.Type))
		all[i].Value = tsql.F("C%d", i)
	}
	const batch = "CREATE TABLE dbo.Hashed (%s); INSERT dbo.Hashed VALUES (%s); SELECT %s FROM dbo.Hashed; DROP TABLE dbo.Hashed;"
	return d.Lines(t, fmt.Sprintf(batch,
		tsql.Join(columns, ", "), tsql.Join(values, ", "), of(all)))[0]
}

var both = map[string]func([]tsql.Field) tsql.SQL{"key": KeyHash, "row": RowHash}

func TestDifferentValuesHashDifferently(t *testing.T) {
	d, long := testdb.New(t), strings.Repeat("x", 3999)
	for _, pair := range [][2]string{
		{"A nvarchar(9) N'ab' | B nvarchar(9) N'c'", "A nvarchar(9) N'a' | B nvarchar(9) N'bc'"},
		{"A nvarchar(9) N'x;' | B nvarchar(9) N'y'", "A nvarchar(9) N'x' | B nvarchar(9) N';y'"},
		{"A int 1 | B int 23", "A int 12 | B int 3"},
		{"A nvarchar(9) NULL | B int 1", "A nvarchar(9) N'' | B int 1"},
		{"A nvarchar(9) N'東京'", "A nvarchar(9) N'大阪'"},
		{"A nvarchar(9) N'😀'", "A nvarchar(9) N'😁'"},
		{"A nvarchar(9) N'a'", "A nvarchar(9) N'ä'"},
		{"A nvarchar(9) N'ss'", "A nvarchar(9) N'ß'"},
		{"A nvarchar(9) N' A'", "A nvarchar(9) N'A'"},
		{"A nvarchar(9) N'A '", "A nvarchar(9) N'A'"},
		{"Exact nvarchar(9) N'a'", "Exact nvarchar(9) N'A'"},
		{"A varchar(40) '" + long[:39] + "a'", "A varchar(40) '" + long[:39] + "b'"},
		{"A nvarchar(4000) N'" + long + "a'", "A nvarchar(4000) N'" + long + "b'"},
		{"A varchar(8000) '" + long + long + "a'", "A varchar(8000) '" + long + long + "b'"},
		{"A nvarchar(3000) N'" + long + "' | B nvarchar(3000) N'" + long + "' | C int 1",
			"A nvarchar(3000) N'" + long + "' | B nvarchar(3000) N'" + long + "' | C int 2"},
		{"A varbinary(9) 0x01", "A varbinary(9) 0x02"},
		{"A varbinary(9) 0x01", "A varbinary(9) 0x0100"},
		{"A float 0.3e0", "A float 0.30000000000000004e0"},
		{"A real 1.0000001", "A real 1"},
		{"A money 1.0001", "A money 1.0002"},
		{"A decimal(9,2) 10", "A decimal(9,2) 1"},
		{"A decimal(9,2) 0.1", "A decimal(9,2) 0.01"},
		{"A decimal(38,38) -0.10000000000000000000000000000000000001", "A decimal(38,38) -0.10000000000000000000000000000000000002"},
		{"A datetime '2024-02-18T10:11:12.003'", "A datetime '2024-02-18T10:11:12.007'"},
		{"A datetime2 '2024-02-18T10:11:12.000001'", "A datetime2 '2024-02-18T10:11:12.000002'"},
		{"A time '10:11:12.000001'", "A time '10:11:12.000002'"},
		{"A datetimeoffset '2024-02-18 10:11:12 +01:00'", "A datetimeoffset '2024-02-18 10:11:12 +02:00'"},
	} {
		for name, of := range both {
			if hash(t, d, of, pair[0]) == hash(t, d, of, pair[1]) {
				t.Errorf("%.70s and %.70s have one %s hash", pair[0], pair[1], name)
			}
		}
	}
}

func TestHashesIgnoreWidthAndScale(t *testing.T) {
	d := testdb.New(t)
	for value, types := range map[string]string{
		"N'Größe'":                       "nvarchar(5) nvarchar(4000) nvarchar(max) varchar(9) varchar(8000) varchar(max) char(9) nchar(9)",
		"100":                            "tinyint smallint int bigint decimal(3,0) decimal(38,20) money smallmoney",
		"0":                              "bit int decimal(2,2) decimal(9,2) money",
		"-0.5":                           "decimal(1,1) numeric(9,4) money",
		"0.25":                           "real float",
		"'10:11:12.5'":                   "time(1) time(7)",
		"'2024-02-18T10:11:00'":          "smalldatetime datetime datetime2(0) datetime2(7)",
		"'2024-02-18T10:11:12.003'":      "datetime datetime2(3) datetime2(7)",
		"'2024-02-18 10:11:12.5 +01:00'": "datetimeoffset(1) datetimeoffset(7)",
		"0x00FF":                         "varbinary(2) varbinary(max)",
	} {
		for name, of := range both {
			first := ""
			for _, typ := range strings.Fields(types) {
				got := hash(t, d, of, "A "+typ+" "+value)
				if first == "" {
					first = got
				}
				if got != first || got == "NULL" {
					t.Errorf("%s as %s has the %s hash %s, not %s", value, typ, name, got, first)
				}
			}
		}
	}
}

func TestWhatOnlyOneHashIgnores(t *testing.T) {
	d := testdb.New(t)
	for _, c := range []struct{ a, b, equal string }{
		{"A nvarchar(9) N'ÄÖÜ Other'", "A nvarchar(9) N'äöü OTHER'", "key"},
		{"A nvarchar(9) N'МИР'", "A nvarchar(9) N'мир'", "key"},
		{"A datetimeoffset '2024-02-18 10:00:00 +01:00'", "A datetimeoffset '2024-02-18 11:00:00 +02:00'", "key"},
		{"A int 1", "B int 1", "key"},
		{"A int 1 | B int NULL", "A int NULL | B int 1", "key"}, // both NULL
		{"A int 1", "A int 1 | B int NULL", "row"},
		{"A int 1 | B int 2", "b int 2 | a int 1", "row"},
	} {
		for name, of := range both {
			if equal := hash(t, d, of, c.a) == hash(t, d, of, c.b); equal != (name == c.equal) {
				t.Errorf("%s and %s: equal %s hashes is %v", c.a, c.b, name, equal)
			}
		}
	}
}

func TestRowHashOfWideTables(t *testing.T) {
	d := testdb.New(t)
	for _, count := range []int{1, 97, 128, 300} {
		row := ""
		for i := range count - 1 {
			row += fmt.Sprintf("A%03d nvarchar(50) REPLICATE(N'x', 50) | ", i)
		}
		if hash(t, d, RowHash, row+"Z int 1") == hash(t, d, RowHash, row+"Z int 2") {
			t.Errorf("the last of %d columns does not count", count)
		}
	}
}

// TestStoredEncoding holds the hashes to docs/hashes.md. A change here makes every stored row look changed.
func TestStoredEncoding(t *testing.T) {
	d := testdb.New(t)
	sqlServer, err := testdb.IsSQLServer(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ kind, row, onSQLServer, onBabelfish string }{
		{"key", "A nvarchar(9) N'Ab' | B int -7", "4:ab;-7;", "2:ab;-7;"},
		{"row", "Name nvarchar(9) N'Ab' | Limit decimal(9,2) 0.50 | None int NULL", "limit=.5;name=4:Ab;", "limit=.5;name=2:Ab;"},
		{"row", "a=b bit 1", "a%3Db=1;", ""},
		{"key", "A money -0.5 | B decimal(9,2) 100 | C decimal(9,2) 0", "-0.5;100;0;", ""},
		{"key", "A float 0.1e0 | B float 0", "1.0000000000000001e-001;0;", "1.0000000000000001e-01;0;"},
		{"key", "A date '2024-02-18' | B time(1) '10:11:12.5'", "2024-02-18;10:11:12.5000000;", "2024-02-18;10:11:12.5;"},
		{"key", "A datetime '2024-02-18T10:11:12.003'", "2024-02-18 10:11:12.0030000;", "2024-02-18 10:11:12.003;"},
		{"key", "A datetimeoffset '2024-02-18 10:11:12 +01:00'", "2024-02-18 09:11:12.0000000 +00:00;", "2024-02-18 09:11:12 +00:00;"},
		{"key", "A uniqueidentifier '0e984725-c51c-4bf4-9960-e1c80e27aba0'", "0E984725-C51C-4BF4-9960-E1C80E27ABA0;", ""},
		{"key", "A varbinary(9) 0x00FF", "0x00FF;", "0x00ff;"},
	} {
		text := c.onSQLServer
		if !sqlServer && c.onBabelfish != "" {
			text = c.onBabelfish
		}
		input := []byte(text)
		if sqlServer {
			input = nil
			for _, unit := range utf16.Encode([]rune(text)) {
				input = append(input, byte(unit), byte(unit>>8))
			}
		}
		if got := hash(t, d, both[c.kind], c.row); got != fmt.Sprintf("0x%X", sha256.Sum256(input)) {
			t.Errorf("the %s hash of %s is not that of %q", c.kind, c.row, text)
		}
	}
}
