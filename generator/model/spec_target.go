package model

type targetSpec struct {
	tableSpec
	Source     string             `toml:"source" doc:"The source whose rows to load. It stands for select, key, delivery and changes."`
	Select     string             `toml:"select" doc:"The SELECT that returns the rows."`
	SelectFile string             `toml:"select_file" doc:"A .sql file that holds the SELECT, relative to this file."`
	Since      texts              `toml:"since" doc:"The tables that the SELECT compares with @Since. Not needed if it reads only one."`
	Load       *loadSpec          `toml:"load" doc:"The table to write to. Without it, another tool reads L2.<Name>_Pending."`
	Columns    []targetColumnSpec `toml:"columns" required:"" doc:"The columns, with their names and types. With source, a name is enough."`
}

type targetColumnSpec struct {
	columnSpec
	From    texts        `toml:"from" doc:"A column of the SELECT or source, like CategoryId.Name; several to resolve. Default: the name."`
	Lookup  string       `toml:"lookup" doc:"The lookup that translates the value."`
	Resolve *resolveSpec `toml:"resolve" doc:"Find a foreign key in a table of the target system or in a target."`
	Load    string       `toml:"load" enum:"always|insert|never" doc:"When the column is written to the target table. Default: always."`
}

type matchSpec struct {
	Table  string `toml:"table" doc:"The table to search."`
	Match  texts  `toml:"match" doc:"The columns to search for the value."`
	Take   string `toml:"take" doc:"The column to return."`
	Filter string `toml:"filter" doc:"A WHERE clause that is true for the rows to search."`
}

type resolveSpec struct {
	Target  string  `toml:"target" doc:"The target to search. By default, this matches its key and returns its identity."`
	At      string  `toml:"at" doc:"A date column of this target or its SELECT. Finds the version that was valid then."`
	Default *scalar `toml:"default" doc:"The value to load, with a warning, until there is a match. Default: reject the row."`
	matchSpec
}

type lookupSpec struct {
	Description string            `toml:"description" doc:"What this translates."`
	Values      map[string]scalar `toml:"values" doc:"The result for each code."`
	Default     *scalar           `toml:"default" doc:"The result for any other code. Without it the row is rejected."`
	matchSpec
}

type loadSpec struct {
	Table    string            `toml:"table" required:"" doc:"The table to write to, in this or another database."`
	Create   bool              `toml:"create" doc:"Let etlgen create the table, and change it through migrations."`
	OnDelete *onDeleteSpec     `toml:"on_delete" doc:"What to do with a deleted row: keep (default), delete, close or { flag = column }."`
	Identity *identitySpec     `toml:"identity" doc:"The column that the table generates. Write { column, type } if it is not an integer."`
	Match    texts             `toml:"match" doc:"The columns that match a key to a row that is already in the table."`
	History  *periodsSpec      `toml:"history" doc:"Write one row for each version, with its period in these columns."`
	Unknown  map[string]scalar `toml:"unknown" doc:"The values of the unknown member, a row that the deploy inserts."`
}

type periodsSpec struct {
	From     string  `toml:"from" required:"" doc:"The column for the start of a version, in UTC."`
	Till     string  `toml:"till" required:"" doc:"The column for its end, which is the start of the next."`
	Current  string  `toml:"current" doc:"The bit column that is 1 while a version has no end."`
	OpenTill *scalar `toml:"open_till" doc:"What till holds while a version has no end, such as 9999-12-31. Default: NULL."`
}

type onDeleteSpec struct {
	Action *string `either:"" enum:"keep|delete|close"`
	Flag   *struct {
		Column string `toml:"flag" required:"" doc:"The bit column that is 1 while the row is deleted."`
	} `either:""`
}

type identitySpec struct {
	Column *string `either:""`
	Typed  *struct {
		Column string `toml:"column" required:"" doc:"The column."`
		Type   string `toml:"type" required:"" doc:"Its type."`
	} `either:""`
}
