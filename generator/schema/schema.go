// Package schema describes the database that a project asks for: its tables, its modules and the rows of its catalog.
// The generator builds it from the model; files, migrations, the deploy script and drift all read it.
package schema

import "github.com/etlgen/etlgen/generator/tsql"

// Database is everything that a deploy puts in place.
type Database struct {
	Prefix    tsql.Prefix // every name below has it already
	Variables []tsql.Variable

	Tables  []Table
	Modules []Module // in an order in which they can be created
	Scripts []Script // run by every deploy after the modules, in order

	Destinations []Destination
}

// Destination is a table of the user's that a target loads.
type Destination struct {
	Table        tsql.Path
	FindNarrower tsql.SQL // returns a message for each column that cannot hold every declared value
}

// Role says what a table is for, and so whether a migration may empty it.
type Role string

// The roles.
const (
	// System tables are those of the etl schema.
	System Role = "system"
	// Landing tables (E0, E1) hold a delivery, which must be kept until it is processed.
	Landing Role = "landing"
	// Work tables (T1, L1) are emptied and filled again by every run.
	Work Role = "work"
	// Rejected tables keep rows as delivered.
	Rejected Role = "rejected"
	// Images are the values that a job overwrote, kept for an undo.
	Images Role = "images"
	// Stored tables (T2, L2, key maps, the vault) cannot be rebuilt.
	Stored Role = "stored"
)

// Table is one table.
type Table struct {
	Name    tsql.Object `json:"name"`
	Owner   string      `json:"owner,omitempty"` // the entity it belongs to, such as source.Customer
	Role    Role        `json:"role"`
	Columns []Column    `json:"columns"`
	Indexes []Index     `json:"indexes,omitempty"`
	Storage Storage     `json:"storage,omitzero"`

	// IsUsers marks a table that load.create has made in a schema of the user's. No migration drops it.
	IsUsers bool `json:"users,omitempty"`
	// Key is the business key that the table's key hash is made of.
	Key []KeyPart `json:"key,omitempty"`
	// Parents are the entities whose key hashes the table stores, such as a satellite's hub. They are part of its key.
	Parents []string `json:"parents,omitempty"`
	// RowHash says how the table's row hash is made, if it stores one.
	RowHash *RowHash `json:"rowHash,omitempty"`
	// IsSCD1 marks a history table under SCD1.
	IsSCD1 bool `json:"oneVersion,omitempty"`
	// Derived lists the stored values that follow from a definition.
	Derived []Derived `json:"derived,omitempty"`

	// Copies is the history from which a satellite takes its columns. They follow the renames there.
	Copies tsql.Object `json:"-"`
	// MatchesOldRows marks the history of a delta without a key, which knows a row that comes again only by its row hash.
	MatchesOldRows bool `json:"-"`

	Was      tsql.Ident   `json:"was,omitempty"` // its name before the owner was renamed
	OwnerWas string       `json:"-"`
	Origin   tsql.Comment `json:"-"` // the metadata file
	Purpose  tsql.Comment `json:"-"`
}

// HoldsData reports whether the table has rows of the user's that no run brings back.
func (t *Table) HoldsData() bool { return t.Role == Stored || t.Role == Rejected }

// Derived is stored values that follow from a definition. A migration writes them again, after its changes to the tables,
// when the definition has another digest or gains a column.
type Derived struct {
	Name    string       `json:"name"` // of the definition
	Digest  string       `json:"digest,omitempty"`
	Columns []tsql.Ident `json:"columns,omitempty"`

	// StartsDue says that the values are also written when the snapshot has no record of the definition.
	StartsDue bool   `json:"-"`
	Action    string `json:"-"` // what the statement does, for the list of changes
	Template  string `json:"-"` // the statement; it finds Data in .Data, and the gained columns in .Gained
	Data      any    `json:"-"`
}

// Column is one column of a table.
type Column struct {
	Name     tsql.Ident `json:"name"`
	Type     tsql.Type  `json:"type"`
	NotNull  bool       `json:"notNull,omitempty"`
	Identity bool       `json:"identity,omitempty"`
	Default  tsql.SQL   `json:"default,omitempty"`
	Values   tsql.SQL   `json:"values,omitempty"` // the list of a CHECK constraint

	Was  tsql.Ident   `json:"was,omitempty"`
	Note tsql.Comment `json:"-"`

	DecimalSeparator string `json:"-"` // used when a migration converts its numbers to text or back
	Masked           bool   `json:"-"` // no message may quote its values
}

// Index is an index or the primary key. Its name is derived from the table's and Suffix.
type Index struct {
	Suffix    string       `json:"suffix,omitempty"`
	Primary   bool         `json:"primary,omitempty"`
	Unique    bool         `json:"unique,omitempty"`
	Clustered bool         `json:"clustered,omitempty"`
	Columns   []tsql.Ident `json:"columns"`
	Include   []tsql.Ident `json:"include,omitempty"`
	Where     tsql.SQL     `json:"where,omitempty"`

	Columnstore bool `json:"columnstore,omitempty"` // a clustered columnstore index, which names no columns
}

// KeyPart is one column of a business key.
type KeyPart struct {
	Column        tsql.Ident `json:"column"`
	CaseSensitive bool       `json:"caseSensitive,omitempty"`
}

// RowHash is a column that holds sqltype.RowHash of other columns, each under its own name.
type RowHash struct {
	Column tsql.Ident   `json:"column"`
	Of     []tsql.Ident `json:"of"`
}

// ModuleKind is the word after CREATE.
type ModuleKind string

// The kinds of module.
const (
	Function  ModuleKind = "FUNCTION"
	View      ModuleKind = "VIEW"
	Procedure ModuleKind = "PROCEDURE"
)

// Module is a function, view or procedure.
type Module struct {
	Name       tsql.Object
	Kind       ModuleKind
	Definition tsql.SQL // one batch: header comments, then a plain CREATE
	Owner      string   // the entity it belongs to; empty for the etl schema
}

// Script is one batch that is safe to repeat, such as the rows of the catalog or the grants of a role.
type Script struct {
	Purpose tsql.Comment
	SQL     tsql.SQL
}
