package model

type textFileSpec struct {
	Encoding  *string `toml:"encoding" doc:"The encoding of files without a byte-order mark, such as windows-1252. Default: UTF-8."`
	Separator *string `toml:"separator" doc:"The sign between the fields of a CSV file. Default: the one under which the declared names match."`
}

type sourceSpec struct {
	tableSpec
	arrivalSpec
	Format     string            `toml:"format" enum:"csv|xlsx|json|xml|table" doc:"How rows arrive. Default: csv."`
	Header     *headerSpec       `toml:"header" doc:"false for a file without a header, or the header's line. Default: the line on which the declared names match."`
	SkipFooter int               `toml:"skip_footer" doc:"How many rows at the end are no data."`
	Sheet      string            `toml:"sheet" doc:"The worksheet."`
	Rows       texts             `toml:"rows" doc:"The paths of the nested levels of a JSON or XML document, from the outside in."`
	MayBeEmpty bool              `toml:"may_be_empty" doc:"A delivery in which no item has an inner level of rows is no reason to refuse it."`
	Namespaces map[string]string `toml:"namespaces" doc:"The XML namespaces, by prefix."`
	Document   string            `toml:"document" doc:"The source whose documents this one shreds as well."`
	Table      string            `toml:"table" doc:"The table, view or synonym to copy, with two to four parts."`
	textFileSpec
	Columns []sourceColumnSpec `toml:"columns" required:"" doc:"The columns."`
}

type headerSpec struct {
	Present *bool `either:""`
	Line    *int  `either:""`
}

type sourceColumnSpec struct {
	columnSpec
	From       *fromSpec `toml:"from" doc:"A header, a position from 1, a path, or #ordinal, #key, #value or #file. Default: the name."`
	Level      int       `toml:"level" doc:"The level of rows that the path starts from, counted from 1. Default: the innermost."`
	Optional   bool      `toml:"optional" doc:"A file may lack this column."`
	MayBeEmpty bool      `toml:"may_be_empty" doc:"A whole delivery without a value in this column is no reason to refuse it."`
	SourceType string    `toml:"source_type" doc:"The type that the column has in a database source."`
}

type fromSpec struct {
	Name     *string `either:""`
	Position *int    `either:""`
}
