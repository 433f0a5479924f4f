package model

type textFileSpec struct {
	Encoding  *string `toml:"encoding" doc:"The encoding of files without a byte-order mark, such as windows-1252. Default: UTF-8."`
	Separator *string `toml:"separator" doc:"The text between the fields of a CSV file. Default: detected from the header."`
}

type sourceSpec struct {
	tableSpec
	arrivalSpec
	Format string `toml:"format" enum:"csv|fixed|xlsx|parquet|json|xml|table" doc:"How rows arrive. Default: csv."`
	layoutSpec
	Rows       texts             `toml:"rows" doc:"The paths of the nested levels of a JSON or XML document, from the outside in."`
	MayBeEmpty bool              `toml:"may_be_empty" doc:"Accept a JSON or XML delivery in which an inner level of rows is missing."`
	Namespaces map[string]string `toml:"namespaces" doc:"The XML namespaces, by prefix."`
	Document   string            `toml:"document" doc:"Read the documents that are delivered to this other source."`
	Table      string            `toml:"table" doc:"The table, view or synonym to copy, with two to four parts."`
	Watermark  *watermarkSpec    `toml:"watermark" doc:"Copy only changed rows: a rowversion column, or { column, overlap }."`
	textFileSpec
	Columns []sourceColumnSpec `toml:"columns" required:"" doc:"The columns."`
}

type layoutSpec struct {
	Header        *headerSpec  `toml:"header" doc:"The header's line or lines, or false for none. Default: found by the column names."`
	Quote         *quoteSpec   `toml:"quote" doc:"The character around a field, or false for none. Default: the double quote."`
	Escape        string       `toml:"escape" doc:"The escape character, usually a backslash."`
	Multiline     bool         `toml:"multiline" doc:"Trust quotes that span lines, even where those lines look like rows."`
	SkipLines     texts        `toml:"skip_lines" doc:"Regular expressions for lines to ignore."`
	SkipFooter    int          `toml:"skip_footer" doc:"The number of rows to ignore at the end of the file."`
	Footer        string       `toml:"footer" doc:"A regular expression for the last line. A group named rows must equal the row count."`
	Sheet         string       `toml:"sheet" doc:"The worksheet's name, or a pattern with * and ? for several."`
	Unpivot       *unpivotSpec `toml:"unpivot" doc:"Turn each undeclared column of the file into a row."`
	Members       string       `toml:"members" doc:"The files to read in a zip archive, such as *.csv."`
	MaxUnpackedMB *int         `toml:"max_unpacked_mb" doc:"Refuse an archive or workbook that unpacks to more. Default: 1024."`
}

type headerSpec struct {
	Present *bool `either:""`
	Line    *int  `either:""`
	Lines   []int `either:""`
}

type quoteSpec struct {
	Character *string `either:""`
	Present   *bool   `either:""`
}

type unpivotSpec struct {
	Name  texts  `toml:"name" required:"" doc:"The column that gets the header, or one for each row of the header."`
	Value string `toml:"value" required:"" doc:"The column that gets the cell."`
}

type sourceColumnSpec struct {
	columnSpec
	From       *fromSpec `toml:"from" doc:"A header, a position, characters (9-28), a path, or a field such as #file. Default: the name."`
	Aliases    texts     `toml:"aliases" doc:"Other headers or paths. The first that has a value counts."`
	Default    *scalar   `toml:"default" doc:"The text that stands for a missing column or a blank value."`
	FillDown   bool      `toml:"fill_down" doc:"A blank value repeats the one above it. A line with nothing but such values is no row."`
	Level      int       `toml:"level" doc:"The level of rows that the path starts from, counted from 1. Default: the innermost."`
	Optional   bool      `toml:"optional" doc:"A file may lack this column."`
	MayBeEmpty bool      `toml:"may_be_empty" doc:"Accept a delivery in which this column is empty in every row."`
	SourceType string    `toml:"source_type" doc:"The type that the column has in a database source."`
}

type fromSpec struct {
	Name     *string  `either:""`
	Position *int     `either:""`
	Headers  []string `either:""`
}

type watermarkSpec struct {
	RowVersion *string      `either:""`
	Column     *overlapSpec `either:""`
}

type overlapSpec struct {
	Column  string `toml:"column" required:"" doc:"A declared time or number that increases whenever a row is written."`
	Overlap scalar `toml:"overlap" required:"" doc:"How far back each run reads again, for rows that commit late: \"10m\", or 1000."`
}
