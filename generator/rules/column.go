package rules

import (
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
)

// CodeReading is how a looked-up value and its counterpart are read before they are compared.
var CodeReading = sqltype.Reading{Type: tsql.LongText, Trim: true, DecimalSeparator: "."}

func eachCode(c *model.Column, row Row, test func(sqltype.Text) tsql.SQL, operator string) tsql.SQL {
	tests := tsql.Each(c.Inputs(), func(input tsql.Ident) tsql.SQL { return test(row.Text(model.DeliveredName(input))) })
	if len(tests) == 1 {
		return tests[0]
	}
	return "(" + tsql.Join(tests, operator) + ")"
}

// HasCode is true where the row has something to look up.
func HasCode(c *model.Column, row Row) tsql.SQL { return eachCode(c, row, CodeReading.Given, " OR ") }

// typingRules are the ways in which a column can fail to get its value.
func typingRules(c *model.Column) (rules []Rule) {
	add := func(name, summary, message string, where func(Row) tsql.SQL) {
		rules = append(rules, Rule{
			Name: name, Kind: Typing, Columns: []*model.Column{c}, Severity: model.Error,
			Summary: summary, Message: message, Where: where,
		})
	}
	notFound := func(result tsql.Ident) func(Row) tsql.SQL {
		return func(row Row) tsql.SQL { return result.Of(row.Alias) + " IS NULL AND " + HasCode(c, row) }
	}
	if r := c.Resolve; r != nil {
		name, summary := r.Searched()
		if r.At != nil {
			summary += " as of " + r.At.Name
		}
		if r.Default != nil {
			summary += ", or else " + *r.Default
		}
		if r.Self {
			add("conversion", summary, "The value is not a valid key of "+name+".", notFound(c.ParentKey()))
			return rules
		}
		add(r.Rule(), summary, r.NoMatch(), notFound(c.Matches()))
		if r.Default != nil {
			rules[0].Severity, rules[0].Where = model.Warning, func(row Row) tsql.SQL {
				return "ISNULL(" + c.Matches().Of(row.Alias) + ", 0) = 0 AND " + c.Found().Of(row.Alias) + " IS NOT NULL"
			}
		}
		add(r.Rule(), "", name+" has more than one match for this value.",
			func(row Row) tsql.SQL { return c.Matches().Of(row.Alias) + " > 1" })
	}
	faults := func(row Row) []sqltype.Fault {
		return c.ValueReading().Faults(row.Text(c.ValueText()), c.Ident().Of(row.Alias))
	}
	for i, fault := range faults(Row{}) {
		add(fault.Rule, "", fault.Message, func(row Row) tsql.SQL { return faults(row)[i].Where })
	}
	return rules
}

// valueRules are those that the column declares.
func valueRules(c *model.Column) (rules []Rule) {
	if c.Required {
		rules = append(rules, requiredRule(c))
	}
	add := func(name, summary, message string, where func(value tsql.SQL) tsql.SQL) {
		rules = append(rules, Rule{
			Name: name, Kind: Value, Columns: []*model.Column{c}, Severity: c.Severity, Summary: summary, Message: message,
			Where: func(row Row) tsql.SQL { return where(sqltype.Comparable(c.Ident().Of(row.Alias), c.Type)) },
		})
	}
	if len(c.OneOf) > 0 {
		list := strings.Join(slice.Map(c.OneOf, func(v model.Value) string { return v.Text }), ", ")
		add("one_of", "one of "+list, "The value must be one of: "+list+".",
			func(value tsql.SQL) tsql.SQL { return CompareWithList(c, value, "NOT IN", c.OneOf) })
	}
	if c.Min != nil {
		add("min", "at least "+c.Min.Text, "The value must be at least "+c.Min.Text+".",
			func(value tsql.SQL) tsql.SQL { return value + " < " + c.Min.SQL })
	}
	if c.Max != nil {
		add("max", "at most "+c.Max.Text, "The value must be at most "+c.Max.Text+".",
			func(value tsql.SQL) tsql.SQL { return value + " > " + c.Max.SQL })
	}
	if c.Pattern != "" {
		add("pattern", "matches "+c.Pattern, "The value must match the pattern "+c.Pattern+".",
			func(value tsql.SQL) tsql.SQL {
				return value + " COLLATE " + tsql.Binary + " NOT LIKE " + tsql.Literal(c.Pattern)
			})
	}
	if c.Spelling != "" {
		add("spelling", "written as in DIN 5008",
			"The phone number must follow DIN 5008: no brackets, and one space after the area code.", sqltype.DIN5008)
	}
	return rules
}

func requiredRule(c *model.Column) Rule {
	r := Rule{Name: "required", Kind: Required, Columns: []*model.Column{c}, Severity: c.Severity, Summary: "required"}
	if c.IsKey {
		r.Severity, r.Summary = model.Error, "key"
	}
	r.Message = "A value is required."
	r.Where = func(row Row) tsql.SQL {
		isNull := c.Ident().Of(row.Alias) + " IS NULL AND "
		if c.IsSelfReference() {
			return eachCode(c, row, CodeReading.Absent, " AND ")
		}
		absent := c.ValueReading().Absent(row.Text(c.ValueText()))
		if c.Resolve == nil {
			return isNull + absent
		}
		return isNull + "(" + eachCode(c, row, CodeReading.Absent, " AND ") + " OR " + c.Matches().Of(row.Alias) + " = 1 AND " + absent + ")"
	}
	return r
}

// CompareWithList tests a comparable value of the column with IN or NOT IN. Text ignores case unless the column is case_sensitive.
func CompareWithList(c *model.Column, value, operator tsql.SQL, list []model.Value) tsql.SQL {
	constants := tsql.Each(list, func(v model.Value) tsql.SQL { return v.SQL })
	switch {
	case !c.Type.IsText():
	case c.CaseSensitive:
		value += " COLLATE " + tsql.Binary
	default:
		value, constants = tsql.Fold(value), tsql.Each(list, func(v model.Value) tsql.SQL { return tsql.FoldText(v.Text) })
	}
	return value + " " + operator + " " + tsql.Row(constants...)
}
