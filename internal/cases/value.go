package cases

import (
	"database/sql"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	mssql "github.com/microsoft/go-mssqldb"
)

// column is a column of a query's result.
type column struct {
	name     string
	typeName string // as the driver spells it
	position int
}

// null is how a file writes NULL. Quotes cannot distinguish it from text, because a spreadsheet drops them.
const null = "NULL"

var (
	// escaped matches text that gets an extra backslash in a file, so that it is not read as NULL or as an empty line.
	escaped = regexp.MustCompile(`^\\*(NULL|\s*)$`)
	// fragileText matches what a spreadsheet would read as a formula, number, date or boolean, and save differently.
	fragileText  = regexp.MustCompile(`(?i)^[=+@-]|^[\d\s.,:/%e-]*\d[\d\s.,:/%e-]*$|^(true|false)$`)
	plainInteger = regexp.MustCompile(`^(0|[1-9]\d{0,10})$`)
	plainNumber  = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$`)
)

// timeLayouts format the date and time types. A spreadsheet does not change a value that has a T before its time.
var timeLayouts = map[string]string{
	"DATE": time.DateOnly, "TIME": "15:04:05.9999999", "DATETIMEOFFSET": "2006-01-02T15:04:05.9999999-07:00",
	"DATETIME": dateTimeLayout, "DATETIME2": dateTimeLayout, "SMALLDATETIME": dateTimeLayout,
}

const (
	dateTimeLayout = "2006-01-02T15:04:05.9999999"
	// spreadsheetDigits is the length of the longest number that Excel saves whole.
	spreadsheetDigits = 11
)

func (c column) is(typeNames ...string) bool { return slices.Contains(typeNames, c.typeName) }

func (c column) isTime() bool { return timeLayouts[c.typeName] != "" }

func (c column) isBinary() bool { return c.is("BINARY", "VARBINARY", "IMAGE") }

func (c column) isNumber() bool {
	return c.is("TINYINT", "SMALLINT", "INT", "BIGINT", "DECIMAL", "MONEY", "SMALLMONEY", "FLOAT", "REAL")
}

func (c column) isText() bool {
	return !c.isNumber() && !c.isTime() && !c.isBinary() && !c.is("BIT", "UNIQUEIDENTIFIER")
}

// spell writes a value, which database/sql has turned into text, as the text of a cell.
func (c column) spell(value sql.NullString) string {
	text := c.unpadded(value.String)
	switch {
	case !value.Valid:
		return null
	case c.is("BIT"):
		return map[string]string{"true": "1", "false": "0"}[text]
	case c.is("REAL"):
		text, _ = c.numberKey(text)
	case c.isTime():
		at, _ := time.Parse(time.RFC3339Nano, text)
		return at.Format(timeLayouts[c.typeName])
	case c.isBinary():
		return fmt.Sprintf("0x%X", text)
	case c.is("UNIQUEIDENTIFIER"):
		var id mssql.UniqueIdentifier
		_ = id.Scan([]byte(text)) // the driver gives 16 bytes
		return id.String()
	case text != "" && escaped.MatchString(text):
		return `\` + text
	}
	return text
}

// field is a cell as a file has it. ="01067" makes a spreadsheet keep a value that it would save differently.
func (c column) field(cell string) string {
	isFragile := c.isText() && fragileText.MatchString(cell) && !plainInteger.MatchString(cell) ||
		c.isNumber() && len(cell) > spreadsheetDigits || c.is("DATE") && cell != null || c.is("TIME") && strings.Contains(cell, ".")
	guarded := `="` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	switch {
	case !isFragile:
		return quoted(cell)
	case quoted(cell) == cell:
		return guarded
	}
	return quoted(guarded)
}

func (c column) unpadded(text string) string {
	if c.is("CHAR", "NCHAR") {
		return strings.TrimRight(text, " ")
	}
	return text
}
