package layers

import (
	"slices"

	"github.com/etlgen/etlgen/generator/build/part"
	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/sqltype"
	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
)

// typing is the statement that takes rows from the input e to T1 or L1.
type typing struct {
	*part.Table
	Staged      []tsql.SQL // the text of a database source's values
	TypingFrom  tsql.SQL
	Finds       []find
	Applies     []tsql.SQL
	TypedNames  []tsql.SQL // a line for each column
	TypedValues []tsql.SQL
	MatchHash   tsql.SQL // the key's hash, whether or not the row is clean

	readings []sqltype.Reading
}

func newTyping(t *part.Table) *typing {
	y := &typing{Table: t, TypingFrom: tsql.SQL(t.Input().String())}
	typed := map[*model.Column]tsql.SQL{}
	var unreadable []tsql.SQL
	for _, c := range t.Columns {
		var names, values []tsql.SQL
		for _, name := range c.Inputs() {
			names, values = append(names, part.Input{Name: name}.Delivered().Of("")), append(values, name.Of("e"))
		}
		raw := values[0]
		if c.IsSelfReference() {
			names, values = append(names, c.ParentKey().Of("")), append(values, y.parentKey(c))
		} else {
			if c.Resolve != nil {
				var matches tsql.SQL
				matches, raw = y.resolve(c)
				names, values = append(names, c.Matches().Of(""), c.Found().Of("")), append(values, matches, raw)
			}
			typed[c] = y.convert(c.ValueReading(), raw, c.Name)
			names, values = append(names, c.Ident().Of("")), append(values, typed[c])
		}
		if c.IsKey {
			unreadable = append(unreadable, cutFaults(c.ValueReading(), raw, typed[c])...)
		}
		y.TypedNames, y.TypedValues = append(y.TypedNames, tsql.Join(names, ", ")), append(y.TypedValues, tsql.Join(values, ", "))
		if t.Format == model.DBTable {
			y.Staged = append(y.Staged, sqltype.TextOfKnown(c.Ident().Of(""), c.SourceType, c.Type)+" AS "+c.Ident().Of(""))
			y.TypingFrom = "#text"
		}
	}
	key := model.Fields(t.Key, "")
	for i, c := range t.Key {
		key[i].Value = typed[c]
	}
	y.MatchHash = hashUnless(unreadable, key)
	return y
}

// convert adds the conversion of a text to the statement and returns its result.
func (y *typing) convert(r sqltype.Reading, raw tsql.SQL, name string) tsql.SQL {
	conversion := r.Convert(raw, tsql.Fit("as "+name))
	y.Applies = append(y.Applies, conversion.Apply)
	y.readings = append(y.readings, r)
	return conversion.Value
}

// cutFaults are the faults that leave a typed value behind. As a key it could equal another row's.
func cutFaults(r sqltype.Reading, raw, typed tsql.SQL) []tsql.SQL {
	var faults []tsql.SQL
	for _, f := range r.Faults(raw, typed) {
		if f.Rule != "conversion" {
			faults = append(faults, f.Where)
		}
	}
	return faults
}

func hashUnless(faults []tsql.SQL, key []tsql.Field) tsql.SQL {
	if len(key) == 0 {
		return tsql.Null
	}
	if len(faults) == 0 {
		return tsql.KeyHash(key)
	}
	return "CASE WHEN " + tsql.Join(faults, " OR ") + " THEN NULL ELSE " + tsql.KeyHash(key) + " END"
}

// functions are the conversion functions that the statement calls.
func (y *typing) functions() []schema.Module {
	var all []schema.Module
	for _, r := range y.readings {
		for _, f := range r.Functions() {
			if !slices.ContainsFunc(all, func(known schema.Module) bool { return known.Name == f.Name }) {
				all = append(all, f)
			}
		}
	}
	return all
}

// RawHash identifies a row's text together with the definition under which it is typed.
func (y *typing) RawHash() tsql.SQL {
	return tsql.TextHash("@Definition", tsql.Each(y.Inputs, func(in part.Input) tsql.SQL { return in.Name.Of("e") }))
}

// Retried turns the text of a waiting row back into the types of the input table.
func (y *typing) Retried() []tsql.SQL {
	return tsql.Each(y.Inputs, func(in part.Input) tsql.SQL {
		value, own := in.Name.Of(""), in.Column.SourceType
		switch {
		case y.Format != model.DBTable || own.Family() == tsql.Characters:
			return value
		case own.Family() == tsql.Variant:
			return "CAST(" + value + " AS nvarchar(4000))"
		case own.Family() == tsql.Bytes:
			return tsql.F("CONVERT(%s, %s, 1)", own, value)
		default:
			return tsql.F("CAST(%s AS %s)", value, own)
		}
	})
}

// FilterFaults are true where a column that the filter names did not get its value.
func (y *typing) FilterFaults() []tsql.SQL {
	return y.filterRules("", "conversion", "length", "characters", "lookup", "resolve")
}

// FilterViolations are true where such a column of the row s has a value that is not allowed.
func (y *typing) FilterViolations() []tsql.SQL {
	return y.filterRules("s", "one_of", "min", "max", "pattern", "spelling")
}

// FilterBlanks are true where a required column that the filter names is blank.
func (y *typing) FilterBlanks() []tsql.SQL {
	return y.filterRules("", "required")
}

func (y *typing) filterRules(alias string, names ...string) (broken []tsql.SQL) {
	for _, c := range model.Where(y.Columns, func(c *model.Column) bool { return usersql.Mentions(y.Filter, c.Name) }) {
		for _, r := range columnRules(c, alias) {
			if r.severity == model.Error && slices.Contains(names, r.name) {
				broken = append(broken, r.where)
			}
		}
	}
	return broken
}

// ParentRules are the references, which a skipped row can come to break.
func (y *typing) ParentRules() []parentRule {
	rules := make([]parentRule, len(y.References))
	for i, reference := range y.References {
		rules[i] = newParentRule(reference)
	}
	return rules
}

// VolatileChecks are the user's checks that can come to select a skipped row.
func (y *typing) VolatileChecks() (checks []tsql.SQL) {
	for _, check := range y.Checks {
		if usersql.IsVolatile(check.Where) {
			checks = append(checks, check.Where)
		}
	}
	return checks
}

// FooterKey types the keys of the lines that skip_footer dropped. It is nil for a source without a footer.
func (y *typing) FooterKey() *KeyText {
	if y.Source.SkipFooter == 0 || !y.HasKey() {
		return nil
	}
	return NewKeyText(y.Table.Table)
}
