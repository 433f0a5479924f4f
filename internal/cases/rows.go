package cases

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/db"
)

// row is a row of a table or of an expected file.
type row struct {
	line string // as the file spells it
	key  string // equal for equal values, however they are spelled
}

// compareRows fails unless the table holds the rows of the file. Under update it writes the file instead.
func (t *caseRun) compareRows(ctx context.Context, expected model.ExpectedRows, update bool) error {
	path := t.path(expected.File)
	file, err := readExpected(path)
	isMissing := errors.Is(err, fs.ErrNotExist)
	if isMissing && !update {
		return fmt.Errorf("there is no file %s; `etlgen test --update` writes it once the rest of the step passes", path)
	} else if err != nil && !isMissing {
		return fmt.Errorf("%s: %w", path, err)
	}
	columns, actual, err := t.selectRows(ctx, t.expandPath(expected.Table), file.header)
	if err != nil {
		return fmt.Errorf("%s, for %s: %w", expected.Table.Plain(), path, err)
	}
	wanted, err := file.rows(columns)
	missing, extra := subtract(wanted, actual), subtract(actual, wanted)
	switch {
	case err == nil && !isMissing && len(missing)+len(extra) == 0:
		return nil
	case update:
		t.Updated = append(t.Updated, path)
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(expectedText(columns, actual)), 0o666))
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	}
	return fmt.Errorf("%s differs from %s (- only in the file, + only in the database):\n    %s%s%s",
		expected.Table.Plain(), path, headerLine(columns), list(prefixed("- ", missing)), list(prefixed("+ ", extra)))
}

func prefixed(prefix string, rows []row) []string {
	return slice.Map(rows, func(r row) string { return prefix + r.line })
}

// subtract returns the rows that others does not have, counting duplicates.
func subtract(rows, others []row) (rest []row) {
	counts := map[string]int{}
	for _, r := range others {
		counts[r.key]++
	}
	for _, r := range rows {
		if counts[r.key]--; counts[r.key] < 0 {
			rest = append(rest, r)
		}
	}
	return rest
}

// selectRows reads the named columns, or all that are not technical. The rows come sorted, so that a written file is stable.
func (t *caseRun) selectRows(ctx context.Context, table tsql.Path, names []string) ([]column, []row, error) {
	types, values, err := db.SelectText(ctx, t.database, "SELECT * FROM "+table.String())
	if err != nil {
		return nil, nil, err
	}
	columns, err := pickColumns(types, names)
	rows := make([]row, len(values))
	for i := 0; i < len(rows) && err == nil; i++ {
		rows[i], err = newRow(columns, slice.Map(columns, func(c column) string { return c.spell(values[i][c.position]) }))
	}
	slices.SortFunc(rows, func(a, b row) int { return strings.Compare(a.line, b.line) })
	return columns, rows, err
}

func pickColumns(types []*sql.ColumnType, names []string) ([]column, error) {
	all, allNames := make([]column, len(types)), make([]string, len(types))
	for i, t := range types {
		all[i], allNames[i] = column{t.Name(), t.DatabaseTypeName(), i}, t.Name()
	}
	if names == nil {
		return slices.DeleteFunc(all, func(c column) bool { return strings.HasPrefix(c.name, "_") }), nil
	}
	columns := make([]column, len(names))
	for i, name := range names {
		found := slices.IndexFunc(allNames, func(other string) bool { return strings.EqualFold(other, name) })
		if found < 0 {
			return nil, fmt.Errorf("there is no column %q; the columns are %s", name, strings.Join(allNames, ", "))
		}
		columns[i] = all[found]
	}
	return columns, nil
}

func newRow(columns []column, cells []string) (row, error) {
	keys, fields := make([]string, len(columns)), make([]string, len(columns))
	for i, c := range columns {
		var err error
		if keys[i], err = c.key(cells[i]); err != nil {
			return row{}, fmt.Errorf("column %s: %w", c.name, err)
		}
		fields[i] = c.field(cells[i])
	}
	if strings.Join(fields, "") == "" {
		fields[0] = `\` // an empty line is no row
	}
	return row{strings.Join(fields, ","), fmt.Sprintf("%q", keys)}, nil
}
