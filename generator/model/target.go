package model

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
	"github.com/etlgen/etlgen/generator/usersql"
)

// Target holds the settings that a target has and a source lacks.
type Target struct {
	With   tsql.SQL // the common table expressions of the SELECT, without the word WITH
	Select tsql.SQL // the rest
	Source *Table   // from which the SELECT was derived; nil if the user wrote it
	// ReadsVersions says that the SELECT, with @Since at 0, returns every version that the target should have.
	ReadsVersions bool
	// UsesSince says that the SELECT reads @Since, the job up to which it has seen all rows.
	UsesSince bool
	Inputs    []Input
	Load      *Destination // nil when another tool takes the rows
	// IsRepeatable says that a run gives the same result until one of Reads or DependsOn changes.
	IsRepeatable bool
	Reads        []*Entity
}

// Query is the whole SELECT.
func (t Target) Query() tsql.SQL {
	if t.With == "" {
		return t.Select
	}
	return "WITH " + t.With + "\n" + t.Select
}

// Input is a table, view or function that a target's SELECT or filter reads.
type Input struct {
	Table tsql.Path
	Owner *Entity // nil for one of the user's own
	// FollowsSince says that the SELECT finds its changes by @Since. After a change to any other input, it reads all rows.
	FollowsSince bool
}

// OnDelete says what a deleted row does to the target table.
type OnDelete string

// The choices for OnDelete.
const (
	Keep   OnDelete = "keep"
	Delete OnDelete = "delete"
	Flag   OnDelete = "flag"
	Close  OnDelete = "close" // under History: the key's last period ends
)

// Destination says how L2 is written to the user's table.
type Destination struct {
	Table        tsql.Path
	IsCreated    bool // etlgen creates and migrates the table
	OnDelete     OnDelete
	FlagColumn   tsql.Ident
	Identity     tsql.Ident // the column that the table generates; may be empty
	IdentityType tsql.Type
	Match        []*Column // finds rows that are already there
	History      *Periods  // nil: the table has one row for each key
	Unknown      []Cell    // the unknown member; its first cell is the identity
}

// Periods names the columns of a table that has one row for each version.
type Periods struct {
	From, Till tsql.Ident
	Current    tsql.Ident // may be empty
	OpenTill   tsql.SQL   // the Till of a period that has not ended
}

// Cell is a constant for one column of the user's table.
type Cell struct {
	Column tsql.Ident
	Value  tsql.SQL
}

// LoadsHistory reports whether the user's table gets one row for each version.
func (t *Table) LoadsHistory() bool { return t.Target.Load != nil && t.Target.Load.History != nil }

// Restates reports whether a target's history is derived: its versions bring their own times, and replace the stored ones.
func (t *Table) Restates() bool {
	return t.Kind == TargetKind && t.Changes != nil && t.Changes.At != nil && !t.IsSCD1
}

// Rewinds reports whether the rows of withdrawn versions leave the user's table.
func (t *Table) Rewinds() bool { return t.LoadsHistory() && t.Restates() }

// FollowsParent reports whether the stored rows of a followed column are resolved again after each change of their parent.
func (t *Table) FollowsParent(c *Column) bool {
	return slices.Contains(t.Followed(), c) && c.Resolve.MatchesKey() && !c.Resolve.IsStable()
}

// Followed lists the columns that are resolved again in the stored rows, because the SELECT may not return those rows again.
func (t *Table) Followed() []*Column {
	return Where(t.Columns, func(c *Column) bool {
		return (!t.Full || t.Scope != nil) && c.Resolve != nil && (c.Resolve.At != nil || c.Resolve.Default != nil)
	})
}

// LoadMode says when a column is written to the target table.
type LoadMode int

// The load modes.
const (
	Always LoadMode = iota
	InsertOnly
	Never
)

// Resolve replaces what the SELECT returns by a value found elsewhere: in a Lookup's values, a Table or a Target.
type Resolve struct {
	From   []string // columns of the SELECT
	Lookup *Lookup
	Target *Table
	Search
	Owner *Entity // fills the table that is searched; nil for a lookup's values and for a table of the user's own
	// Self says that Target is the column's own table. What is taken is then known only once the row is loaded.
	Self    bool
	At      *Column // picks the version of Target that was valid at this time; nil: its live version
	Default *string // is loaded, with a warning, if there is no match
}

// MatchesKey reports whether the search can use the index on its target's key.
func (r *Resolve) MatchesKey() bool {
	isColumn := func(name tsql.Ident, key *Column) bool { return strings.EqualFold(string(name), key.Name) }
	return r.Target != nil && r.Filter == "" && slices.EqualFunc(r.Match, r.Target.Key, isColumn)
}

// IsStable reports whether a result stays the same while the row that gave it changes: it was found by key, and is
// a part of that key or the identity of the key's only row.
func (r *Resolve) IsStable() bool {
	switch {
	case r.At != nil || !r.MatchesKey():
		return false
	case r.TakesIdentity():
		return !r.Target.LoadsHistory()
	}
	return r.Target.Column(string(r.Take)).IsKey
}

// TakesIdentity reports whether the result is the value that the table of another target has generated.
func (r *Resolve) TakesIdentity() bool {
	return r.Target != nil && r.Target.Target.Load != nil && r.Take == r.Target.Target.Load.Identity
}

// Rule is the name under which a failed search is logged.
func (r *Resolve) Rule() string {
	if r.Lookup != nil {
		return "lookup"
	}
	return "resolve"
}

// NoMatch is the message for a value that is not found.
func (r *Resolve) NoMatch() string {
	message, _ := r.Searched()
	message += " has no match for this value"
	if r.At != nil {
		message += " at the time in " + r.At.Name
	}
	if r.Default != nil {
		message += ", so the row got the default " + *r.Default
	}
	return message + "."
}

// Searched names what a column is looked up in, for a message and for a summary.
func (r *Resolve) Searched() (name, summary string) {
	switch {
	case r.Lookup != nil:
		return "The lookup " + r.Lookup.Name, "translated by lookup." + r.Lookup.Name
	case r.Target != nil:
		return r.Target.ID(), "found in " + r.Target.ID()
	default:
		return r.Table.Plain(), "found in " + r.Table.String()
	}
}

// Search says how a value is found in a table.
type Search struct {
	Table  tsql.Path
	Match  []tsql.Ident
	Take   tsql.Ident
	Filter tsql.SQL
}

// Lookup translates codes, by Values or through a table.
type Lookup struct {
	Name        string
	Description string
	Values      []Translation // sorted by From
	Search
	Default *string
}

// Translation is one entry of a lookup. To is in the neutral spelling that every type accepts.
type Translation struct{ From, To string }

// Selects reports whether a column of the target's SELECT is certain to be, unchanged, a column of another table's history.
func (t *Table) Selects(output string, parent *Table, c *Column) bool {
	if t.Target.Source != nil {
		return t.Target.Source == parent && strings.EqualFold(output, c.Name)
	}
	return usersql.ReturnsColumn(t.Target.Select, output, parent.Current(), c.Name) ||
		usersql.ReturnsColumn(t.Target.Select, output, parent.History(), c.Name)
}
