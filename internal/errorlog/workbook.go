package errorlog

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/internal/ingest"
	"github.com/etlgen/etlgen/internal/terminal"
)

const textFormat = 49 // Excel's number format "@", which keeps whatever the user types as text

// mangled matches text that a workbook would change: characters that XML forbids, and overlapping text that looks like their escapes.
var mangled = regexp.MustCompile(`[\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]|_x[[:xdigit:]]{4}_x[[:xdigit:]]{4}_`)

func cannotHold(value string) bool {
	return tsql.Length(value) > excelize.TotalCellChars || mangled.MatchString(value)
}

// WriteWorkbook writes one worksheet for each source, with every cell as text. A row with a value that no cell can hold is
// left out and listed in leftOut, because a shortened or changed value would be loaded when the workbook is ingested.
func WriteWorkbook(w io.Writer, sheets []Sheet) (leftOut []string, err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	for i, sheet := range sheets {
		name := ingest.SheetName(sheet.Source)
		if i == 0 {
			err = book.SetSheetName(book.GetSheetName(0), name)
		} else {
			_, err = book.NewSheet(name)
		}
		sheet.Rows = slices.DeleteFunc(slices.Clone(sheet.Rows), func(row Row) bool {
			at := slices.IndexFunc(row.Values, cannotHold)
			if at >= 0 {
				leftOut = append(leftOut, fmt.Sprintf("%s, job %s, row %s, column %s", sheet.Source, row.Job, row.Number, sheet.Columns[at]))
			}
			return at >= 0
		})
		if err == nil {
			err = writeSheet(book, name, sheet)
		}
		if err != nil {
			return nil, fmt.Errorf("the worksheet for %s: %w", sheet.Source, err)
		}
	}
	return leftOut, book.Write(w)
}

func writeSheet(book *excelize.File, name string, sheet Sheet) error {
	plain, plainErr := book.NewStyle(&excelize.Style{NumFmt: textFormat})
	bold, boldErr := book.NewStyle(&excelize.Style{NumFmt: textFormat, Font: &excelize.Font{Bold: true}})
	stream, err := book.NewStreamWriter(name)
	if err := errors.Join(plainErr, boldErr, err); err != nil {
		return err
	}
	header := slices.Concat(sheet.Columns, []string{"_Reasons", "_File", "_RowNumber", "_JobInstanceId", "_Line", ingest.RejectedIDHeader})
	declared := len(sheet.Columns)
	writeRow := func(number, style int, texts []string) error {
		cells := slice.Map(texts, func(text string) any { return excelize.Cell{StyleID: style, Value: text} })
		return stream.SetRow(fmt.Sprint("A", number), cells)
	}
	err = errors.Join(
		stream.SetColStyle(1, len(header), plain),
		stream.SetColWidth(1, len(header), 18),
		stream.SetColWidth(declared+1, declared+1, 80),
		stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		writeRow(1, bold, header))
	for i, row := range sheet.Rows {
		if err == nil {
			notes := []string{note(strings.Join(row.Reasons, " ")), row.File, row.Number, row.Job, note(row.Line), row.ID}
			err = writeRow(i+2, plain, slices.Concat(row.Values, notes))
		}
	}
	return errors.Join(err, stream.Flush())
}

// note fits an explanation into a cell. Unlike a value, it may be shortened, since it is never loaded.
func note(text string) string {
	if tsql.Length(text) <= excelize.TotalCellChars {
		return text
	}
	return terminal.Shorten(text, 4000) + " (shortened; the database has the whole text)"
}
