package migration

import (
	"cmp"
	"strings"

	"github.com/etlgen/etlgen/generator/diff"
	"github.com/etlgen/etlgen/generator/schema"
	"github.com/etlgen/etlgen/generator/tsql"
)

// parked holds a column's converted values while the column itself changes its type.
const parked tsql.Ident = "_Retyping"

// redefine changes a column's type in place, so that its grants and its place in other people's indexes stay.
func (d *draft) redefine(t *schema.Table, p diff.ColumnPair) {
	c := conversion{p.Retyping(), p.New.Name.Of(""), cmp.Or(p.New.DecimalSeparator, "."), p.New.Masked}
	name, stored := p.New.Name, !diff.Transient(t)
	if stored && !c.Lossless() {
		d.batch(d.render("migration_check", struct {
			Table     tsql.Object
			Value     tsql.SQL
			Example   tsql.SQL
			Differs   tsql.SQL
			Complaint tsql.Text
		}{t.Name, c.value, c.example(), c.differs(),
			tsql.Text("Column " + string(name) + " of " + t.Name.Plain() + " cannot become " + c.To.String() + ": a stored value would change")}))
	}
	var statements []tsql.SQL
	if disturbs(p) {
		statements = append(statements, exec("[etl].[_SetAside]", tsql.Text(t.Name.String()), tsql.Text(name)))
	}
	alter := func(to tsql.Type) tsql.SQL { return d.alterColumn(t, p, to) }
	switch {
	case !c.Direct():
		d.batch(append(statements, tsql.F("ALTER TABLE %s ADD %s %s NULL;", t.Name, parked, c.To))...)
		d.batch(tsql.F("UPDATE %s SET %s = %s, %s = NULL WHERE %[4]s IS NOT NULL;", t.Name, parked, c.converted(), name), alter(c.To))
		d.batch(tsql.F("UPDATE %s SET %s = %s WHERE %[3]s IS NOT NULL;", t.Name, name, parked), tsql.F("ALTER TABLE %s DROP COLUMN %s;", t.Name, parked))
	case stored && c.From.Name == "datetime" && c.To.Name == "datetime2" && c.To.Scale > 3:
		d.batch(append(statements, alter(milliseconds), alter(c.To))...)
	default:
		d.batch(append(statements, alter(c.To))...)
		if tidy := c.tidied(); stored && tidy != "" {
			d.batch(tsql.F("UPDATE %s SET %s = %s WHERE %[2]s IS NOT NULL;", t.Name, name, tidy))
		}
	}
}

func (d *draft) alterColumn(t *schema.Table, p diff.ColumnPair, to tsql.Type) tsql.SQL {
	// Without a clause the column allows NULL.
	statement := tsql.F("ALTER TABLE %s ALTER COLUMN %s %s", t.Name, p.New.Name, to)
	if !p.New.NotNull && !p.New.Identity {
		return statement + ";"
	}
	return d.render("migration_not_null", struct{ NotNull, Plain tsql.SQL }{
		exec("sp_executesql", tsql.Text(statement+" NOT NULL;")), statement + ";"})
}

// conversion spells the change of one column's values.
type conversion struct {
	diff.Retyping
	value     tsql.SQL
	point     string // the decimal separator of numbers that are stored as text
	sensitive bool
}

// milliseconds is the way out of datetime: directly, .003 would become .0033333.
var milliseconds = tsql.MustType("datetime2(3)")

func cast(value tsql.SQL, from, to tsql.Type) tsql.SQL {
	if from.Name == "datetime" {
		value = tsql.F("CAST(%s AS %s)", value, milliseconds)
	}
	return tsql.F("TRY_CAST(%s AS %s)", value, to)
}

// text spells a value in the one way that does not depend on a language.
func (c conversion) text(value tsql.SQL, t tsql.Type) tsql.SQL {
	switch {
	case t.Padded() && t.Family() == tsql.Characters:
		value = "RTRIM(" + value + ")"
	case t.Name == "datetime" || t.Name == "smalldatetime":
		value = tsql.F("CAST(%s AS datetime2(%d))", value, t.Scale)
	case strings.HasSuffix(t.Name, "money"):
		value = "CAST(" + value + " AS decimal(19,4))"
	}
	value = "CAST(" + value + " AS nvarchar(max))"
	if t.Family() == tsql.Decimal && !c.Direct() && c.point != "." {
		value = tsql.F("REPLACE(%s, N'.', %s)", value, tsql.Text(c.point))
	}
	return value
}

