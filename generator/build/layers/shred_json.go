package layers

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
)

// The kinds of a JSON value in the generated SQL: OPENJSON's type plus 10, summed over the members of that name.
// So 0 is a missing member, and 20 or more is one that occurs twice.
const (
	jsonArray  = 14
	jsonObject = 15
)

// jsonValue is a value of the document, as the two columns of the statement that hold its text and its kind.
type jsonValue struct {
	Text, Kind tsql.SQL
	path       string
	opened     *jsonApply
}

// jsonApply is one OPENJSON: it either picks members of a value, or makes a row of each of its elements.
type jsonApply struct {
	Alias   string
	Of      *jsonValue
	Members []*jsonMember
	Rows    bool
	ByKey   bool // the members of an object are rows; otherwise an object is one row
}

type jsonMember struct {
	jsonValue
	model.JSONStep
	Number int
}

// jsonShredding reads each object once, however many columns come from it. It uses OPENJSON without WITH,
// which alone tells a missing member from an object, and shows a name that occurs twice.
type jsonShredding struct {
	shredding
	Applies []*jsonApply
}

func shredJSON(t *model.Table) (*jsonShredding, error) {
	s := &jsonShredding{shredding: shredding{Table: t}}
	row := &jsonValue{Text: "d.[Text]", Kind: "r.[Kind]", path: "$"}
	s.malformedWhen("r.[Kind] = -1", "d.[Text]",
		"The document is not well-formed JSON, or nested more than 127 levels deep.")
	s.malformedWhen("r.[Kind] IS NULL", "d.[Text]", "The document is not well-formed JSON.")
	var levels []*jsonValue
	for i := range t.Source.Rows {
		var err error
		if row, err = s.addLevel(row, i+1); err != nil {
			return nil, err
		}
		levels = append(levels, row)
	}
	for _, c := range t.Columns {
		value, err := s.column(c, levels[c.Level-1])
		if err != nil {
			return nil, err
		}
		s.Values = append(s.Values, value)
	}
	return s, nil
}

func (s *jsonShredding) addLevel(outer *jsonValue, level int) (*jsonValue, error) {
	path, err := model.ParseJSONPath(s.Table.Source.Rows[level-1])
	if err != nil {
		return nil, err
	}
	rows := s.follow(outer, path, s.malformedWhen)
	if level == 1 && rows != outer {
		s.malformedWhen(tsql.F("%s IN (0, 10)", rows.Kind), "d.[Text]", "The document has nothing at "+rows.path+".")
	}
	if level > 1 {
		s.expectLevel(level, rows.Kind+" > 0", 1)
	}
	if rows.path != "$" {
		s.malformedWhen(tsql.F("%s NOT IN (0, 10, %d, %d)", rows.Kind, jsonArray, jsonObject), rows.Text,
			rows.path+" is neither one array nor one object.")
	}
	byKey := path.Each == ".*" || path.Each == "" && slices.ContainsFunc(s.Table.Columns, func(c *model.Column) bool {
		return c.Level == level && c.From == model.FromKey
	})
	alias := levelAlias(level)
	s.Applies = append(s.Applies, &jsonApply{Alias: alias, Of: rows, Rows: true, ByKey: byKey})
	s.Ordinals = append(s.Ordinals, tsql.F("%s.[Ordinal]", alias))
	return &jsonValue{Text: tsql.F("%s.[Value]", alias), Kind: tsql.F("%s.[Kind]", alias), path: rows.path + "[*]"}, nil
}

func (s *jsonShredding) column(c *model.Column, row *jsonValue) (tsql.SQL, error) {
	if value, ok := pseudoField(c); ok {
		return value, nil
	}
	faultWhen := func(when, value tsql.SQL, message string) { s.faultWhen(c, when, value, message) }
	return s.firstValue(c, func(from string, _ int) (tsql.SQL, error) {
		value := row
		if from != model.FromValue {
			path, err := model.ParseJSONPath(from)
			if err != nil {
				return "", err
			}
			value = s.follow(row, path, faultWhen)
		}
		faultWhen(tsql.F("%s >= %d", value.Kind, jsonArray), value.Text,
			value.path+" is an object or an array, or occurs twice, where one value is declared.")
		return value.Text, nil
	})
}

// follow walks a path. It adds a fault for each step whose value may be of another kind than the step needs.
func (s *jsonShredding) follow(from *jsonValue, path model.JSONPath, faultWhen func(when, value tsql.SQL, message string)) *jsonValue {
	for _, step := range path.Steps {
		kind, what := jsonObject, "object"
		if step.Index {
			kind, what = jsonArray, "array"
		}
		faultWhen(tsql.F("%s NOT IN (0, 10, %d)", from.Kind, kind), from.Text, from.path+" is not one "+what+".")
		from = s.member(from, step)
	}
	return from
}

func (s *jsonShredding) member(of *jsonValue, step model.JSONStep) *jsonValue {
	if of.opened == nil {
		of.opened = &jsonApply{Alias: "o" + strconv.Itoa(len(s.Applies)+1-len(s.Ordinals)), Of: of}
		s.Applies = append(s.Applies, of.opened)
	}
	apply := of.opened
	if i := slices.IndexFunc(apply.Members, func(m *jsonMember) bool { return m.JSONStep == step }); i >= 0 {
		return &apply.Members[i].jsonValue
	}
	m := &jsonMember{JSONStep: step, Number: len(apply.Members) + 1}
	m.Text, m.Kind = tsql.F("%s.[Value%d]", apply.Alias, m.Number), tsql.F("%s.[Kind%d]", apply.Alias, m.Number)
	if m.path = of.path + "." + step.Key; step.Index {
		m.path = fmt.Sprintf("%s[%s]", of.path, step.Key)
	}
	apply.Members = append(apply.Members, m)
	return &m.jsonValue
}

// Matches is true for OPENJSON's rows of a member.
func (a *jsonApply) Matches(m *jsonMember) tsql.SQL {
	if !m.AnyCase {
		return tsql.F("k.[Exact] = %d", m.Number)
	}
	return tsql.F("k.[Folded] = %d", a.foldedNumber(m))
}

// foldedNumber is shared by the members that differ only in case.
func (a *jsonApply) foldedNumber(m *jsonMember) int {
	return 1 + slices.IndexFunc(a.Members, func(other *jsonMember) bool { return other.AnyCase && strings.EqualFold(other.Key, m.Key) })
}

// Numbers are the columns of k, which look a name up once, so that the members compare only numbers.
// A name is folded to lower case only if it is not spelled as declared.
func (a *jsonApply) Numbers() []tsql.SQL {
	var exact, declared, folded tsql.SQL
	for _, m := range a.Members {
		if m.AnyCase {
			declared += tsql.F(" WHEN %s THEN %d", tsql.Text(m.Key), a.foldedNumber(m))
			folded += tsql.F(" WHEN %s THEN %d", tsql.FoldText(m.Key), m.Number)
		} else {
			exact += tsql.F(" WHEN %s THEN %d", tsql.Text(m.Key), m.Number)
		}
	}
	const byName = "CASE [key] COLLATE " + tsql.Binary
	var numbers []tsql.SQL
	if exact != "" {
		numbers = append(numbers, byName+exact+" END AS [Exact]")
	}
	if folded != "" {
		numbers = append(numbers, byName+declared+"\n    ELSE CASE "+tsql.Fold("[key]")+folded+" END END AS [Folded]")
	}
	return numbers
}
