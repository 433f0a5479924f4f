package model

import (
	"fmt"
	"strings"

	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Rule is one test of a table's rows. The Check procedure, the report and diff all read Table.Rules.
type Rule struct {
	Name     string // in the error log
	Kind     RuleKind
	Columns  []*Column // whose values are logged; none for some checks of the user's
	Severity Severity
	Message  string // in the error log
	Summary  string // what it asks for, in a few words; empty where the column's type says it
	Waits    bool   // a later run may find the parent that is missing

	Where  func(Row) tsql.SQL // see RuleKind
	Hash   func(Row) tsql.SQL // the parent's key hash, or the hash that a group of rows shares
	Parent *Table
}

// RuleKind says what a rule looks at.
type RuleKind int

// The kinds of rule. Where selects the bad rows, unless the kind says otherwise.
const (
	TypingRule      RuleKind = iota // a column did not get its value
	RequiredRule                    // a column is blank
	ValueRule                       // a value is not allowed
	ReferenceRule                   // Where selects the rows that need a live parent
	CardinalityRule                 // Where selects the bad groups, by g.[Rows]
	UserRule                        // Where is the user's own SQL, without a table alias
)

// IsOfColumn reports whether the rule looks at one value of one row.
func (r Rule) IsOfColumn() bool { return r.Kind <= ValueRule }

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

// Rules lists the declared rules, and those that follow from types and lookups.
func (t *Table) Rules() []Rule {
	rules := make([]Rule, 0, 2*len(t.Columns))
	for _, c := range t.Columns {
		rules = append(append(rules, c.typingRules()...), c.valueRules()...)
		if c.IsSelfReference() {
			key := func(row Row) tsql.SQL { return c.ParentKey().Of(row.Alias) }
			rules = append(rules, Rule{
				Name: "resolve", Kind: ReferenceRule, Columns: []*Column{c}, Severity: Error, Message: noParent(t), Waits: true,
				Where: func(row Row) tsql.SQL { return key(row) + " IS NOT NULL" }, Hash: key, Parent: t,
			})
		}
	}
	for _, c := range t.Cardinalities {
		rules = append(rules, c.rule())
	}
	for _, r := range t.References {
		rules = append(rules, r.rule())
	}
	for _, check := range t.Checks {
		rules = append(rules, check.rule())
	}
	return rules
}

func noParent(parent *Table) string { return parent.ID() + " has no live row with this key." }

func (r Reference) rule() Rule {
	return Rule{
		Name: "references", Kind: ReferenceRule, Columns: r.Columns, Severity: r.Severity, Waits: true, Parent: r.Parent,
		Message: noParent(r.Parent), Summary: "the key of a live row of " + r.Parent.ID(),
		Where: func(row Row) tsql.SQL {
			return tsql.Join(tsql.Qualified(row.Alias, Idents(r.Columns)), " IS NOT NULL AND ") + " IS NOT NULL"
		},
		Hash: func(row Row) tsql.SQL {
			key := Fields(r.Columns, row.Alias)
			for i := range key {
				key[i].CaseSensitive = r.Parent.Key[i].CaseSensitive
			}
			return sqltype.KeyHash(key)
		},
	}
}

func (c Cardinality) rule() Rule {
	broken, allowed := tsql.F("g.[Rows] NOT BETWEEN %d AND %d", c.Min, c.Max), fmt.Sprintf("from %d to %d", c.Min, c.Max)
	switch {
	case c.Min == 0:
		broken, allowed = tsql.F("g.[Rows] > %d", c.Max), fmt.Sprintf("at most %d", c.Max)
	case c.Max == 0:
		broken, allowed = tsql.F("g.[Rows] < %d", c.Min), fmt.Sprintf("at least %d", c.Min)
	}
	return Rule{
		Name: "cardinality", Kind: CardinalityRule, Columns: c.Columns, Severity: c.Severity,
		Message: " rows have this value; there must be " + allowed + ".", Summary: allowed + " rows per value in a delivery",
		Where: func(Row) tsql.SQL { return broken },
		Hash:  func(row Row) tsql.SQL { return sqltype.KeyHash(Fields(c.Columns, row.Alias)) },
	}
}

func (c Check) rule() Rule {
	r := Rule{
		Name: c.Name, Kind: UserRule, Severity: c.Severity, Message: c.Message,
		Summary: c.Message + " Fails where " + string(c.Where), Where: func(Row) tsql.SQL { return c.Where },
	}
	if c.Column != nil {
		r.Columns = []*Column{c.Column}
	}
	return r
}

// Subject is what a rule is about: its columns, or the name of a user's check.
func (r Rule) Subject() string {
	if r.Kind == UserRule {
		return r.Name
	}
	return strings.Join(Names(r.Columns), ", ")
}

// Description is the Summary, with the severity if that is a warning.
func (r Rule) Description() string {
	if r.Severity == Warning && r.Summary != "" {
		return r.Summary + " (warning)"
	}
	return r.Summary
}

// builtInRules are the names that a user's check cannot have.
var builtInRules = strings.Fields(`malformed conversion length characters required duplicate_key one_of min max pattern spelling
	references cardinality lookup resolve target stale change_time`)
