package process

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// event is a delivered row. Its Id or Amount is "x" where the sender has made a mistake.
type event struct {
	op, id, branch, team, amount string
	seq                          int // two changes share each minute, so that order_by has ties to break
}

func (e event) values() string { return e.id + "|" + e.branch + "|" + e.team + "|" + e.amount }
func (e event) isClean() bool  { return e.id != "x" && (e.amount != "x" || e.op == "D") }

// stored is a version in the reference's history.
type stored struct {
	event
	deleted bool
	minute  int // from which it is valid
}

// combination is one way to declare a source, with the history that the manual promises for it.
type combination struct {
	name, identity, changes     string // identity: key, values or append; changes: none, operation, order_by or at
	full, scoped, inPlace, skip bool
	history                     map[string][]stored
	appended                    int
}

func (c *combination) snapshot() map[string][]stored {
	copied := maps.Clone(c.history)
	for key, versions := range copied {
		copied[key] = slices.Clone(versions)
	}
	return copied
}

func (c *combination) last(key string) (stored, bool) {
	if versions := c.history[key]; len(versions) > 0 {
		return versions[len(versions)-1], true
	}
	return stored{deleted: true, event: event{branch: "NULL", team: "NULL", amount: "NULL"}}, false
}

func (c *combination) write(key string, version stored) {
	if c.inPlace {
		c.history[key] = nil
	}
	c.history[key] = append(c.history[key], version)
}

// deliver is false for a delivery that must be refused.
func (c *combination) deliver(rows []event, minute int) bool {
	if c.changes != "none" {
		c.applyChanges(rows, minute)
		return true
	}
	named, scopes, holds := map[string][]event{}, map[string]bool{}, false
	occurrences := map[string]int{}
	for _, row := range rows {
		scopes[row.branch] = true
		key := row.id
		switch {
		case row.id == "x" || c.identity != "key" && !row.isClean():
			holds = true
			continue
		case c.identity == "values":
			occurrences[row.values()]++
			key = fmt.Sprint(row.values(), "#", occurrences[row.values()])
		case c.identity == "append":
			c.appended++
			key = strconv.Itoa(c.appended)
		}
		named[key] = append(named[key], row)
	}
	changed, absent := map[string]stored{}, map[string]stored{}
	for key, rows := range named {
		if last, _ := c.last(key); len(rows) == 1 && rows[0].isClean() && (last.deleted || last.values() != rows[0].values()) {
			changed[key] = stored{rows[0], false, minute}
		}
	}
	for key := range c.history {
		if last, _ := c.last(key); c.full && !last.deleted && named[key] == nil && (!c.scoped || scopes[last.branch]) {
			absent[key] = stored{last.event, true, minute}
		}
	}
	if !holds {
		maps.Copy(changed, absent)
	} else if c.identity == "values" && len(absent) > 0 && len(changed) > 0 {
		return false
	}
	for key, version := range changed {
		c.write(key, version)
	}
	return true
}

func (c *combination) applyChanges(rows []event, minute int) {
	byKey := map[string][]event{}
	for _, row := range rows {
		last, known := c.last(row.id)
		if row.isClean() && (c.changes == "operation" || !known || row.seq > last.seq) {
			byKey[row.id] = append(byKey[row.id], row)
		}
	}
	for key, changes := range byKey {
		slices.SortFunc(changes, func(a, b event) int { return a.seq - b.seq })
		changes = slices.CompactFunc(changes, func(a, b event) bool { return a == b || c.changes == "operation" && a.op == "D" && b.op == "D" })
		if c.changes == "operation" && len(changes) > 1 {
			continue
		}
		before, _ := c.last(key)
		kept := before.event
		for i, change := range changes {
			if change.op != "D" {
				kept = change
			}
			kept.id, kept.seq = key, change.seq
			version := stored{kept, change.op == "D", minute}
			if c.changes == "at" {
				version.minute = change.seq / 2
			}
			isNothing := c.changes == "operation" && (version.deleted && before.deleted || !before.deleted && before.event == change)
			if !isNothing && (i == len(changes)-1 || c.changes == "at") {
				c.write(key, version)
			}
		}
	}
}

// lines spells every version, sorted, as the test's query does.
func (c *combination) lines() (lines []string) {
	for _, versions := range c.history {
		for i, v := range versions {
			till := "NULL"
			if i+1 < len(versions) {
				till = strconv.Itoa(versions[i+1].minute)
			}
			lines = append(lines, fmt.Sprintf("%s|%d|%d|%s", v.values(), map[bool]int{true: 1}[v.deleted], v.minute, till))
		}
	}
	slices.Sort(lines)
	return lines
}
