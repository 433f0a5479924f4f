package ingest

import (
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/etlgen/etlgen/generator/model"
)

const (
	maxSheetName = 31         // the longest name that Excel gives a sheet
	exportMark   = "_Reasons" // a header that only exported rows have
	// exportHeaderRows are searched for that header, since whoever corrects the rows may put a note above them.
	exportHeaderRows = 10
)

// RejectedIDHeader is the column of an export that says which rejected row each of its rows is.
const RejectedIDHeader = "_RejectedId"

// chooseLayouts reads a file as the source describes it, or as corrections: rejected rows that were exported under
// the declared column names.
func chooseLayouts(grids []*Grid, t *model.Table, delta bool) ([]*layout, error) {
	if slices.ContainsFunc(grids, isExport) || t.Format.IsDocument() {
		if t.Full && !delta {
			return nil, errors.New("this file holds corrections; send it with --delta, or the rows that are not in it would count as deleted")
		}
		return correctionsLayouts(grids, t)
	}
	layouts, err := findLayouts(grids, t)
	if err != nil && delta {
		// The columns that mark an export may have been removed.
		if layouts, err := correctionsLayouts(grids, t); err == nil {
			return layouts, nil
		}
	}
	return layouts, err
}

func isExport(g *Grid) bool {
	return slices.ContainsFunc(g.Head[:min(len(g.Head), exportHeaderRows)], func(r Record) bool {
		return slices.Contains(r.Fields, Field{Text: exportMark})
	})
}

func correctionsLayouts(grids []*Grid, t *model.Table) ([]*layout, error) {
	byName := &model.Table{Entity: t.Entity}
	sheet := SheetName(t.Name)
	if _, err := ChooseSheets(grids, sheet); err == nil || len(grids) > 1 && grids[0].IsSheet() {
		byName.Source.Sheet = sheet
	}
	for _, c := range t.Columns {
		column := *c
		// A correction replaces the whole row, so a column that is left out would lose its value.
		column.From, column.Position, column.Placement, column.Optional = c.Name, 0, model.Placement{}, false
		column.Aliases, column.Default, column.FillDown = nil, "", false
		byName.Columns = append(byName.Columns, &column)
	}
	layouts, err := findLayouts(grids, byName)
	if err != nil {
		return nil, err
	}
	l := layouts[0]
	if l.rejectedID = l.findRejectedID(); l.rejectedID == 0 && slices.Contains(l.header.labels(), "_JobInstanceId") {
		return nil, errors.New("the column _RejectedId is missing, which keeps a correction from undoing a newer delivery; " +
			"export the rows again")
	}
	return layouts, nil
}

func (l *layout) findRejectedID() int { return 1 + slices.Index(l.header.labels(), RejectedIDHeader) }

// corrects reads which rejected row a record was exported from. A row that was added by hand has none.
func (l *layout) corrects(record Record) (sql.NullInt64, error) {
	if l.rejectedID == 0 || l.rejectedID > len(record.Fields) || l.malformed(record) != "" || record.Fields[l.rejectedID-1].IsBlank() {
		return sql.NullInt64{}, nil
	}
	id, err := strconv.ParseInt(strings.TrimSpace(record.Fields[l.rejectedID-1].Text), 10, 64)
	if err != nil {
		return sql.NullInt64{}, fmt.Errorf("line %d: %s is not a number; leave that column as it was exported", record.Line, RejectedIDHeader)
	}
	return sql.NullInt64{Int64: id, Valid: true}, nil
}

// SheetName names the worksheet of a source's rejected rows.
// A name that Excel would refuse is changed, and kept distinct by a digest.
func SheetName(source string) string {
	name := strings.Map(func(r rune) rune {
		if strings.ContainsRune(`:\/?*[]'`, r) || unicode.IsControl(r) || r > 0xFFFF {
			return '_'
		}
		return r
	}, source)
	if name == source && utf8.RuneCountInString(name) <= maxSheetName && !strings.EqualFold(name, "History") {
		return name
	}
	return fmt.Sprintf("%.*s~%08x", maxSheetName-9, name, crc32.ChecksumIEEE([]byte(strings.ToLower(source))))
}
