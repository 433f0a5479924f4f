package model

type readingSpec struct {
	DateFormat         texts   `toml:"date_format" doc:"How dates and times are written, such as dd.MM.yyyy. ISO 8601 is always accepted."`
	FirstYear          *int    `toml:"first_year" doc:"The year from which yy counts, in values and file names. Default: 1950."`
	DecimalSeparator   *string `toml:"decimal_separator" doc:"A point (default) or a comma."`
	ThousandsSeparator *string `toml:"thousands_separator" doc:"The character between groups of three digits. Default: none."`
	Negative           texts   `toml:"negative" enum:"trailing|brackets" doc:"Other ways to write a negative number: 310,50- and (33.10)."`
	Symbols            texts   `toml:"symbols" doc:"Currency or percent signs that may appear before or after a number."`
	DivideBy           *int    `toml:"divide_by" doc:"A power of ten that a number is divided by: 100 for cents or percent."`
	NullValues         texts   `toml:"null_values" doc:"Values that mean NULL, in addition to blank text."`
	TrueValues         texts   `toml:"true_values" doc:"Values that mean 1 in a bit column."`
	FalseValues        texts   `toml:"false_values" doc:"Values that mean 0 in a bit column."`
	Round              *bool   `toml:"round" doc:"Round extra decimals instead of rejecting the row."`
	Trim               *bool   `toml:"trim" doc:"Trim blanks from both ends. Default: true, but false for a target's text."`
	TimeZone           *string `toml:"time_zone" doc:"The Windows time zone of local times, such as W. Europe Standard Time."`
	CaseSensitive      *bool   `toml:"case_sensitive" doc:"Make letter case count in keys, one_of and lookups."`
}

type columnSpec struct {
	Name string `toml:"name" required:"" doc:"The column's name in every layer."`
	Type string `toml:"type" required:"unless source" doc:"A SQL Server type, such as int, nvarchar(50) or decimal(12,2)."`
	namedSpec
	Prepare      string   `toml:"prepare" doc:"SQL that rewrites the delivered text before it is converted, such as LEFT([Day_E1], 8)."`
	Required     bool     `toml:"required" doc:"Reject a row in which this column is blank or NULL."`
	OneOf        []scalar `toml:"one_of" doc:"The values that are allowed."`
	Min          *scalar  `toml:"min" doc:"The smallest value that is allowed."`
	Max          *scalar  `toml:"max" doc:"The largest value that is allowed."`
	Pattern      string   `toml:"pattern" doc:"A LIKE pattern that the text must match, letter case included."`
	Spelling     string   `toml:"spelling" enum:"din5008" doc:"din5008: a phone number spelled like 030 1234567 or +49 30 12345-67."`
	References   string   `toml:"references" doc:"The table whose key this column references."`
	Severity     string   `toml:"severity" enum:"error|warning" doc:"For this column's rules. A warning does not reject the row."`
	TrackChanges *bool    `toml:"track_changes" doc:"false: a change overwrites the current version instead of adding one."`
	Sensitive    *bool    `toml:"sensitive" doc:"true masks what this table and its readers log. false exempts this column from that."`
	readingSpec
}
