package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

var ligatures = strings.NewReplacer("æ", "ae", "œ", "oe", "þ", "th")

// foldName is the same for names that SQL Server's usual collations take for one. They ignore letter case and width,
// spell out ß and ligatures, and read katakana as hiragana.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if 'ァ' <= r && r <= 'ヶ' {
			return r - 'ァ' + 'ぁ'
		}
		return r
	}, ligatures.Replace(cases.Fold().String(norm.NFKC.String(name))))
}

// object names something that belongs to the table, in the schema for its kind.
func (t *Table) object(ofSource, ofTarget tsql.Ident, prefix, suffix string) tsql.Object {
	name := tsql.Ident(prefix + t.Name + suffix)
	if t.Kind == TargetKind {
		return t.prefix.Object(ofTarget, name)
	}
	return t.prefix.Object(ofSource, name)
}

// Documents is the E0 table of a JSON or XML source.
func (t *Table) Documents() tsql.Object {
	return t.prefix.Object("E0", tsql.Ident(cmp.Or(t.Source.Document, t).Name))
}

// Input is the table of delivered values: E1 for a source, the result of the SELECT for a target.
func (t *Table) Input() tsql.Object {
	if t.Kind == TargetKind {
		return t.object("", "L1", "", "_Input")
	}
	return t.object("E1", "", "", "")
}

// Typed is the T1 or L1 table.
func (t *Table) Typed() tsql.Object { return t.object("T1", "L1", "", "") }

// RejectedText keeps rejected rows as delivered.
func (t *Table) RejectedText() tsql.Object { return t.object("T1", "L1", "", "_RejectedText") }

// Images keeps the values that were overwritten in History.
func (t *Table) Images() tsql.Object { return t.object("T2", "L2", "", "_Images") }

// Rejected is the view of the rejected rows with their states.
func (t *Table) Rejected() tsql.Object { return t.object("T1", "L1", "", "_Rejected") }

// Hashes holds the key hash and the row hash of each clean row of Typed.
func (t *Table) Hashes() tsql.Object { return t.object("T1", "L1", "", "_Hashes") }

// Skipped lists the rows of the input that skip_unchanged skipped.
func (t *Table) Skipped() tsql.Object { return t.object("T1", "L1", "", "_Skipped") }

// History is the T2 or L2 table.
func (t *Table) History() tsql.Object { return t.object("T2", "L2", "", "") }

// Current is the view of the live rows.
func (t *Table) Current() tsql.Object { return t.object("T2", "L2", "", "_Current") }

// AsOf is the function of the rows that were live at a time.
func (t *Table) AsOf() tsql.Object { return t.object("T2", "L2", "", "_AsOf") }

// Pending is the view of a target's rows that wait to be loaded.
func (t *Table) Pending() tsql.Object { return t.object("", "L2", "", "_Pending") }

// Loaded maps a target's business keys to the rows of the user's table.
func (t *Table) Loaded() tsql.Object { return t.object("", "L2", "", "_Loaded") }

// Procedure is the table's static procedure for a verb such as Type or Historize.
func (t *Table) Procedure(verb string) tsql.Object {
	switch verb {
	case "Extract":
		return t.object("E1", "L1", verb+"_", "")
	case "Type", "Check", "Hash":
		return t.object("T1", "L1", verb+"_", "")
	default:
		return t.object("T2", "L2", verb+"_", "")
	}
}

// objects lists the names that the table may need.
func (t *Table) objects() []tsql.Object {
	objects := []tsql.Object{t.Input(), t.Typed(), t.Rejected(), t.RejectedText(), t.Images(), t.Skipped(), t.Hashes()}
	objects = append(objects, t.History(), t.Current())
	for _, verb := range []string{"Extract", "Type", "Check", "Hash", "Historize", "Compare", "Forget", "Orphans", "Preview", "Undo"} {
		objects = append(objects, t.Procedure(verb))
	}
	if !t.IsSCD1 {
		objects = append(objects, t.AsOf())
	}
	if t.Kind == TargetKind {
		objects = append(objects, t.Pending(), t.Loaded())
		for _, verb := range []string{"BeginLoad", "Verify", "Write", "Remove", "Refuse", "Mark", "Resolve", "Recheck"} {
			objects = append(objects, t.Procedure(verb))
		}
	}
	return objects
}

// Selected lists, each once, the columns that the table takes from its SELECT or from the table that it copies.
func (t *Table) Selected() []tsql.Ident {
	var selected []tsql.Ident
	for _, c := range t.Columns {
		names := []string{c.From}
		if c.Resolve != nil {
			names = c.Resolve.From
		}
		for _, name := range names {
			if !slices.ContainsFunc(selected, func(known tsql.Ident) bool { return strings.EqualFold(string(known), name) }) {
				selected = append(selected, tsql.Ident(name))
			}
		}
	}
	if w := t.Source.Watermark; w != nil && !slices.Contains(selected, w.From) {
		selected = append(selected, w.From)
	}
	return selected
}

// Ident is the column's name in every layer.
func (c *Column) Ident() tsql.Ident { return tsql.Ident(c.Name) }

// Delivered is the column of T1 or L1 that holds the value as delivered.
func (c *Column) Delivered() tsql.Ident { return DeliveredName(c.Ident()) }

// DeliveredSuffix ends the name of a column that holds a value as delivered.
const DeliveredSuffix = "_E1"

// DeliveredName is the column of T1 or L1 that keeps the text of a column of the input table.
func DeliveredName(input tsql.Ident) tsql.Ident { return input + DeliveredSuffix }

// Inputs are the column's parts in the input table: one, or several for a composite resolve.
func (c *Column) Inputs() []tsql.Ident {
	inputs := []tsql.Ident{c.Ident()}
	for i := 1; c.Resolve != nil && i < len(c.Resolve.From); i++ {
		inputs = append(inputs, tsql.Ident(c.Name+"_Part"+strconv.Itoa(i+1)))
	}
	return inputs
}

// Found is the column of L1 that holds, as text, what a lookup or resolve found.
func (c *Column) Found() tsql.Ident { return tsql.Ident(c.Name + "_Found") }

// Matches is the column of L1 that counts the rows which a lookup or resolve found.
func (c *Column) Matches() tsql.Ident { return tsql.Ident(c.Name + "_Matches") }

// ParentKey is the column of L1 and L2 that holds the key hash of the row which a self-reference points at.
func (c *Column) ParentKey() tsql.Ident { return tsql.Ident(c.Name + "_Key") }

// typedColumns lists the names that the column may need in T1 or L1.
func (c *Column) typedColumns() []tsql.Ident {
	names := c.Inputs()
	for _, input := range c.Inputs() {
		names = append(names, DeliveredName(input))
	}
	if c.Resolve != nil {
		names = append(names, c.Found(), c.Matches(), c.ParentKey())
	} else if c.Prepare != "" {
		names = append(names, c.Prepared())
	}
	return names
}

// Field is the column under a table alias, ready to be hashed.
func (c *Column) Field(alias string) tsql.Field {
	return tsql.Field{Name: c.Name, Value: c.Ident().Of(alias), Type: c.Type, CaseSensitive: c.CaseSensitive}
}

// Fields is Field for each column.
func Fields(columns []*Column, alias string) []tsql.Field {
	return slice.Map(columns, func(c *Column) tsql.Field { return c.Field(alias) })
}

// Overlap holds the hashes of the rows that the next copy of a table source will read again.
func (t *Table) Overlap() tsql.Object { return t.object("T1", "", "", "_Overlap") }
