package layers

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/tsql"
)

// xmlLevel is one nodes() call. It hands the elements of the next level on as a fragment, because a
// node can neither be numbered nor leave a derived table by documented means.
type xmlLevel struct {
	Alias    string
	Nodes    tsql.SQL
	Fields   []tsql.SQL
	AnyFault []string // the paths that match something only in an element with a fault
}

type xmlShredding struct {
	shredding
	Namespaces []tsql.SQL
	Root       tsql.Text // matches in every document of the expected kind
	Levels     []*xmlLevel
}

func shredXML(t *model.Table) (*xmlShredding, error) {
	s := &xmlShredding{shredding: shredding{Table: t}}
	for _, prefix := range slices.Sorted(maps.Keys(t.Source.Namespaces)) {
		if uri := tsql.Text(t.Source.Namespaces[prefix]); prefix == "" {
			s.Namespaces = append(s.Namespaces, tsql.F("DEFAULT %s", uri))
		} else {
			s.Namespaces = append(s.Namespaces, tsql.F("%s AS %s", uri, tsql.Ident(prefix)))
		}
	}
	if err := s.addLevels(); err != nil {
		return nil, err
	}
	for i, c := range t.Columns {
		value, err := s.firstValue(c, func(from string, alias int) (tsql.SQL, error) {
			return s.column(c, from, strconv.Itoa(i+1)+strings.Repeat("a", alias))
		})
		if err != nil {
			return nil, err
		}
		s.Values = append(s.Values, value)
	}
	return s, nil
}

func (s *xmlShredding) addLevels() error {
	rows := s.Table.Source.Rows
	first, err := model.ParseXMLPath(rows[0])
	if err != nil {
		return err
	}
	root, _, _ := strings.Cut("/"+first.Steps[0], "[")
	if first.Steps[0] == "" {
		root = rows[0]
	}
	s.Root = tsql.Text(root)
	s.malformedWhen("d.[Content] IS NULL", "d.[Text]", "The document is not well-formed XML, or its DTD declares entities or attributes.")
	s.malformedWhen("r.[Found] = 0", "d.[Text]", "The document has no "+root+". If it has a namespace, declare that in namespaces.")
	nodes := tsql.F("d.[Content].nodes(%s)", tsql.Text(rows[0]))
	for i := range rows {
		level := &xmlLevel{Alias: levelAlias(i + 1), Nodes: nodes}
		if i+1 < len(rows) {
			level.Fields = append(level.Fields, tsql.F("x.n.query(%s) AS [Inner]", tsql.Text(rows[i+1])))
			nodes = tsql.F("%s.[Inner].nodes(N'/*')", level.Alias)
			if err := s.expectInner(level, i+2); err != nil {
				return err
			}
		}
		s.Levels = append(s.Levels, level)
		s.Ordinals = append(s.Ordinals, tsql.F("%s.[Ordinal]", level.Alias))
	}
	return nil
}

// expectInner looks for the first element on the way to an inner level. Where no element wraps the rows,
// an empty list looks like a missing one, so a few items without any are no sign of damage.
func (s *xmlShredding) expectInner(outer *xmlLevel, level int) error {
	rows := s.Table.Source.Rows[level-1]
	path, err := model.ParseXMLPath(rows)
	if err != nil {
		return err
	}
	fewestItems := 10
	if len(path.Steps) > 1 && path.Steps[0] != "." {
		rows, _, _ = strings.Cut(path.Steps[0], "[")
		fewestItems = 1
	}
	outer.Fields = append(outer.Fields, tsql.F("x.n.exist(%s) AS [HasInner]", tsql.Text(rows)))
	s.expectLevel(level, tsql.F("%s.[HasInner] = 1", outer.Alias), fewestItems)
	return nil
}

func (s *xmlShredding) column(c *model.Column, from, suffix string) (tsql.SQL, error) {
	level := s.Levels[c.Level-1]
	field := func(name, call, query string) tsql.SQL {
		level.Fields = append(level.Fields, tsql.F(call+" AS [%s%s]", tsql.Text(query), name, suffix))
		return tsql.F("%s.[%s%s]", level.Alias, name, suffix)
	}
	const value = "x.n.value(%s, N'nvarchar(max)')"
	switch from {
	case model.FromKey:
		return field("Value", value, "local-name(.)"), nil
	case model.FromValue:
		from = "."
	}
	if pseudo, ok := pseudoField(c); ok {
		return pseudo, nil
	}
	path, err := model.ParseXMLPath(from)
	if err != nil {
		return "", err
	}
	text := field("Value", value, "("+from+")[1]")
	fault := func(name, query, message string) {
		level.AnyFault = append(level.AnyFault, query)
		s.faultWhen(c, field(name, "CASE WHEN fault.[Any] = 1 THEN x.n.exist(%s) END", query)+" = 1", text, from+message)
	}
	// SQL Server refuses a query that can be seen to match nothing, such as the children of an attribute.
	if path.EndsAtElement() {
		fault("Nested", from+"/*", " holds elements where one value is declared.")
	}
	if single := len(path.Steps) == 1 && (from == "." || strings.HasPrefix(from, "@")); !single {
		fault("Twice", "("+from+")[2]", " occurs more than once where one value is declared.")
	}
	return text, nil
}
