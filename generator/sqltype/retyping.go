package sqltype

import "github.com/etlgen/etlgen/generator/tsql"

// Retyping is a change of a column's type.
type Retyping struct{ From, To tsql.Type }

// Direct reports whether ALTER COLUMN converts the values by itself.
func (r Retyping) Direct() bool { return traitsOf(r.From).group == traitsOf(r.To).group }

// Possible reports whether stored values can be converted with one meaning. That rules out guessing a time zone,
// and the text of a float or of bytes.
func (r Retyping) Possible() bool {
	viaText := r.From.IsText() || r.To.IsText()
	return r.Direct() || viaText && traitsOf(r.From).roundTrips && traitsOf(r.To).roundTrips
}

// InPlace reports whether SQL Server changes only its catalog.
func (r Retyping) InPlace() bool {
	return r.From.Name == r.To.Name && r.From.Varying() && r.From.Length != tsql.Max && r.To.Length >= r.From.Length
}

// KeepsHash reports whether a value that the change leaves equal also hashes as before.
func (r Retyping) KeepsHash() bool {
	group := traitsOf(r.From).hashGroup
	return r.From == r.To || group == traitsOf(r.To).hashGroup && group != tsql.Float
}

// Lossless reports whether every value of the old type is one of the new.
func (r Retyping) Lossless() bool {
	return r.From == r.To || r.Direct() && familyOf(r.To).holds(r.To, r.From)
}

// Verb names the change: widen, narrow or retype.
func (r Retyping) Verb() string {
	switch {
	case r.Lossless():
		return "widen"
	case Retyping{r.To, r.From}.Lossless():
		return "narrow"
	default:
		return "retype"
	}
}

// StoredValues spells a Retyping for the values of one column.
type StoredValues struct {
	Retyping
	Value            tsql.SQL
	DecimalSeparator string // of numbers that are stored as text
}

func castValue(value tsql.SQL, from, to tsql.Type) tsql.SQL {
	return tryCast(asDateTime2(from, value), to)
}

// Text spells a value of the old or the new type.
func (s StoredValues) Text(value tsql.SQL, t tsql.Type) tsql.SQL {
	text := familyOf(t).toText(t, unpadded(value, t))
	if t.Family() == tsql.Decimal && !s.Direct() && s.DecimalSeparator != "." {
		text = tsql.F("REPLACE(%s, N'.', %s)", text, tsql.Text(s.DecimalSeparator))
	}
	return text
}

// Converted is the value under the new type, or NULL. It raises no error on any row.
func (s StoredValues) Converted() tsql.SQL {
	if s.To.IsText() {
		return tsql.F("CAST(%s AS %s)", s.Text(s.Value, s.From), s.To)
	}
	if s.Direct() {
		return castValue(s.Value, s.From, s.To)
	}
	short := tsql.F("CAST(%s AS nvarchar(%d))", s.Text(s.Value, s.From), longest)
	if s.To.Family() == tsql.Decimal {
		short = Reading{DecimalSeparator: s.DecimalSeparator}.withPoint(short)
	}
	return familyOf(s.To).fromText(s.To, short)
}

// Differs is true for a value that the conversion would not keep.
func (s StoredValues) Differs() tsql.SQL {
	if s.To.Family() == tsql.Bytes {
		return tsql.F("DATALENGTH(%s) <> DATALENGTH(%s)", s.Converted(), s.Value)
	}
	before, after := s.Text(s.Value, s.From), s.Text(s.Converted(), s.To)
	// The bar makes trailing blanks count.
	same := tsql.F("%s = %s", binary("("+after+" + N'|')"), binary("("+before+" + N'|')"))
	switch family := s.To.Family(); {
	case !s.From.IsText() && family != tsql.Characters:
		same = castValue(s.Converted(), s.To, s.From) + " = " + s.Value
	case family == tsql.GUID:
		same = tsql.F("UPPER(%s) = UPPER(%s)", after, before)
	case family == tsql.Decimal && s.To.Scale > 0, family == tsql.DateTime, family == tsql.Time:
		// The new spelling may only add zeros: 1.5 to 1.50, 10:30 to 10:30:00.
		same = tsql.F("LEN(%s) > 0 AND LEFT(%s, LEN(%[1]s)) = %[1]s\n        AND SUBSTRING(%[2]s, LEN(%[1]s) + 1, 50) NOT LIKE N'%%[^0.,: ]%%'",
			tsql.F("REPLACE(%s, N'T', N' ')", binary(before)), binary(after))
	}
	return tsql.F("CASE WHEN %s THEN 0 ELSE 1 END = 1", same)
}

// Tidied is the value that the same delivery would give now, where ALTER COLUMN leaves a different one. It may be empty.
func (s StoredValues) Tidied() tsql.SQL {
	switch {
	case s.From.IsText() && s.From.Padded() && !s.To.Padded():
		return "RTRIM(" + s.Value + ")"
	case s.From.Name == "real" && s.To.Name == "float":
		// The real 0.1 has become 0.10000000149. Take the shortest decimal number that gives the same real.
		candidates := make([]tsql.SQL, 0, 3)
		for digits := 6; digits <= 8; digits++ {
			rounded := tsql.F("CAST(CONVERT(varchar(30), ROUND(%s, %d - CAST(FLOOR(LOG10(ABS(NULLIF(%[1]s, 0)))) AS int)), 1) AS float)",
				s.Value, digits-1)
			candidates = append(candidates, tsql.F("\n    WHEN TRY_CAST(%s AS real) = CAST(%s AS real)\n        THEN %[1]s",
				rounded, s.Value))
		}
		return "CASE" + tsql.Join(candidates, "") + "\n    ELSE " + s.Value + " END"
	default:
		return ""
	}
}