// converted is the value under the new type, or NULL. It raises no error on any row.
func (c conversion) converted() tsql.SQL {
	if c.To.Family() == tsql.Characters {
		return tsql.F("CAST(%s AS %s)", c.text(c.value, c.From), c.To)
	}
	if c.Direct() {
		return cast(c.value, c.From, c.To)
	}
	short := tsql.F("CAST(%s AS nvarchar(100))", c.text(c.value, c.From))
	switch {
	case c.To.Family() == tsql.Decimal:
		if c.point != "." {
			short = tsql.F("REPLACE(%s, %s, N'.')", short, tsql.Text(c.point))
		}
	case c.To.Family() == tsql.DateTime:
		// Only for datetime2 is yyyy-mm-dd the same in every language.
		short = "TRY_CAST(" + short + " AS datetime2(7))"
	}
	return tsql.F("TRY_CAST(%s AS %s)", short, c.To)
}

// differs is true for a value that the conversion would not keep.
func (c conversion) differs() tsql.SQL {
	binary := func(text tsql.SQL) tsql.SQL { return text + " COLLATE " + tsql.Binary }
	if c.From.Family() != tsql.Characters && c.To.Family() != tsql.Characters {
		back := cast(c.converted(), c.To, c.From)
		if c.To.Family() == tsql.Bytes {
			return tsql.F("DATALENGTH(%s) <> DATALENGTH(%s)", c.converted(), c.value)
		}
		return tsql.F("CASE WHEN %s = %s THEN 0 ELSE 1 END = 1", back, c.value)
	}
	before, after := c.text(c.value, c.From), c.text(c.converted(), c.To)
	// The bar makes trailing blanks count.
	same := tsql.F("%s = %s", binary("("+after+" + N'|')"), binary("("+before+" + N'|')"))
	switch family := c.To.Family(); {
	case family == tsql.GUID:
		same = tsql.F("UPPER(%s) = UPPER(%s)", after, before)
	case family == tsql.Decimal && c.To.Scale > 0, family == tsql.DateTime, family == tsql.Time:
		// The new spelling may only add zeros: 1.5 to 1.50, 10:30 to 10:30:00.
		before = tsql.F("REPLACE(%s, N'T', N' ')", binary(before))
		same = tsql.F("LEN(%s) > 0 AND LEFT(%s, LEN(%[1]s)) = %[1]s\n        AND SUBSTRING(%[2]s, LEN(%[1]s) + 1, 50) NOT LIKE N'%%[^0.,: ]%%'", before, binary(after))
	}
	return tsql.F("CASE WHEN %s THEN 0 ELSE 1 END = 1", same)
}

// example is the end of the message about a value that would change.
func (c conversion) example() tsql.SQL {
	if c.sensitive {
		return "N'. The column is sensitive, so none is shown.'"
	}
	if c.From.Family() == tsql.Bytes {
		return tsql.F("CONCAT(N', such as one of ', DATALENGTH(%s), N' bytes.')", c.value)
	}
	return tsql.F("CONCAT(N', such as \"', LEFT(%s, 200), N'\".')", c.text(c.value, c.From))
}

// tidied corrects what ALTER COLUMN leaves different from the value that the same delivery gives. It may be empty.
func (c conversion) tidied() tsql.SQL {
	switch {
	case c.From.Family() == tsql.Characters && c.From.Padded() && !c.To.Padded():
		return "RTRIM(" + c.value + ")"
	case c.From.Name == "real" && c.To.Name == "float":
		// The real 0.1 has become 0.10000000149. Take the shortest decimal number that gives the same real.
		candidates := make([]tsql.SQL, 0, 3)
		for digits := 6; digits <= 8; digits++ {
			rounded := tsql.F("CAST(CONVERT(varchar(30), ROUND(%s, %d - CAST(FLOOR(LOG10(ABS(NULLIF(%[1]s, 0)))) AS int)), 1) AS float)", c.value, digits-1)
			candidates = append(candidates, tsql.F("\n    WHEN TRY_CAST(%s AS real) = CAST(%s AS real)\n        THEN %[1]s", rounded, c.value))
		}
		return "CASE" + tsql.Join(candidates, "") + "\n    ELSE " + c.value + " END"
	default:
		return ""
	}
}
