package model

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

var (
	fileFormats = []Format{CSV, Fixed, XLSX, Parquet, JSON, XML}
	lineFormats = []Format{CSV, Fixed, XLSX}
)

// formatsOf lists the formats to which a key of a source or of its columns applies.
var formatsOf = map[string][]Format{
	"files": fileFormats, "parts": fileFormats, "ready": fileFormats, "members": fileFormats, "max_unpacked_mb": fileFormats,
	"encoding": {CSV, Fixed, JSON, XML}, "separator": {CSV}, "quote": {CSV}, "escape": {CSV}, "multiline": {CSV},
	"header": lineFormats, "skip_lines": lineFormats, "skip_footer": lineFormats, "footer": lineFormats,
	"sheet": {XLSX}, "unpivot": {CSV, XLSX, Parquet},
	"aliases": {CSV, XLSX, Parquet, JSON, XML}, "default": fileFormats, "fill_down": {CSV, Fixed, XLSX, Parquet},
	"rows": {JSON, XML}, "document": {JSON, XML}, "level": {JSON, XML}, "namespaces": {XML},
	"table": {DBTable}, "source_type": {DBTable}, "watermark": {DBTable},
}

func (l *loader) addSource(name string, spec *sourceSpec, at place) {
	t := l.addTable(SourceKind, name, &spec.tableSpec, at)
	t.Format = cmp.Or(Format(spec.Format), CSV)
	l.checkFormatKeys(t, at)
	defaults := l.defaultsFor(at.file)
	if !slices.Contains(lineFormats, t.Format) {
		// Numbers in documents, Parquet files and databases have a fixed spelling: 1.179 is never 1179.
		defaults.DecimalSeparator, defaults.ThousandsSeparator, defaults.DivideBy = nil, nil, nil
	}
	if t.Format == CSV || t.Format == Fixed {
		inherit(&spec.textFileSpec, &defaults.textFileSpec)
	}
	inherit(&spec.readingSpec, &defaults.readingSpec)
	l.setSource(t, spec, at)
	for i := range spec.Columns {
		l.addSourceColumn(t, &spec.Columns[i], &spec.readingSpec, at.key("columns").index(i))
	}
	l.setUnpivot(t, spec, at.key("unpivot"))
	l.finishTable(t, &spec.tableSpec, at)
	l.setWatermark(t, spec.Watermark, at.key("watermark"))
	if t.Format.IsDocument() {
		t.Source.Document = t
		l.checkDocument(t, at)
		if spec.Document != "" {
			l.later = append(l.later, func() { l.shareDocument(t, spec.Document, at) })
		}
	}
}

func (l *loader) checkFormatKeys(t *Table, at place) {
	if l.undecoded[t.at.key("format").path()] {
		return
	}
	table, _ := at.value().(map[string]any)
	for key := range table {
		if formats, limited := formatsOf[key]; limited && !slices.Contains(formats, t.Format) {
			l.errorf(at.key(key), "does not apply to format %q; remove it or set format = %q", t.Format, formats[0])
		}
	}
}

func (l *loader) setSource(t *Table, spec *sourceSpec, at place) {
	s := &t.Source
	*s = Source{Encoding: or(spec.Encoding, ""), Rows: spec.Rows, MayBeEmpty: spec.MayBeEmpty, Namespaces: spec.Namespaces}
	l.setArrival(t, spec, at)
	if _, err := htmlindex.Get(s.Encoding); s.Encoding != "" && err != nil {
		l.errorf(at.key("encoding"), "unknown encoding %q; common ones are utf-8, utf-16le, windows-1252 and iso-8859-15", s.Encoding)
	}
	if spec.MayBeEmpty && !t.Format.IsDocument() {
		l.errorf(at.key("may_be_empty"), "on a source, this applies only to the inner levels of JSON and XML; set it on a column instead")
	}
	l.setLayout(t, spec, at)
	if t.Format == DBTable {
		s.Table = l.parsePath(spec.Table, at.key("table"))
	}
}

func (l *loader) addSourceColumn(t *Table, spec *sourceColumnSpec, outer *readingSpec, at place) {
	c := l.addColumn(t, &spec.columnSpec, outer, at)
	l.checkFormatKeys(t, at)
	c.Optional, c.MayBeEmpty, c.Level = spec.Optional, spec.MayBeEmpty, cmp.Or(spec.Level, max(1, len(t.Source.Rows)))
	l.placeColumn(t, c, spec.From, at)
	l.setFallbacks(c, spec, at)
	if t.Format == DBTable {
		l.setSourceType(c, spec, at)
	}
}

// setSourceType chooses the type in which E1 keeps a column of a database source.
func (l *loader) setSourceType(c *Column, spec *sourceColumnSpec, at place) {
	switch family := c.Type.Family(); {
	case strings.EqualFold(spec.SourceType, "xml"):
		c.SourceType, c.SourceIsXML = tsql.MustType("nvarchar(max)"), true
	case spec.SourceType != "":
		c.SourceType = l.parseType(spec.SourceType, at.key("source_type"))
	case family == tsql.Characters:
		c.SourceType = tsql.MustType("nvarchar(max)")
	case family == tsql.Bytes:
		c.SourceType = tsql.MustType("varbinary(max)")
	default:
		c.SourceType = tsql.MustType("sql_variant")
	}
	if c.SourceType.IsText() {
		c.Reading.FromValues = false
		return
	}
	number := c.Type.Name != "" && sqltype.IsNumber(c.Type)
	if separated := c.Reading.DecimalSeparator != "." || c.Reading.ThousandsSeparator != ""; number && separated && spec.SourceType == "" {
		l.errorf(at, `separators apply only to text; give the column's type in the source, as in source_type = "nvarchar(50)"`)
	}
	// These settings describe delivered text, so they must not apply to the way the database spells a typed value.
	c.Reading.DecimalSeparator, c.Reading.ThousandsSeparator = ".", ""
	c.Reading.DateFormats = slices.DeleteFunc(slices.Clone(c.Reading.DateFormats), sqltype.SwapsISO)
}

func (l *loader) shareDocument(t *Table, name string, at place) {
	owner := l.findTable(name, at.key("document"), SourceKind)
	switch {
	case owner == nil:
	case owner.Format != t.Format || owner.at.key("document").isSet():
		l.errorf(at.key("document"), "%s must be a %s source that has documents of its own", owner.ID(), t.Format)
	case t.Arrival.Files.Text != "":
		l.errorf(at.key("files"), "the files arrive through %s; remove this", owner.ID())
	default:
		t.Source.Document = owner
	}
}
