package model

import "github.com/etlgen/etlgen/generator/tsql"

// Target holds the settings that a target has and a source lacks.
type Target struct {
	With   tsql.SQL // the common table expressions of the SELECT, without the word WITH
	Select tsql.SQL // the rest
	// UsesSince says that the SELECT reads @Since, the job up to which it has seen all rows.
	UsesSince bool
	Inputs    []Input
	Load      *Destination // nil when another tool takes the rows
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
)

// Destination says how L2 is written to the user's table.
type Destination struct {
	Table        tsql.Path
	OnDelete     OnDelete
	FlagColumn   tsql.Ident
	Identity     tsql.Ident // the column that the table generates; may be empty
	IdentityType tsql.Type
	Match        []*Column // finds rows that are already there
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
	Self bool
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
