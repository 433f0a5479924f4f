package model

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
)

func (l *loader) addTarget(name string, spec *targetSpec, at place) {
	t := l.addTable(TargetKind, name, &spec.tableSpec, at)
	t.Format = Select
	// The other defaults describe delivered text, which a SELECT does not return.
	defaults := l.defaultsFor(at.file)
	inherit(&spec.readingSpec, &readingSpec{CaseSensitive: defaults.CaseSensitive, TimeZone: defaults.TimeZone})
	if at.key("source").isSet() {
		if spec = l.expandSource(t, spec, at); spec == nil {
			return
		}
	}
	l.setSelect(t, spec, at)
	for i := range spec.Columns {
		l.addTargetColumn(t, &spec.Columns[i], &spec.readingSpec, at.key("columns").index(i))
	}
	l.addTimeColumns(t, spec, at)
	l.finishTable(t, &spec.tableSpec, at)
	if spec.Load != nil {
		l.setDestination(t, spec.Load, at.key("load"))
	}
	// Deferred twice, so that it runs after the columns of all targets have been resolved.
	l.later = append(l.later, func() { l.later = append(l.later, func() { l.setRepeatable(t) }) })
}

func (l *loader) setSelect(t *Table, spec *targetSpec, at place) {
	here := at.key("select")
	if (spec.Select == "") == (spec.SelectFile == "") {
		l.errorf(here, "give one of source, select and select_file")
		return
	}
	if spec.SelectFile != "" {
		here = at.key("select_file")
		name := path.Join(path.Dir(at.file.name), strings.ReplaceAll(spec.SelectFile, `\`, "/"))
		text, err := l.readText(name)
		var encoding syntaxError
		switch {
		case errors.As(err, &encoding):
			l.report(name, encoding.line, encoding.message)
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid):
			l.errorf(here, "there is no file %s inside the metadata folder", l.display(name))
		case err != nil:
			l.errorf(here, "%v", err)
		}
		if spec.Select = string(text); err != nil {
			return
		}
	}
	var err error
	t.Target.With, t.Target.Select, err = usersql.SplitSelect(spec.Select)
	l.check(err, here)
	for _, token := range tsql.Code(spec.Select) {
		if token.Is("@Since") && (t.Full && len(spec.Scope) == 0 || token.Text != "@Since") {
			l.errorf(here, `@Since must be spelled exactly so, and needs delivery = "delta" or a scope; `+
				`otherwise the rows that the SELECT leaves out would be deleted`)
		}
		t.Target.UsesSince = t.Target.UsesSince || token.Is("@Since")
	}
	l.later = append(l.later, func() {
		l.dependOnTables(&t.Entity, usersql.Tables(tsql.SQL(spec.Select)), true, here)
		l.setInputs(t, spec, at.key("since"))
		t.Target.ReadsVersions = t.Target.ReadsVersions || t.Target.Source == nil && l.selectsVersions(t)
		l.keepUTC(t, spec)
	})
}

func (l *loader) addTargetColumn(t *Table, spec *targetColumnSpec, outer *readingSpec, at place) {
	c := l.addColumn(t, &spec.columnSpec, outer, at)
	c.Load = map[string]LoadMode{"insert": InsertOnly, "never": Never}[spec.Load]
	if len(spec.From) > 0 {
		c.From = spec.From[0]
	}
	if len(spec.From) > 1 && spec.Resolve == nil && spec.Lookup == "" {
		l.errorf(at.key("from"), "only a lookup or resolve can take several columns")
	}
	if spec.Lookup == "" && spec.Resolve == nil {
		return
	}
	if spec.Lookup != "" && spec.Resolve != nil {
		l.errorf(at, "give either lookup or resolve")
		return
	}
	c.Resolve = &Resolve{From: append([]string{c.From}, spec.From[min(1, len(spec.From)):]...)}
	l.later = append(l.later, func() {
		if spec.Resolve != nil {
			l.setResolve(t, c, spec.Resolve, at.key("resolve"))
		} else {
			l.useLookup(t, c, spec.Lookup, at.key("lookup"))
		}
	})
}

// selectsVersions reports whether a SELECT starts from a history, and picks among its versions by neither their end nor the clock.
func (l *loader) selectsVersions(t *Table) bool {
	query := t.Target.Query()
	if len(t.Target.Inputs) == 0 || usersql.Mentions(query, "_ValidTill") || !usersql.IsRepeatable(query) {
		return false
	}
	first := t.Target.Inputs[0]
	from := l.tables[first.Owner]
	return from != nil && !from.IsSCD1 && strings.EqualFold(first.Table.Plain(), from.History().Plain())
}

// keepUTC takes an inherited time_zone off the columns that hold a _ValidFrom, which is in UTC.
func (l *loader) keepUTC(t *Table, spec *targetSpec) {
	start := &Column{Name: "_ValidFrom"}
	for i, declared := range spec.Columns {
		c := t.Columns[i]
		if declared.TimeZone == nil && (c.From == start.Name || slices.ContainsFunc(t.Target.Inputs, func(in Input) bool {
			return l.tables[in.Owner] != nil && t.Selects(c.From, l.tables[in.Owner], start)
		})) {
			c.Reading.TimeZone = ""
		}
	}
}
