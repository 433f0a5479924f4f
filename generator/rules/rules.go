// Package rules lists the tests that the rows of a table must pass, each with its predicate and its message.
package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Rule is one test of a table's rows. The Check procedure, the report and diff all read the same list.
type Rule struct {
	Name     string // in the error log
	Kind     Kind
	Columns  []*model.Column // whose values are logged; none for some checks of the user's
	Severity model.Severity
	Message  string // in the error log
	Summary  string // what it asks for, in a few words; empty where the column's type says it

	Where  func(Row) tsql.SQL // see Kind
	Hash   func(Row) tsql.SQL // the parent's key hash, or the hash that a group of rows shares
	Parent *model.Table
}

// Kind says what a rule looks at.
type Kind int

// The kinds of rule. Where selects the bad rows, unless the kind says otherwise.
const (
	Typing      Kind = iota // a column did not get its value
	Required                // a column is blank
	Value                   // a value is not allowed
	Reference               // Where selects the rows that need a live parent
	Cardinality             // Where selects the bad groups, by g.[Rows]
	User                    // Where is the user's own SQL, without a table alias
)

// HidesKey reports whether a row that breaks the rule might have another key or scope than it seems to.
func (r Rule) HidesKey(t *model.Table) bool {
	return r.IsOfColumn() && slices.Contains(slices.Concat(t.Key, t.Scope), r.Columns[0])
}

// IsOfColumn reports whether the rule looks at one value of one row.
func (r Rule) IsOfColumn() bool { return r.Kind <= Value }

// Row says how a statement names the columns of T1 or L1.
type Row struct {
	Alias   string
	Trimmed func(column tsql.Ident) tsql.SQL // names a column's trimmed text, if the statement has it ready
}

// Text is a column of delivered text.
func (row Row) Text(column tsql.Ident) sqltype.Text {
	text := sqltype.Delivered(column.Of(row.Alias))
	if row.Trimmed != nil {
		text.Trimmed = row.Trimmed(column)
	}
	return text
}

// Of lists the declared rules, and those that follow from types and lookups.
func Of(t *model.Table) []Rule {
	rules := make([]Rule, 0, 2*len(t.Columns))
	for _, c := range t.Columns {
		rules = append(append(rules, typingRules(c)...), valueRules(c)...)
		if c.IsSelfReference() {
			key := func(row Row) tsql.SQL { return c.ParentKey().Of(row.Alias) }
			rules = append(rules, Rule{
				Name: "resolve", Kind: Reference, Columns: []*model.Column{c}, Severity: model.Error, Message: noParent(t),
				Where: func(row Row) tsql.SQL { return key(row) + " IS NOT NULL" }, Hash: key, Parent: t,
			})
		}
	}
	for _, c := range t.Cardinalities {
		rules = append(rules, cardinalityRule(c))
	}
	for _, r := range t.References {
		rules = append(rules, referenceRule(r))
	}
	for _, check := range t.Checks {
		rules = append(rules, userRule(check))
	}
	return rules
}

func noParent(parent *model.Table) string { return parent.ID() + " has no live row with this key." }

func referenceRule(r model.Reference) Rule {
	return Rule{
		Name: "references", Kind: Reference, Columns: r.Columns, Severity: r.Severity, Parent: r.Parent,
		Message: noParent(r.Parent), Summary: "the key of a live row of " + r.Parent.ID(),
		Where: func(row Row) tsql.SQL {
			return tsql.Join(tsql.Qualified(row.Alias, model.Idents(r.Columns)), " IS NOT NULL AND ") + " IS NOT NULL"
		},
		Hash: func(row Row) tsql.SQL {
			key := model.Fields(r.Columns, row.Alias)
			for i := range key {
				key[i].CaseSensitive = r.Parent.Key[i].CaseSensitive
			}
			return sqltype.KeyHash(key)
		},
	}
}

func cardinalityRule(c model.Cardinality) Rule {
	broken, allowed := tsql.F("g.[Rows] NOT BETWEEN %d AND %d", c.Min, c.Max), fmt.Sprintf("from %d to %d", c.Min, c.Max)
	switch {
	case c.Min == 0:
		broken, allowed = tsql.F("g.[Rows] > %d", c.Max), fmt.Sprintf("at most %d", c.Max)
	case c.Max == 0:
		broken, allowed = tsql.F("g.[Rows] < %d", c.Min), fmt.Sprintf("at least %d", c.Min)
	}
	return Rule{
		Name: "cardinality", Kind: Cardinality, Columns: c.Columns, Severity: c.Severity,
		Message: " rows have this value; there must be " + allowed + ".", Summary: allowed + " rows per value in a delivery",
		Where: func(Row) tsql.SQL { return broken },
		Hash:  func(row Row) tsql.SQL { return sqltype.KeyHash(model.Fields(c.Columns, row.Alias)) },
	}
}

func userRule(c model.Check) Rule {
	r := Rule{
		Name: c.Name, Kind: User, Severity: c.Severity, Message: c.Message,
		Summary: c.Message + " Fails where " + string(c.Where), Where: func(Row) tsql.SQL { return c.Where },
	}
	if c.Column != nil {
		r.Columns = []*model.Column{c.Column}
	}
	return r
}

// Subject is what a rule is about: its columns, or the name of a user's check.
func (r Rule) Subject() string {
	if r.Kind == User {
		return r.Name
	}
	return strings.Join(model.Names(r.Columns), ", ")
}

// Description is the Summary, with the severity if that is a warning.
func (r Rule) Description() string {
	if r.Severity == model.Warning && r.Summary != "" {
		return r.Summary + " (warning)"
	}
	return r.Summary
}
