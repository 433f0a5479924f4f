package infer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/ingest"
)

// documentDraft turns shapes into levels and columns. As a visitor, it samples their values.
type documentDraft struct {
	*Proposal
	at        *shape
	format    model.Format
	levels    []*shape // the first stands for the file
	leaves    map[*shape]*leaf
	ofLevel   [][]*leaf
	rows      []int // for each level, the innermost items within its open item
	childless int   // outer items without an innermost one
	sample    sample
	folders   []ingest.Folder // of the current file
}

// readDocuments walks the files twice: to find their shape, and then to sample the columns chosen from it.
func (p *Proposal) readDocuments(in deliveries, format model.Format) error {
	top, ns := &shape{byName: map[string]*shape{}}, namespaces{map[string]string{}, map[string]string{}}
	walkBy := func(v visitor) func(*ingest.File) error {
		return func(f *ingest.File) error {
			documents, err := f.Documents(format, in.source.Encoding)
			for i := 0; err == nil && i < len(documents); i++ {
				if err = documents[i].Flaw; err == nil {
					err = walk(documents[i].Text, format, ns, v)
				}
			}
			return err
		}
	}
	shapes := &shapeBuilder{at: top}
	if err := in.each(nil, walkBy(shapes)); err != nil {
		return err
	} else if shapes.count > mostShapes {
		return fmt.Errorf(`the documents have more than %d paths; if the names of members are data, read them with from = "#key"`, mostShapes)
	}
	file := top.byName[wholeFile]
	if file == nil || len(file.children) == 0 {
		return errors.New("the document has no rows")
	}
	d := &documentDraft{Proposal: p, at: top, format: format, levels: []*shape{file, file.children[0]}}
	if err := d.checkNames(file); err != nil {
		return err
	}
	for _, uri := range ns.used {
		if !model.IsXMLLiteral(uri) {
			return fmt.Errorf("the namespace %q has characters that a path cannot hold", uri)
		}
	}
	d.chooseLevels()
	d.setNamespaces(ns.used)
	d.addColumns()
	d.addFolders(in)
	if len(p.columns) == 0 {
		return errors.New("the document has no values")
	}
	if err := in.each(&d.sample, func(f *ingest.File) error { d.folders = f.Folders; return walkBy(d)(f) }); err != nil {
		return err
	}
	if d.childless > 0 {
		p.note("%d outer item(s) give no row, because they have no inner one. To keep them, add a source with fewer levels.", d.childless)
	}
	d.sample.decideTypes()
	d.noteScope(p.decideKey(&d.sample))
	return nil
}

// noteScope points out the setting for documents that each hold only some of the outer items, such as orders.
func (d *documentDraft) noteScope(k key) {
	var outer []string
	for _, c := range k {
		if c.setting("level") != "" {
			outer = append(outer, c.name)
		}
	}
	if 0 < len(outer) && len(outer) < len(k) {
		d.note(`If a file holds only some outer items, each with all of its rows, write delivery = "full" and scope = %s.`, quoteList(outer))
	}
}

// checkNames refuses an XML name that the decoder accepts, but that no path can express.
func (d *documentDraft) checkNames(s *shape) error {
	for _, child := range s.children {
		if _, err := model.ParseXMLPath(strings.TrimPrefix(child.name, "/")); d.format == model.XML && err != nil {
			return fmt.Errorf("%q is not a valid XML name, or its prefix is not declared", child.name[1:])
		}
		if err := d.checkNames(child); err != nil {
			return err
		}
	}
	return nil
}

// chooseLevels descends into the largest list at each level.
// A list of plain values in a record is more likely an attribute than the rows.
func (d *documentDraft) chooseLevels() {
	for {
		level := d.levels[len(d.levels)-1]
		values, lists := level.below()
		slices.SortStableFunc(lists, func(a, b *shape) int { return b.weight() - a.weight() })
		descend := len(lists) > 0 &&
			(len(lists[0].children) > 0 || !level.isRepeated && level.count*len(values) < lists[0].count || len(values) == 0)
		for i, list := range lists[:min(len(lists), 20)] {
			if path := d.path(list.steps(d.levels[0]), true); i > 0 || !descend {
				d.note("%s is a list of its own; a second source with document = %s can take it.", path, quote(d.name))
			}
		}
		if !descend {
			break
		}
		if len(values) == 0 && !level.isRepeated {
			d.levels = d.levels[:len(d.levels)-1]
		}
		d.levels = append(d.levels, lists[0])
	}
	var rows []string
	for i, level := range d.levels[1:] {
		rows = append(rows, d.path(level.steps(d.levels[i]), i == 0))
	}
	d.set("rows", quoteList(rows), "")
}

