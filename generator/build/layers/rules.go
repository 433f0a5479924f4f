package layers

import (
	"strings"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// rule is what every kind of check reduces to.
type rule struct {
	name     string
	severity model.Severity
	waits    bool // a later run may find the parent that is missing
	columns  []*model.Column
	where    tsql.SQL // true for a bad row
	message  string
}

// head is the columns of #violation from RuleName to Value.
func (r rule) head(alias string) tsql.SQL {
	return tsql.Literal(r.name) + ", '" + tsql.SQL(r.severity) + "', " + tsql.Flag(r.waits) + ", " + label(r.columns) + ", " + deliveredValue(r.columns, alias)
}

func label(columns []*model.Column) tsql.SQL {
	if len(columns) == 0 {
		return tsql.Null
	}
	return tsql.Literal(strings.Join(model.Names(columns), ", "))
}

// deliveredValue is what the log shows of some columns.
func deliveredValue(columns []*model.Column, alias string) tsql.SQL {
	var values []tsql.SQL
	for _, c := range columns {
		for _, name := range c.Inputs() {
			values = append(values, part.LoggedValue(c, part.Input{Name: name}.Delivered().Of(alias)))
		}
	}
	return part.SideBySide(values)
}

func deliveredInputs(c *model.Column, alias string) []tsql.SQL {
	return tsql.Each(c.Inputs(), func(name tsql.Ident) tsql.SQL { return part.Input{Name: name}.Delivered().Of(alias) })
}

// valueFaults are the ways in which a column can fail to get its value.
func valueFaults(c *model.Column, alias string) []rule {
	var rules []rule
	add := func(name string, waits bool, where tsql.SQL, message string) {
		rules = append(rules, rule{name, model.Error, waits, []*model.Column{c}, where, message})
	}
	raw := c.Delivered().Of(alias)
	if c.IsSelfReference() {
		add("resolve", false, c.ParentKey().Of(alias)+" IS NULL AND "+given(deliveredInputs(c, alias)), "This is no key of "+c.Resolve.Target.ID()+".")
		return rules
	}
	if r := c.Resolve; r != nil {
		raw = c.Found().Of(alias)
		add(c.Resolve.Rule(), true, c.Matches().Of(alias)+" IS NULL AND "+given(deliveredInputs(c, alias)), searched(r)+" has no match for this value.")
		add(c.Resolve.Rule(), true, c.Matches().Of(alias)+" > 1", searched(r)+" has more than one match for this value.")
	}
	for _, f := range c.ValueReading().Faults(raw, c.Ident().Of(alias)) {
		add(f.Rule, false, f.Where, f.Message)
	}
	return rules
}

// columnRules are all rules that judge one value of the row under a table alias.
func columnRules(c *model.Column, alias string) []rule {
	rules := valueFaults(c, alias)
	add := func(name string, where tsql.SQL, message string) {
		rules = append(rules, rule{name, c.Severity, false, []*model.Column{c}, where, message})
	}
	value := c.Ident().Of(alias)
	if c.Required {
		absent := c.Reading.Absent(c.Delivered().Of(alias))
		if c.Resolve != nil {
			nothingToFind := tsql.Join(tsql.Each(deliveredInputs(c, alias), code.Absent), " AND ")
			absent = "(" + nothingToFind + " OR " + c.Matches().Of(alias) + " = 1 AND " + c.ValueReading().Absent(c.Found().Of(alias)) + ")"
		}
		add("required", value+" IS NULL AND "+absent, "A value is required.")
		if c.IsKey {
			rules[len(rules)-1].severity = model.Error
		}
	}
	if c.Type.Family() == tsql.Characters && !c.Type.Unicode() {
		value = tsql.AsUnicode(value)
	}
	if c.Type.Family() == tsql.Characters && c.Type.Padded() {
		value = "RTRIM(" + value + ")"
	}
	if len(c.OneOf) > 0 {
		add("one_of", notOneOf(c, value), "The value must be one of: "+string(tsql.Join(tsql.Each(c.OneOf, func(v model.Value) tsql.SQL { return tsql.SQL(v.Text) }), ", "))+".")
	}
	if c.Min != nil {
		add("min", value+" < "+c.Min.SQL, "The value must be at least "+c.Min.Text+".")
	}
	if c.Max != nil {
		add("max", value+" > "+c.Max.SQL, "The value must be at most "+c.Max.Text+".")
	}
	if c.Pattern != "" {
		add("pattern", value+" COLLATE "+tsql.Binary+" NOT LIKE "+tsql.Literal(c.Pattern), "The value must match the pattern "+c.Pattern+".")
	}
	if c.Spelling != "" {
		add("spelling", sqltype.DIN5008(value), "The phone number must follow DIN 5008: the area code without brackets, set off by one blank.")
	}
	return rules
}

func notOneOf(c *model.Column, value tsql.SQL) tsql.SQL {
	allowed := tsql.Each(c.OneOf, func(v model.Value) tsql.SQL { return v.SQL })
	switch {
	case c.Type.Family() != tsql.Characters:
	case c.CaseSensitive:
		value += " COLLATE " + tsql.Binary
	default:
		value, allowed = tsql.Fold(value), tsql.Each(c.OneOf, func(v model.Value) tsql.SQL { return tsql.FoldText(v.Text) })
	}
	return value + " NOT IN (" + tsql.Join(allowed, ", ") + ")"
}
