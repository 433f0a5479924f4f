package ingest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
)

// malformed says why a record's fields cannot be mapped to the columns, or returns "".
func (l *layout) malformed(record Record) string {
	switch n, named := len(record.Fields), len(l.header.Cells); {
	case record.Fault != "" || l.grid.Format != model.CSV:
		return record.Fault
	case n != l.width:
		return fmt.Sprintf("The line has %d field(s) where %d are expected.", n, l.width)
	case named > 0 && n > named && !allBlank(record.Fields[named:]):
		return fmt.Sprintf("The line has a value beyond the header's %d field(s).", named)
	}
	return ""
}

// leadingKey returns the key of a malformed line, if no earlier field can have shifted it.
func (l *layout) leadingKey(record Record) []string {
	t, fields := l.table, texts(record.Fields)
	if record.Fault == openQuote || record.Fault == strayQuotes {
		unquoted, _, _ := strings.Cut(record.Raw, l.grid.quote)
		fields = strings.Split(unquoted, l.grid.Separator)
		fields = fields[:len(fields)-1]
	}
	var key []string
	for _, c := range t.Key {
		position := l.positions[slices.Index(t.Columns, c)]
		if c.FillDown || l.aliases[slices.Index(t.Columns, c)] != nil {
			return nil // its value may be in another field
		}
		// The last field of a short line may be cut.
		if position == absent || position >= len(t.Key) || position >= len(fields) || record.Fault == "" && position == len(fields)-1 {
			return nil
		}
		key = append(key, showNUL(fields[position]))
	}
	return key
}

// showNUL makes NUL visible. SQL Server's collations ignore it, and many clients cut text at it.
func showNUL(text string) string { return strings.ReplaceAll(text, "\x00", "\u2400") }
