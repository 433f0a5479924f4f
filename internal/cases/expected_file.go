package cases

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/ingest"
)

// expectedFile is a CSV file of expected rows. The zero value means that the file does not exist yet.
type expectedFile struct {
	header  []string
	records []ingest.Record
}

// readExpected reads a file as a delivery is read, under the separator that gives its first line the most names.
func readExpected(path string) (f expectedFile, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return f, err
	}
	file := ingest.NewFile(path, bytes.NewReader(content))
	defer file.Close()
	grids, err := file.Grids(model.Source{Multiline: true})
	if err != nil {
		return f, err
	}
	var grid *ingest.Grid
	for _, g := range grids {
		if len(g.Head) > 0 && len(g.Head[0].Fields) > len(f.header) {
			grid, f.header = g, cells(g.Head[0], 0)
		}
	}
	if grid == nil {
		return f, errors.New("the first line must name the columns to compare; delete the file to let --update write all columns")
	}
	f.header, grid.Width = slice.Map(f.header, strings.TrimSpace), len(grid.Head[0].Fields)
	err = grid.Rows(grid.Head[0].Line, func(record ingest.Record) error {
		f.records = append(f.records, record)
		return nil
	})
	return f, err
}

// cells drops the empty fields that a spreadsheet adds beyond the given width.
func cells(record ingest.Record, width int) []string {
	texts := slice.Map(record.Fields, func(f ingest.Field) string { return f.Text })
	for len(texts) > width && texts[len(texts)-1] == "" {
		texts = texts[:len(texts)-1]
	}
	return texts
}

// rows reads the records as values of the columns' types.
func (f expectedFile) rows(columns []column) (rows []row, _ error) {
	for _, record := range f.records {
		texts := cells(record, len(columns))
		if len(texts) != len(columns) {
			fault := cmp.Or(record.Fault, fmt.Sprintf("It has %d fields, but the header has %d.", len(texts), len(columns)))
			return nil, fmt.Errorf("line %d: %s", record.Line, fault)
		}
		r, err := newRow(columns, texts)
		if err != nil {
			return nil, fmt.Errorf("line %d, %w", record.Line, err)
		}
		rows = append(rows, r)
	}
	return rows, nil
}

// expectedText is the content of a file with these rows. Excel needs the byte-order mark to read it as UTF-8.
func expectedText(columns []column, rows []row) string {
	return script.Marked(strings.Join(append([]string{headerLine(columns)}, prefixed("", rows)...), "\n") + "\n")
}

func headerLine(columns []column) string {
	return strings.Join(slice.Map(columns, func(c column) string { return quoted(c.name) }), ",")
}

// quoted quotes only where it must.
func quoted(cell string) string {
	if strings.ContainsAny(cell, "\",;|\t\r\n") {
		return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	return cell
}
