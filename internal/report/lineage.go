package report

import (
	"cmp"
	"unicode/utf8"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/terminal"
)

// lineage is a diagram in which each table is to the right of its inputs.
type lineage struct {
	Width, Height         int
	NodeWidth, NodeHeight int
	Nodes                 []*node
	Edges                 []string // SVG paths
}

// node is a box. One without a Kind is an empty lane, through which a long edge crosses a column.
type node struct {
	Kind, Name string
	ID         string // of the dictionary's entry; empty for a file or one of the user's own tables
	X, Y       int

	column  int
	parents []*node
}

// Label is the name, shortened if it would not fit the box even when squeezed.
func (n *node) Label() string { return terminal.Shorten(n.Name, 32) }

// SqueezedWidth is the width into which a long label is squeezed, and 0 for a label that fits.
func (n *node) SqueezedWidth() int {
	if utf8.RuneCountInString(n.Name) > 23 {
		return labelWidth
	}
	return 0
}

func newLineage(project *model.Project) lineage {
	l := &layout{lanes: map[*node]*node{}}
	tables, nodes, origins := tablesByEntity(project), map[*model.Entity]*node{}, map[string]*node{}
	for _, e := range project.Order {
		t := tables[e]
		parents := slice.Map(e.DependsOn, func(parent *model.Entity) *node { return nodes[parent] })
		if t != nil && t.Kind == model.SourceKind {
			kind, name := origin(t)
			if origins[kind+name] == nil {
				origins[kind+name] = &node{Kind: kind, Name: name}
				l.add(origins[kind+name], max(0, nextColumn(parents)-1))
			}
			parents = append(parents, origins[kind+name])
		}
		nodes[e] = &node{Kind: string(e.Kind), Name: e.Name, ID: e.ID(), parents: parents}
		l.add(nodes[e], nextColumn(parents))
		if t != nil && t.Target.Load != nil {
			l.add(&node{Kind: "table", Name: t.Target.Load.Table.Plain(), parents: []*node{nodes[e]}}, nodes[e].column+1)
		}
	}
	return l.draw()
}

func tablesByEntity(project *model.Project) map[*model.Entity]*model.Table {
	tables := map[*model.Entity]*model.Table{}
	for _, t := range project.Tables {
		tables[&t.Entity] = t
	}
	return tables
}

// origin is where a source's rows come from.
func origin(t *model.Table) (kind, name string) {
	if t.Format == model.DBTable {
		return "table", t.Source.Table.Plain()
	}
	t = cmp.Or(t.Source.Document, t)
	return string(t.Format), cmp.Or(t.Arrival.Files.Text, "deliveries of "+t.Name)
}
