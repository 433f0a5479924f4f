package model

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// setDelivery resolves the key, the scope and the change feed. It must run after the columns are added.
func (l *loader) setDelivery(t *Table, spec *deliverySpec, at place) {
	l.setMatching(t, spec, at)
	if at.key("scope").isSet() {
		t.Scope = l.findColumns(t, spec.Scope, at.key("scope"))
		l.require(t.Scope, "scope", at.key("scope"))
		if !t.Full {
			l.errorf(at.key("scope"), `a scope says which keys a delivery may delete, so it needs delivery = "full"`)
		}
	}
	if spec.Changes != nil {
		l.setChanges(t, spec.Changes, at.key("changes"))
	}
}

func (l *loader) setMatching(t *Table, spec *deliverySpec, at place) {
	key := at.key("key")
	switch {
	case l.undecoded[key.path()]:
	case spec.Delivery == "append":
		t.Matching = Appended
		if len(spec.Key) > 0 {
			l.errorf(key, `delivery = "append" treats every row as new, so it cannot have a key; remove this, or write delivery = "delta"`)
		}
	case spec.Key == nil && !key.isSet():
		l.errorf(at, "key is missing; name the columns of the business key, or write key = [] if there is none")
	case len(spec.Key) == 0:
		t.Matching = ByValues
	default:
		t.Key = l.findColumns(t, spec.Key, key)
	}
	l.require(t.Key, "key", key)
	for _, c := range t.Key {
		c.IsKey = true
	}
	switch {
	case t.Kind == TargetKind && !t.HasKey():
		l.errorf(at, `a target needs a key to find its rows again; declare one, with delivery = "full" or "delta"`)
	case t.Matching == ByValues && !slices.ContainsFunc(t.Columns, func(c *Column) bool { return !c.Untracked }):
		l.errorf(key, "without a key, rows are identified by their tracked columns, but every column has track_changes = false")
	case !t.Full && len(t.Key) == 1 && t.Key[0].From == "#ordinal":
		l.errorf(key, `#ordinal restarts at 1, so each delivery would overwrite the last; `+
			`declare the source under a new name, with key = [] or delivery = "append"`)
	}
}

// require makes columns mandatory, since the history cannot be kept without them.
func (l *loader) require(columns []*Column, role string, at place) {
	for _, c := range columns {
		c.Required = true
		if c.Severity == Warning && role != "key" {
			l.errorf(at, `%s is used in %s, so every row needs a valid value; remove its severity = "warning"`, c.Name, role)
		}
		if c.Untracked || c.Optional {
			l.errorf(at, "%s is used in %s, so it cannot be optional or have track_changes = false", c.Name, role)
		}
	}
}

func (l *loader) setChanges(t *Table, spec *changesSpec, at place) {
	changes := &Changes{}
	one := func(name, key string) *Column {
		if name == "" {
			return nil
		}
		return l.findColumn(t, name, at.key(key))
	}
	changes.Operation, changes.At = one(spec.Operation, "operation"), one(spec.At, "at")
	if spec.OrderBy != nil {
		changes.OrderBy = l.findColumns(t, spec.OrderBy, at.key("order_by"))
	}
	l.require(changes.Columns(), "changes", at)
	switch {
	case t.Full || !t.HasKey():
		l.errorf(at, `a change feed has only the changed rows, so it needs a key and delivery = "delta"`)
	case (spec.Operation == "") != (len(spec.Delete) == 0):
		l.errorf(at, `give operation and delete together, as in operation = "Op", delete = ["D"]`)
	case spec.Operation+spec.At == "" && spec.OrderBy == nil:
		l.errorf(at, "give operation and delete, at or order_by")
	case slices.ContainsFunc(changes.Columns(), func(c *Column) bool { return c.IsKey }):
		l.errorf(at, "a key column is the same in all changes of a row, so it cannot be used in operation, at or order_by")
	case changes.At != nil && changes.At.Type.Name != "" && !changes.At.Type.HasDate():
		l.errorf(at.key("at"), "%s is %s, not a date or date-time; use order_by for it", changes.At.Name, changes.At.Type)
	}
	for _, text := range spec.Delete {
		if changes.Operation != nil {
			changes.Delete = append(changes.Delete, l.constant(changes.Operation.Type, text, at.key("delete")))
		}
	}
	t.Changes = changes
}

func (l *loader) parseFiles(spec filesSpec, at place) Arrival {
	files, err := ParseFilePattern(spec.Files...)
	l.check(err, at.key("files"))
	ready, err := ParseFilePattern(spec.Ready)
	if l.check(err, at.key("ready")); strings.Contains(spec.Ready, "/") {
		l.errorf(at.key("ready"), "must be a name without a folder; the marker is looked for beside the files and above them")
	}
	return Arrival{Files: files, Parts: spec.Parts, Ready: ready}
}

// checkParts must run after a source has inherited from its set.
func (l *loader) checkParts(t *Table) {
	switch a := t.Arrival; {
	case a.Files.Text == "" && (a.Parts || a.Ready.Text != ""):
		l.errorf(t.at, "parts and ready apply only if files is set")
	case a.Parts && t.IsAppended():
		l.errorf(t.at, `with delivery = "append", each file is loaded once by itself; remove parts`)
	case a.Ready.IsDated() && !a.Files.IsDated():
		l.errorf(t.at, "ready has a date, so files needs one too")
	case a.Ready.Text != "" && !strings.ContainsAny(a.Ready.Text, "{*") && dateInName.MatchString(a.Files.Text):
		l.errorf(t.at, `the files of all dates share a folder, so ready needs the date too, as in ready = "{yyyyMMdd}.done"`)
	}
}

var dateInName = regexp.MustCompile(`[^\\]}[^/]*$`)

func (l *loader) setArrival(t *Table, spec *sourceSpec, at place) {
	t.Arrival = l.parseFiles(spec.filesSpec, at)
	t.Arrival.ByTime, t.Arrival.TimeZone = spec.Order == "arrival", or(spec.TimeZone, "")
	t.Arrival.Files.FirstYear, t.Arrival.Ready.FirstYear = or(spec.FirstYear, 0), or(spec.FirstYear, 0)
	if spec.Order != "" && (spec.Files == nil || t.Arrival.Files.IsDated()) {
		l.errorf(at.key("order"), "applies only if files is set and has no date; remove it")
	}
	t.Arrival.ExpectEvery = l.expectEvery(spec.ExpectEvery, at)
}

func (l *loader) expectEvery(text string, at place) time.Duration {
	every, ok := parseInterval(text)
	if text != "" && (!ok || every < time.Second) {
		l.errorf(at.key("expect_every"), `must be a duration from one second to ten years, such as "90m", "26h" or "8d"`)
	}
	return every
}