func (d *documentDraft) path(steps []string, absolute bool) string {
	path := strings.Join(steps, "")
	if d.format == model.JSON {
		return "$" + path
	}
	if absolute {
		return path
	}
	return cmp.Or(strings.TrimPrefix(path, "/"), ".")
}

func (d *documentDraft) setNamespaces(used map[string]string) {
	var pairs []setting
	for _, prefix := range slices.Sorted(maps.Keys(used)) {
		pairs = append(pairs, setting{key: bareOrQuoted(prefix), value: quote(used[prefix])})
	}
	if len(pairs) > 0 {
		d.set("namespaces", "{ "+inline(pairs)+" }", "")
	}
}

func (d *documentDraft) addColumns() {
	d.leaves, d.ofLevel, d.rows = map[*shape]*leaf{}, make([][]*leaf, len(d.levels)), make([]int, len(d.levels))
	for level := 1; level < len(d.levels); level++ {
		var ofLevel []setting
		if level < len(d.levels)-1 {
			ofLevel = []setting{{key: "level", value: strconv.Itoa(level)}}
		}
		values, _ := d.levels[level].below()
		if room := mostColumns/2 - len(d.columns); len(values) > room {
			d.note("%d values are left out. If the names of members are data, read them with from = \"#key\".", len(values)-room)
			values = values[:room]
		}
		for _, value := range values {
			steps := value.steps(d.levels[level])
			var paths []string
			for _, spelling := range value.spellings() {
				paths = append(paths, d.path(spelling.steps(d.levels[level]), false))
			}
			if paths == nil {
				d.note("%s is left out: it is a value in some rows, and has several members in others.", d.path(value.steps(d.levels[0]), true))
				continue
			}
			if len(steps) == 0 && len(paths) == 1 {
				paths[0] = model.FromValue
			}
			longName := nameOf(append([]string{d.levels[level].name}, steps...))
			c := d.addColumn(cmp.Or(nameOf(steps), nameOf([]string{value.name}), "Value"), longName)
			if c.set("from", quote(paths[0])); len(paths) > 1 {
				c.set("aliases", quoteList(paths[1:]))
			}
			c.settings = append(c.settings, ofLevel...)
			l := &leaf{column: d.sample.addColumn(c, newProfile(true))}
			for _, spelling := range value.spellings() {
				d.leaves[spelling] = l
			}
			d.ofLevel[level] = append(d.ofLevel[level], l)
		}
	}
}

// addFolders adds a column for each folder such as region=north, if the metadata will name it.
func (d *documentDraft) addFolders(in deliveries) {
	source := model.Table{Source: in.source, Arrival: model.Arrival{Files: model.FilePattern{Text: in.pattern.text}}}
	_ = in.first(func(f *ingest.File) error { // the file has been read before
		for _, folder := range f.Folders {
			if !source.NamesFolder(folder.Name) || !plainName.MatchString(folder.Name) {
				d.note(`The folder %s=%s is not read. It supplies a column if members names it, as in "%[1]s=*/*".`, folder.Name, folder.Value)
			} else if !slices.ContainsFunc(d.columns, func(c *column) bool { return strings.EqualFold(c.name, folder.Name) }) {
				l, last := &leaf{column: d.sample.addColumn(d.addColumn(folder.Name), newProfile(true)), folder: folder.Name}, len(d.levels)-1
				d.ofLevel[last] = append(d.ofLevel[last], l)
			}
		}
		return nil
	})
}

// nameOf joins the last steps of a path, without their prefixes.
func nameOf(steps []string) string {
	var words []string
	for _, step := range steps[max(0, len(steps)-3):] {
		words = append(words, step[strings.LastIndex(step, ":")+1:])
	}
	return Name("." + strings.Join(words, "."))
}
