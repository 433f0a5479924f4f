package model

// The structs in spec*.go and vault_spec.go define the metadata format. Decoding, the JSON Schema and `etlgen diff` all read their tags:
//
//	toml      the key
//	doc       what it means, for editors
//	enum      its values, separated by |
//	required  it must be there; "unless source" excepts a target that has a source
//	either    the struct is a choice, and the TOML value's kind picks this field

type fileSpec struct {
	Project  *projectSpec              `toml:"project" doc:"Settings for the whole project. Only one file may have this section."`
	Defaults *defaultsSpec             `toml:"defaults" doc:"Default settings for the tables in this folder and its subfolders."`
	Source   map[string]*sourceSpec    `toml:"source" doc:"Tables that are delivered as files or copied from a database."`
	Set      map[string]*setSpec       `toml:"set" doc:"Sources that make one delivery together."`
	Lookup   map[string]*lookupSpec    `toml:"lookup" doc:"Translations of source codes to target codes."`
	Target   map[string]*targetSpec    `toml:"target" doc:"Tables that a SELECT fills and that are loaded into a target system."`
	Assert   map[string]*assertionSpec `toml:"assert" doc:"SELECTs that must return no row after a run."`
	Test     map[string]*testSpec      `toml:"test" doc:"Cases for etlgen test."`
	vaultSpec
}

type defaultsSpec struct {
	readingSpec
	historySpec
	textFileSpec
	Storage *storageSpec `toml:"storage" doc:"The compression and filegroup of histories, key maps and the vault's tables."`
}

type historySpec struct {
	History            *string  `toml:"history" enum:"scd2|scd1" doc:"scd2 keeps every version, scd1 only the latest. Default: scd2."`
	MaxDeletedPercent  *float64 `toml:"max_deleted_percent" doc:"Percent of live rows that a delivery may delete. Default: 50."`
	MaxRejectedPercent *float64 `toml:"max_rejected_percent" doc:"Percent of rows that may be rejected. Default: 50, from 10 rows."`
	MaxShrinkPercent   *float64 `toml:"max_shrink_percent" doc:"Percent by which 100+ live rows may shrink. Sources: 10."`
	MaxOpenPercent     *float64 `toml:"max_open_percent" doc:"Percent of open rejected rows that needs attention. Default: 5."`
	SkipUnchanged      *bool    `toml:"skip_unchanged" doc:"Skip rows whose text is unchanged. Default: true where the result is the same."`
}

type namedSpec struct {
	Description string `toml:"description" doc:"A description for the report and the generated SQL."`
	Was         string `toml:"was" doc:"The former name, so that a migration renames it instead of dropping it."`
}

type entitySpec struct {
	namedSpec
	Storage *storageSpec `toml:"storage" doc:"The compression and filegroup of its stored tables."`
}

type tableSpec struct {
	entitySpec
	deliverySpec
	Filter      string            `toml:"filter" doc:"A WHERE clause that is true for the rows to keep. The others are counted and left out."`
	Check       []checkSpec       `toml:"check" doc:"Your own rules, written in SQL."`
	Cardinality []cardinalitySpec `toml:"cardinality" doc:"Limits on how many rows of a delivery may share the same values."`
	References  []referenceSpec   `toml:"references" doc:"References to other tables, for keys with several columns."`
	Indexes     []indexSpec       `toml:"indexes" doc:"Your own indexes on the history table."`
	DependsOn   texts             `toml:"depends_on" doc:"Tables that must run first, in addition to those that etlgen finds itself."`
	historySpec
	readingSpec
}

type checkSpec struct {
	Name     string `toml:"name" required:"" doc:"The rule's name in the error log."`
	Column   string `toml:"column" doc:"The column whose value is logged."`
	Where    string `toml:"where" required:"" doc:"A WHERE clause that selects the bad rows."`
	Message  string `toml:"message" doc:"The message in the error log."`
	Severity string `toml:"severity" enum:"error|warning" doc:"An error (default) rejects the row. A warning is only logged."`
}

type cardinalitySpec struct {
	Columns  texts  `toml:"columns" required:"" doc:"The columns to group the rows by."`
	Min      int    `toml:"min" doc:"The minimum number of rows in a group."`
	Max      int    `toml:"max" doc:"The maximum number of rows in a group."`
	Severity string `toml:"severity" enum:"error|warning" doc:"An error (default) rejects the rows. A warning is only logged."`
}

type referenceSpec struct {
	Columns  texts  `toml:"columns" required:"" doc:"The columns, in the order of the other table's key."`
	To       string `toml:"to" required:"" doc:"The table that they reference."`
	Severity string `toml:"severity" enum:"error|warning" doc:"An error (default) rejects the row. A warning is only logged."`
}

// texts is a list of strings. One string stands for a list of one.
type texts []string

// scalar is a string, number, boolean, date or time, in the neutral spelling that every type accepts.
type scalar string

type projectSpec struct {
	SchemaPrefix string `toml:"schema_prefix" doc:"A prefix for every schema and role: fin_ gives fin_T2 and fin_etl."`
	Variables    texts  `toml:"variables" doc:"The sqlcmd variables that table names and your SQL may use, as in $(ErpDb)."`
}

type storageSpec struct {
	Compression string `toml:"compression" enum:"none|row|page|columnstore" doc:"How the rows are compressed. Default: none."`
	Filegroup   string `toml:"filegroup" doc:"An existing filegroup, or default for the database's default filegroup."`
}

type indexSpec struct {
	Columns texts `toml:"columns" required:"" doc:"The key columns of the index, in order."`
	Include texts `toml:"include" doc:"Columns to include in the index besides its key."`
}

// deliverySpec says what a delivery of a source or target means.
type deliverySpec struct {
	Delivery string       `toml:"delivery" required:"unless source" enum:"full|delta|append" doc:"full deletes missing keys; delta does not."`
	Key      texts        `toml:"key" doc:"The columns of the business key. With [], all tracked values identify a row."`
	Scope    texts        `toml:"scope" doc:"A full delivery is complete only for its values in these columns, such as one branch."`
	Changes  *changesSpec `toml:"changes" doc:"The rows are a change feed: inserts, updates and deletes, possibly several per key."`
}

type changesSpec struct {
	Operation string   `toml:"operation" doc:"The column that says what happened to the row."`
	Delete    []scalar `toml:"delete" doc:"The values of that column that delete the key."`
	At        string   `toml:"at" doc:"The date-time column that says when each change took effect."`
	OrderBy   texts    `toml:"order_by" doc:"The columns that order the changes of a key. Without at, only the last one counts."`
}

// filesSpec is what a source and a set can say about their files.
type filesSpec struct {
	Files texts  `toml:"files" doc:"The files in an inbox, such as customers*.csv or stock/{yyyy-MM-dd}/**/*.parquet. May be a list."`
	Parts bool   `toml:"parts" doc:"All files of one date are one delivery."`
	Ready string `toml:"ready" doc:"A marker such as _SUCCESS. The inbox takes no file before it is there."`
}

type arrivalSpec struct {
	filesSpec
	Order       string `toml:"order" enum:"name|arrival" doc:"How an inbox orders files without a date. Default: name."`
	ExpectEvery string `toml:"expect_every" doc:"The time after which the next delivery is overdue, such as 90m, 26h or 8d."`
}
