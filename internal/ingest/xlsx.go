package ingest

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
)

const workbookPart = "xl/workbook.xml"

// workbook holds what the cells of a sheet refer to. The sheets are read here because excelize's row
// iterator gives neither a cell's type nor its format, and ends without an error in a damaged sheet.
type workbook struct {
	parts    map[string]*zip.File // by name in lower case
	date1904 bool
	sheets   int
	strings  sharedStrings
	styles   []style // by their numbers
}

// sheetGrids reads the start of each worksheet.
func sheetGrids(f *File, source model.Source) ([]*Grid, error) {
	archive, err := openZip(f)
	if err != nil {
		return nil, err
	}
	b := &workbook{parts: map[string]*zip.File{}, strings: sharedStrings{texts: f.newSpool(), bounds: f.newSpool()}}
	for _, part := range archive.File {
		b.parts[strings.ToLower(memberPath(part))] = part
	}
	if b.parts[workbookPart] == nil {
		return nil, errors.New("this is an Office document, but not an .xlsx workbook; save it as one")
	}
	grids, err := b.grids(source.SkipLines)
	if err != nil {
		return nil, fmt.Errorf("cannot read the workbook: %w", err)
	}
	return grids, nil
}

func (b *workbook) grids(skipLines []*regexp.Regexp) ([]*Grid, error) {
	var book struct {
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := b.unmarshal(workbookPart, &book); err != nil {
		return nil, err
	}
	b.date1904, b.sheets = book.Properties.Date1904, len(book.Sheets)
	sheetParts, err := b.readRelated()
	if err != nil {
		return nil, err
	}
	var grids []*Grid
	for _, sheet := range book.Sheets {
		if part := sheetParts[sheet.ID]; part != "" && sheet.Name != "" {
			g := &Grid{Format: model.XLSX, Sheet: sheet.Name, Hidden: strings.Contains(strings.ToLower(sheet.State), "hidden")}
			if err := b.readSheet(g, part, skipLines); err != nil {
				return nil, err
			}
			grids = append(grids, g)
		}
	}
	if len(grids) == 0 {
		return nil, errors.New("it has no worksheet")
	}
	return grids, nil
}

func (b *workbook) readSheet(g *Grid, part string, skipLines []*regexp.Regexp) error {
	var merges []merge
	err := b.read(part, func(r io.Reader) (err error) { merges, err = readMerges(r); return err })
	g.Rows = func(below int, emit func(Record) error) error {
		return b.readRows(part, below, merges, skipLines, emit)
	}
	if err = cmp.Or(err, UnlessEnough(g.Rows(0, g.headReader(b.sheets)))); err != nil || skipLines == nil || !isExport(g) {
		return err
	}
	// Corrections have none of the lines that the source's own files have.
	g.Head, g.Skipped = nil, nil
	return b.readSheet(g, part, nil)
}

// readRelated reads the shared strings and the styles, and returns the worksheets' parts by their ids.
func (b *workbook) readRelated() (map[string]string, error) {
	var related struct {
		Parts []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	err := b.unmarshal("xl/_rels/workbook.xml.rels", &related)
	sheetParts := map[string]string{}
	for i := 0; err == nil && i < len(related.Parts); i++ {
		r := related.Parts[i]
		part, absolute := strings.CutPrefix(r.Target, "/")
		if !absolute {
			part = path.Join("xl", part)
		}
		switch path.Base(r.Type) {
		case "worksheet":
			sheetParts[r.ID] = part
		case "sharedStrings":
			err = b.readStrings(part)
		case "styles":
			err = b.readStyles(part)
		}
	}
	return sheetParts, err
}
