// Package model loads a project's TOML files, validates them and resolves them into tables.
package model

import (
	"reflect"
	"strings"

	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/generator/tsql"
)

// Project is valid, resolved metadata.
type Project struct {
	Tables  []*Table  // sources and targets, sorted by ID
	Lookups []*Lookup // sorted by name
	Vault   Vault
	Order   []*Entity // everything that runs, each after what it depends on
	Tests   []TestCase

	Assertions []*Assertion

	Prefix    tsql.Prefix
	Variables []tsql.Variable

	specs map[string]reflect.Value // by ID, for Declarations
}

// Kind is the section of the metadata that declares an entity.
type Kind string

// The kinds of table.
const (
	SourceKind Kind = "source"
	TargetKind Kind = "target"
)

// Entity is anything that runs as a job: a source, a target, a part of the vault or an assertion.
type Entity struct {
	Kind        Kind
	Name        string
	Was         string
	Description string
	File        string // relative to the metadata folder, with forward slashes
	DependsOn   []*Entity
	Awaits      []*Entity // the targets of DependsOn whose deferred deletes come before its job
	Storage     schema.Storage
	// SeesSensitive says that a sensitive value may be among what it reads.
	SeesSensitive bool

	readsOtherProject bool

	at     place
	prefix tsql.Prefix
}

// ID is the entity's name in the catalog, such as source.Customer.
func (e *Entity) ID() string { return string(e.Kind) + "." + e.Name }

// Severity says whether a violation rejects its row.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Table is a source or a target. The two differ in their first step and in the target's load.
type Table struct {
	Entity
	Format  Format
	Full    bool // missing keys are deleted
	IsSCD1  bool
	Columns []*Column

	Matching Matching
	Key      []*Column // empty unless Matching is ByKey
	Scope    []*Column // a full delivery is complete only for its values in these columns
	Changes  *Changes  // nil unless the rows are a change feed

	Filter             tsql.SQL // true for the rows to keep
	Checks             []Check
	Cardinalities      []Cardinality
	References         []Reference
	MaxDeletedPercent  float64
	MaxShrinkPercent   float64
	MaxOpenPercent     float64
	MaxRejectedPercent *float64 // nil: half, from ten rows on
	SkipUnchanged      bool

	Indexes []schema.Index // the user's, on the history

	Set        *Set // nil for a target
	IsOptional bool // a delivery of its set may leave it out

	Arrival Arrival // zero for a target
	Source  Source  // zero for a target
	Target  Target  // zero for a source
}

// Column finds a column by name, without regard to case.
func (t *Table) Column(name string) *Column {
	return slice.Find(t.Columns, func(c *Column) bool { return strings.EqualFold(c.Name, name) })
}

// Source finds a source by name or ID, without regard to case.
func (p *Project) Source(name string) *Table {
	return slice.Find(p.Tables, func(t *Table) bool {
		return t.Kind == SourceKind && (strings.EqualFold(t.Name, name) || strings.EqualFold(t.ID(), name))
	})
}
