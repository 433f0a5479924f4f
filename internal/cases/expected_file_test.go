package cases

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var sampleColumns = []column{{name: "Name", typeName: "NVARCHAR"}, {name: "Price", typeName: "DECIMAL"},
	{name: "Day", typeName: "DATE"}, {name: "Active", typeName: "BIT"}}

func readRows(t *testing.T, columns []column, content string) ([]row, error) {
	path := filepath.Join(t.TempDir(), "expected.csv")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	file, err := readExpected(path)
	if err != nil {
		return nil, err
	}
	return file.rows(columns)
}

func TestAFileMeansTheSameAfterASpreadsheetSavedIt(t *testing.T) {
	want, err := readRows(t, sampleColumns, "Name,Price,Day,Active\nCafé,1500.50,2024-02-18,1\n=\"01067\",NULL,2024-03-01,0\n")
	require.NoError(t, err)
	require.Len(t, want, 2)
	for name, content := range map[string]string{
		"with a mark": "\uFEFFName,Price,Day,Active\r\n01067,NULL,2024-03-01,FALSE\r\nCafé,1500.5,2024-02-18,TRUE\r\n",
		"empty cells": "Name,Price,Day,Active,,\r\nCafé,1500.5,2024-02-18,1,,\r\n01067,,2024-03-01,0,,\r\n,,,,,\r\n  \r\n",
		"German":      "sep=;\r\nName;Price;Day;Active\r\nCafé;1500.5;2024-02-18;WAHR\r\n01067;NULL;2024-03-01;FALSCH",
		"Macintosh":   "Name\tPrice\tDay\tActive\rCafé\t1500.5\t2024-02-18\t1\r\"01067\"\tNULL\t2024-03-01\t0",
	} {
		got, err := readRows(t, sampleColumns, content)
		require.NoError(t, err, name)
		assert.Empty(t, append(subtract(want, got), subtract(got, want)...), name)
	}
}

func TestEveryTextComesBackAsItself(t *testing.T) {
	columns := sampleColumns[:1]
	values := []sql.NullString{{}}
	for _, text := range []string{
		"", " ", "NULL", `\NULL`, "null", "01067", "1067", `="1"`, "=1,2", `"`, `\`, `\ `, "\n", "a|b", `a"b`, "a\nb", "a;b", "a", "a ", "A",
	} {
		values = append(values, sql.NullString{String: text, Valid: true})
	}
	var rows []row
	keys := map[string]bool{}
	for _, value := range values {
		r, err := newRow(columns, []string{columns[0].spell(value)})
		require.NoError(t, err)
		rows, keys[r.key] = append(rows, r), true
	}
	assert.Len(t, keys, len(values))
	got, err := readRows(t, columns, expectedText(columns, rows))
	require.NoError(t, err)
	require.Len(t, got, len(rows))
	assert.Empty(t, subtract(rows, got))
}

func TestAFileThatCannotBeReadSaysWhy(t *testing.T) {
	for content, message := range map[string]string{
		"":                            "must name the columns",
		"N,P,D,A\nx,1,2024-02-18\n":   "line 2: It has 3 fields",
		"N,P,D,A\nx,1/2,,1\n":         `line 2, column Price: "1/2" is not a number`,
		"N,P,D,A\nx,1,01/02/2024,1\n": `"01/02/2024" is not a valid date`,
		"N,P,D,A\nx,1,soon,1\n":       "write it as 2024-02-18",
		"N\nCaf\xE9\n":                "line 2 is not valid UTF-8",
		"N,P,D,A\nx,1,,2\n":           "neither 0 nor 1",
	} {
		_, err := readRows(t, sampleColumns, content)
		assert.ErrorContains(t, err, message)
	}
}
