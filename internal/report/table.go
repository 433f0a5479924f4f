package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/rules"
)

func tableEntry(t *model.Table) entry {
	columnRules, tableRules := describeRules(t)
	e := entry{box: box{&t.Entity, outside(t)}, Rules: tableRules, Select: string(t.Target.Query())}
	if from := t.Target.Source; from != nil {
		e.Select = ""
		e.add("Source", from.ID())
		e.add("Key", names(t.Key))
	} else {
		e.addDelivery(t)
	}
	e.add("History", cmp.Or(when(t.IsSCD1, "the latest version"), "every version")+", in "+t.History().Plain())
	if t.Kind == model.SourceKind {
		e.addFormat(t)
	}
	if t.Target.Load != nil {
		e.addLoad(t.Target.Load)
	}
	e.add("Filter", string(t.Filter))
	e.addGuards(t)
	for _, c := range model.Where(t.Columns, func(c *model.Column) bool { return c.Name[0] != '_' }) {
		origin := c.Origin()
		if c.Resolve != nil {
			origin = strings.Join(c.Resolve.From, ", ")
		} else if len(t.Source.Rows) > 1 && c.Level > 0 {
			origin += " in " + t.Source.Rows[c.Level-1]
		}
		described := column{Column: c, Origin: origin, Rules: columnRules[c]}
		if !t.Format.IsPulled() {
			described.Format = valueFormat(c)
		}
		e.Columns = append(e.Columns, described)
	}
	return e
}

func (e *entry) addLoad(to *model.Destination) {
	e.add("Loaded into", to.Table.Plain()+when(to.IsCreated, ", which etlgen creates"))
	e.add("On delete", map[model.OnDelete]string{
		model.Keep: "the row is kept", model.Delete: "the row is deleted", model.Flag: "the row is flagged in " + string(to.FlagColumn),
		model.Close: "the last version is closed",
	}[to.OnDelete])
	if p := to.History; p != nil {
		e.add("Versions", "one row each, valid from "+string(p.From)+" until "+string(p.Till))
		e.add("Current flag", string(p.Current))
	}
}

func (e *entry) addGuards(t *model.Table) {
	var guards []string
	add := func(applies bool, format string, percent float64) {
		if applies && percent < 100 {
			guards = append(guards, fmt.Sprintf(format, percent))
		}
	}
	add(true, "over %v%% of its rows are rejected", *cmp.Or(t.MaxRejectedPercent, new(50.0)))
	add(t.Full, "it deletes over %v%% of the table", t.MaxDeletedPercent)
	add(t.Full, "it shrinks the table by over %v%%", t.MaxShrinkPercent)
	e.add("Delivery refused if", strings.Join(guards, ", or "))
}

func (e *entry) addDelivery(t *model.Table) {
	switch {
	case t.IsAppended():
		e.add("Delivery", "append: every row is new")
	case t.Full:
		e.add("Delivery", "full: a missing key is deleted")
	default:
		e.add("Delivery", "delta: a missing key is kept")
	}
	e.add("Scope", names(t.Scope))
	e.add("Key", cmp.Or(when(t.Matching == model.ByValues, "none: a row is identified by its values"), names(t.Key)))
	if c := t.Changes; c != nil {
		e.add("Changes ordered by", names(c.Ordering()))
		for _, value := range c.Delete {
			e.add("Deleted when", c.Operation.Name+" is "+value.Text)
		}
	}
	e.add("Expected every", when(t.Arrival.ExpectEvery > 0, t.Arrival.ExpectEvery.String()))
}

func (e *entry) addFormat(t *model.Table) {
	s := t.Source
	e.add("Format", string(t.Format))
	e.add("Files", cmp.Or(s.Document, t).Arrival.Files.Text)
	if t.Format == model.DBTable {
		e.add("Table", s.Table.Plain())
	}
	if s.Watermark != nil {
		e.add("Watermark", s.Watermark.String())
	}
	if t.Format == model.CSV || t.Format == model.Fixed {
		e.add("Encoding", cmp.Or(s.Encoding, "UTF-8"))
		e.add("Separator", when(s.Separator != "", fmt.Sprintf("%q", s.Separator)))
	}
	e.add("Worksheet", s.Sheet)
	e.add("Header", cmp.Or(when(s.NoHeader, "none"), when(s.HeaderLines != nil, "line "+strings.Trim(fmt.Sprint(s.HeaderLines), "[]"))))
	if s.Footer != nil {
		e.add("Last line", s.Footer.String())
	}
	e.add("Footer rows", when(s.SkipFooter > 0, fmt.Sprint(s.SkipFooter)))
	e.add("Rows", strings.Join(s.Rows, " › "))
}

// valueFormat says how a supplier must write the values of a column.
func valueFormat(c *model.Column) (notes []string) {
	if c.Default != "" {
		notes = append(notes, "default "+c.Default)
	} else if c.Prepare != "" {
		notes = append(notes, "prepared by "+string(c.Prepare))
	}
	if expected := c.Reading.Expected(); expected != "" {
		notes = append(notes, expected)
	}
	if values := c.Reading.NullValues; len(values) > 0 {
		notes = append(notes, `"`+strings.Join(values, `" or "`)+`" means no value`)
	}
	return notes
}

// describeRules describes a table's rules. Those that concern a single column are listed under that column.
func describeRules(t *model.Table) (ofColumn map[*model.Column][]string, others []string) {
	ofColumn = map[*model.Column][]string{}
	for _, r := range rules.Of(t) {
		switch {
		case r.Summary == "":
		case r.IsOfColumn():
			ofColumn[r.Columns[0]] = append(ofColumn[r.Columns[0]], r.Description())
		default:
			others = append(others, r.Subject()+": "+r.Description())
		}
	}
	for _, c := range t.Columns {
		for _, note := range []string{
			when(c.Optional, "may be missing from a file"), when(c.Untracked, "a change adds no version"), when(c.Sensitive, "sensitive"),
		} {
			if note != "" {
				ofColumn[c] = append(ofColumn[c], note)
			}
		}
	}
	return ofColumn, others
}

// box shows a table in a picture of the lineage.
type box struct {
	*model.Entity
	Outside string // the files or the table that a source reads, or the table that a target loads
}

// connect gives each entry the tables that it reads and those that read it.
func connect(entries []entry) {
	byEntity := map[*model.Entity]*entry{}
	for i := range entries {
		byEntity[entries[i].Entity] = &entries[i]
	}
	for i := range entries {
		reader := &entries[i]
		for _, parent := range reader.DependsOn {
			input := byEntity[parent]
			reader.Inputs, input.Readers = append(reader.Inputs, input.box), append(input.Readers, reader.box)
		}
	}
}

func outside(t *model.Table) string {
	switch {
	case t.Target.Load != nil:
		return "into " + t.Target.Load.Table.Plain()
	case t.Kind != model.SourceKind:
		return ""
	case t.Format == model.DBTable:
		return "from " + t.Source.Table.Plain()
	}
	return "from " + cmp.Or(cmp.Or(t.Source.Document, t).Arrival.Files.Text, string(t.Format)+" files")
}
