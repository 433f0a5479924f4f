package cases

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/script"
	"github.com/etlgen/etlgen/internal/ingest"
)

// expectedFile is a CSV file of expected rows. The zero value means that the file does not exist yet.
type expectedFile struct {
	header    []string
	records   [][]string
	lines     []int
	separator rune
}

func readExpected(path string) (expectedFile, error) {
	text, err := readText(path)
	if err != nil {
		return expectedFile{}, err
	}
	return parseExpected(text)
}

func parseExpected(text string) (f expectedFile, err error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n") // Excel's "CSV (Macintosh)"
	}
	if first, rest, _ := strings.Cut(text, "\n"); ingest.IsSeparatorLine(first) {
		text = "\n" + rest // the other lines keep their numbers
	}
	first, _, _ := strings.Cut(strings.TrimLeft(text, "\n"), "\n")
	f.separator = slices.MaxFunc([]rune{',', ';', '\t'}, func(a, b rune) int {
		return strings.Count(first, string(a)) - strings.Count(first, string(b))
	})
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord = f.separator, true, -1
	for {
		record, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF) && f.header == nil:
			return f, errors.New("the first line must name the columns to compare; delete the file to let --update write all columns")
		case errors.Is(err, io.EOF):
			return f, nil
		case err != nil:
			return f, err
		case len(withoutEmptyEnd(record, 0)) == 0: // a spreadsheet's empty row
		case len(f.header) != 1 && len(record) == 1 && strings.TrimSpace(record[0]) == "":
		case f.header == nil:
			for _, name := range withoutEmptyEnd(record, 0) {
				f.header = append(f.header, strings.TrimSpace(name))
			}
		default:
			line, _ := reader.FieldPos(0)
			f.records, f.lines = append(f.records, withoutEmptyEnd(record, len(f.header))), append(f.lines, line)
		}
	}
}

// withoutEmptyEnd drops the empty fields that a spreadsheet adds beyond the given width.
func withoutEmptyEnd(record []string, width int) []string {
	for len(record) > width && record[len(record)-1] == "" {
		record = record[:len(record)-1]
	}
	return record
}

// rows reads the records as values of the columns' types.
func (f expectedFile) rows(columns []column) ([]row, error) {
	n := notation{decimalComma: f.separator != ','}
	for i, record := range f.records {
		if len(record) != len(columns) {
			return nil, fmt.Errorf("line %d has %d fields, but the header has %d", f.lines[i], len(record), len(columns))
		}
		for j, c := range columns {
			n.learn(c, record[j])
		}
	}
	rows := make([]row, len(f.records))
	for i, record := range f.records {
		var err error
		if rows[i], err = newRow(columns, record, n); err != nil {
			return nil, fmt.Errorf("line %d, %w", f.lines[i], err)
		}
	}
	return rows, nil
}

// expectedText is the content of a file with these rows. Excel needs the byte-order mark to read it as UTF-8.
func expectedText(columns []column, rows []row) string {
	return script.Marked(strings.Join(append([]string{headerLine(columns)}, prefixed("", rows)...), "\n") + "\n")
}

func headerLine(columns []column) string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	return csvLine(names)
}

// csvLine quotes only where it must, and leaves ="01067" readable.
func csvLine(cells []string) string {
	fields := slices.Clone(cells)
	for i, cell := range cells {
		if strings.ContainsAny(cell, ",;\t\r\n") || strings.Contains(ingest.Unguard(cell), `"`) {
			fields[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
	}
	if strings.Join(fields, "") == "" {
		fields[0] = guard("") // an empty line is no row
	}
	return strings.Join(fields, ",")
}
