package model

import "github.com/etlgen/etlgen/generator/tsql"

// Source says where a source's rows come from.
type Source struct {
	Encoding   string // empty: UTF-8
	Separator  string // empty: the one under which the declared names match
	NoHeader   bool
	HeaderLine int // 0: the line on which the declared names match
	SkipFooter int
	Sheet      string
	Rows       []string // the paths of the nested levels of a document
	MayBeEmpty bool     // an inner level may be missing from a whole delivery
	Namespaces map[string]string
	Document   *Table // whose E0 holds the documents: the table itself, or the one that `document` names
	Table      tsql.Path
}

// Placement says where in a file a column's values stand, where a header's name does not.
type Placement struct{}
