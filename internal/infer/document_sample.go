package infer

import (
	"slices"

	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/ingest"
)

// leaf is a column with its value in the open item of its level.
type leaf struct {
	column *sampledColumn
	text   string
	folder string // the name of the one that supplies it, if any
}

func (d *documentDraft) open(name string) { d.at = d.at.byName[name] }

// close samples an item's values once for each of its rows. It waits for the item's end, since values may follow inner items.
func (d *documentDraft) close(n node) {
	left := d.at
	d.at = left.parent
	if l := d.leaves[left]; l != nil && !n.isNested {
		l.text = n.text
	}
	level := slices.Index(d.levels, left)
	if level < 1 {
		return
	}
	if level == len(d.levels)-1 {
		d.rows[level] = 1
	} else if d.rows[level] == 0 {
		d.childless++
	}
	for _, l := range d.ofLevel[level] {
		if l.folder != "" {
			l.text = slice.Find(d.folders, func(f ingest.Folder) bool { return f.Name == l.folder }).Value
		}
		for range d.rows[level] {
			l.column.add(ingest.Field{Text: l.text})
		}
		l.text = ""
	}
	d.rows[level-1] += d.rows[level]
	d.rows[level] = 0
}
