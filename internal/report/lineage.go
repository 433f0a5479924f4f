package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/etlgen/etlgen/generator/model"
)

// The diagram's measures, in pixels.
const (
	nodeWidth  = 200
	nodeHeight = 46
	columnStep = nodeWidth + 64
	rowStep    = nodeHeight + 18
	labelRunes = 24
)

// lineage is a diagram in which everything stands to the right of what it is made from.
type lineage struct {
	Width, Height         int
	NodeWidth, NodeHeight int
	Nodes                 []*node
	Edges                 []string // SVG paths
}

// node is a box, or without a Kind a free lane through which a long edge passes a column.
type node struct {
	Kind, Name string
	ID         string // of the dictionary's entry; empty for what is outside the process
	X, Y       int

	column  int
	parents []*node
}

// Label is the name, cut to fit the box.
func (n *node) Label() string {
	if runes := []rune(n.Name); len(runes) > labelRunes {
		return string(runes[:labelRunes-1]) + "…"
	}
	return n.Name
}

// layout is the nodes of a diagram, column by column.
type layout struct {
	columns [][]*node
	lanes   map[*node]*node // the lane that carries a node's edges through the next column
}

func newLineage(project *model.Project) lineage {
	l := &layout{lanes: map[*node]*node{}}
	tables, nodes, origins := tablesByEntity(project), map[*model.Entity]*node{}, map[string]*node{}
	for _, e := range project.Order {
		t := tables[e]
		var parents []*node
		for _, parent := range e.DependsOn {
			parents = append(parents, nodes[parent])
		}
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
			l.add(&node{Kind: "table", Name: t.Target.Load.Table.String(), parents: []*node{nodes[e]}}, nodes[e].column+1)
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
		return "table", t.Source.Table.String()
	}
	t = cmp.Or(t.Source.Document, t)
	return string(t.Format), cmp.Or(t.Arrival.Files.Text, "deliveries of "+t.Name)
}

func nextColumn(parents []*node) (column int) {
	for _, parent := range parents {
		column = max(column, parent.column+1)
	}
	return column
}

// add puts a node in a column and leads each of its edges there through lanes, so that none runs behind a box.
func (l *layout) add(n *node, column int) {
	for i, parent := range n.parents {
		for parent.column < column-1 {
			if l.lanes[parent] == nil {
				l.lanes[parent] = &node{parents: []*node{parent}}
				l.add(l.lanes[parent], parent.column+1)
			}
			parent = l.lanes[parent]
		}
		n.parents[i] = parent
	}
	for len(l.columns) <= column {
		l.columns = append(l.columns, nil)
	}
	n.column, l.columns[column] = column, append(l.columns[column], n)
}

// draw sets each node as near to the height of its parents as those above it allow.
func (l *layout) draw() lineage {
	d := lineage{Width: len(l.columns)*columnStep - (columnStep - nodeWidth) + 2, NodeWidth: nodeWidth, NodeHeight: nodeHeight}
	for _, column := range l.columns {
		slices.SortStableFunc(column, func(a, b *node) int { return a.wantedY() - b.wantedY() })
		free := 0
		for _, n := range column {
			n.X, n.Y = n.column*columnStep, max(free, n.wantedY())
			free, d.Height = n.Y+rowStep, max(d.Height, n.Y+nodeHeight+2)
			for _, parent := range n.parents {
				d.Edges = append(d.Edges, edge(parent, n))
			}
			if n.Kind != "" {
				d.Nodes = append(d.Nodes, n)
			}
		}
	}
	return d
}

func (n *node) wantedY() (y int) {
	for _, parent := range n.parents {
		y += parent.Y / len(n.parents)
	}
	return y
}

func edge(from, to *node) string {
	x1, y1, x2, y2 := from.X+nodeWidth, from.Y+nodeHeight/2, to.X, to.Y+nodeHeight/2
	curve := fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x1, y1, (x1+x2)/2, y1, (x1+x2)/2, y2, x2, y2)
	if to.Kind == "" {
		return curve + fmt.Sprintf("h%d", nodeWidth)
	}
	return curve + "l-6 -4m6 4l-6 4"
}
