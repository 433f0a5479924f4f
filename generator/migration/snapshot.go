package migration

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/slice"
)

// withBreaks puts each column on its own line. A quote within a JSON string is escaped, so these never match inside one.
func withBreaks(table string) string {
	table = strings.ReplaceAll(table, `"columns":[{"name":"`, "\"columns\":[\n  {\"name\":\"")
	table = strings.ReplaceAll(table, `},{"name":"`, "},\n  {\"name\":\"")
	return strings.ReplaceAll(table, `}],"`, "}],\n \"")
}

// encode writes JSON with the tables in the order of their names and one column a line, for the sake of diffs.
func encode(tables []schema.Table) string {
	sorted := slices.SortedFunc(slices.Values(tables), func(a, b schema.Table) int {
		return cmp.Or(cmp.Compare(a.Name.Schema, b.Name.Schema), cmp.Compare(a.Name.Name, b.Name.Name))
	})
	return "[\n" + strings.Join(slice.Map(sorted, encodeTable), ",\n") + "\n]\n"
}

func encodeTable(t schema.Table) string {
	text, _ := json.Marshal(&t) // it has no field that can fail
	return withBreaks(string(text))
}

func decode(text string) (tables []schema.Table, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&tables); err != nil {
		return nil, fmt.Errorf("%s/%s was written by a newer etlgen: %w", Folder, snapshotFile, err)
	}
	return tables, nil
}
