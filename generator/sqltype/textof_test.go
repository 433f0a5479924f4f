package sqltype

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/etlgen/etlgen/generator/tsql"
)

var textOfCases = []struct{ actual, value, declared, want string }{
	{"int", "-5", "int", "-5"},
	{"int", "NULL", "int", "NULL"},
	{"int", "256", "tinyint", refused},
	{"int", "20240218", "date", "2024-02-18"},
	{"int", "123456", "nvarchar(3)", "123 !length"},
	{"int", "1", "bit", "1"},
	{"int", "2", "bit", refused},
	{"bigint", "9223372036854775807", "decimal(19,0)", "9223372036854775807"},
	{"int", "1250", "decimal(5,2); implied=2", "12.50"},
	{"float", "1.5e0", "decimal(5,4); implied=2", "0.0150"},
	{"bigint", "1708252215", "datetime2(0); format=unix", "2024-02-18 10:30:15"},
	{"bit", "1", "int", "1"},
	{"bit", "0", "bit; true=ja; false=nein", "0"},
	{"decimal(5,2)", "5", "int", "5"},
	{"decimal(5,2)", "5.5", "int", refused},
	{"decimal(18,4)", "1.5", "decimal(5,2)", "1.50"},
	{"decimal(18,4)", "1.505", "decimal(5,2)", refused},
	{"decimal(18,4)", "1.505", "decimal(5,2); round", "1.51"},
	{"decimal(38,20)", "0.30000000000000004", "decimal(5,2)", refused},
	{"decimal(18,4)", "0.1", "float", "0.1"},
	{"money", "1234.5678", "money", "1234.5678"},
	{"money", "1234.5678", "decimal(12,2)", refused},
	{"money", "1234.5", "decimal(12,2)", "1234.50"},
	{"money", "1234.5678", "float", "1234.5678"},
	{"money", "1234.5678", "nvarchar(20)", "1234.5678"},
	{"smallmoney", "-0.0001", "decimal(5,4)", "-0.0001"},
	{"float", "0.30000000000000004e0", "float", "0.30000000000000004"},
	{"float", "-1.7976931348623157e308", "float", "-1.7976931348623157e+308"},
	{"float", "0.30000000000000004e0", "decimal(5,2)", "0.30"},
	{"float", "0.09999999999999432e0", "decimal(5,2)", "0.10"},
	{"float", "0.1e0", "decimal(38,20)", "0.10000000000000000000"},
	{"float", "0", "decimal(5,2)", "0.00"},
	{"float", "-1234567.89e0", "money", "-1234567.8900"},
	{"float", "0.305e0", "decimal(5,2)", refused},
	{"float", "1e-20", "decimal(5,2)", refused},
	{"float", "1e-300", "decimal(5,2)", refused},
	{"float", "1e300", "decimal(38,0)", refused},
	{"float", "1234567890123.456e0", "decimal(18,2)", refused},
	{"float", "1048576.125e0", "decimal(18,2)", refused},
	{"float", "9007199254740992e0", "bigint", "9007199254740992"},
	{"float", "2.9999999999999996e0", "int", "3"},
	{"float", "2.5e0", "int", refused},
	{"float", "1e39", "real", refused},
	{"float", "0.30000000000000004e0", "nvarchar(30)", "3.0000000000000004e-001"},
	{"float", "-1.7976931348623157e308", "varchar(30)", "-1.7976931348623157e+308"},
	{"float", "0.30000000000000004e0", "nvarchar(22)", "3.0000000000000004e-00 !length"},
	{"nvarchar(30)", "N' 1.5e+003'", "nvarchar(30); untrimmed", " 1.5e+003"},
	{"real", "1.1", "decimal(5,2)", "1.10"},
	{"real", "1.105", "decimal(5,2)", refused},
	{"real", "0.5", "real", "0.5"},
	{"date", "'0001-01-01'", "date", "0001-01-01"},
	{"date", "'0001-01-01'", "datetime", refused},
	{"date", "'2024-02-18'", "datetime2(0)", "2024-02-18 00:00:00"},
	{"date", "'2024-02-18'", "nvarchar(10)", "2024-02-18"},
	{"datetime", "'2024-02-18T00:00:00'", "date", "2024-02-18"},
	{"datetime", "'2024-02-18T10:11:12'", "date", refused},
	{"datetime", "'2024-02-18T10:11:12.003'", "datetime", "2024-02-18 10:11:12.003"},
	{"datetime", "'2024-02-18T10:11:12.997'", "datetime2(3)", "2024-02-18 10:11:12.997"},
	{"datetime", "'2024-02-18T10:11:12.003'", "datetime2(0)", refused},
	{"smalldatetime", "'2024-02-18T10:11:00'", "smalldatetime", "2024-02-18 10:11:00"},
	{"datetime2(6)", "'2024-02-18T10:11:12.123456'", "datetime2(7)", "2024-02-18 10:11:12.123456"},
	{"datetime2(6)", "'2024-02-18T10:11:12.123456'", "datetime", refused},
	{"datetime2(0)", "'2024-02-18T10:11:12'", "datetimeoffset(0)", refused},
	{"datetime2(0)", "'2024-02-18T10:11:12'", "datetimeoffset(0); zone=UTC", "2024-02-18 10:11:12 +00:00"},
	{"time(3)", "'10:11:12.5'", "time(1)", "10:11:12.5"},
	{"time(3)", "'10:11:12.5'", "time(0)", refused},
	{"datetimeoffset(3)", "'2024-02-18 10:11:12.5 -01:30'", "datetimeoffset(3)", "2024-02-18 10:11:12.5 -01:30"},
	{"datetimeoffset(3)", "'2024-02-18 10:11:12.5 -01:30'", "datetime2(3)", refused},
	{"uniqueidentifier", "'0E984725-C51C-4BF4-9960-E1C80E27ABA0'", "uniqueidentifier", "0E984725-C51C-4BF4-9960-E1C80E27ABA0"},
	{"varbinary(10)", "0x00FF01", "varbinary(3)", "0x00FF01"},
	{"varbinary(10)", "0x00FF01", "varbinary(2)", refused},
	{"varbinary(10)", "NULL", "varbinary(2)", "NULL"},
	{"varbinary(max)", "0x01", "varbinary(max)", "0x01"},
	{"nvarchar(10)", "N' 東京'", "nvarchar(5); untrimmed", " 東京"},
	{"nvarchar(10)", "N''", "nvarchar(5); empty", ""},
	{"nvarchar(max)", "N'12'", "int", "12"},
	{"nvarchar(max)", "N'abc'", "int", refused},
	{"varchar(20)", "'2024-02-18'", "date", "2024-02-18"},
}

// A rowversion has no conversion to text, and bytes refuse the style of dates.
func TestTextOfRowversionAndBinaryCodes(t *testing.T) {
	b := newBench(t)
	b.RequireSQLServer(t) // Babelfish ignores the styles of binary values.
	b.run(t, "CREATE TABLE dbo.V (R rowversion, B binary(2), S nvarchar(9), D date, T time(0))")
	b.run(t, "INSERT dbo.V (B, S, D, T) VALUES (0x00FF, N'01ab', '20240218', '10:11')")
	bytes := tsql.MustType("varbinary(8)")
	assert.Equal(t, b.run(t, "SELECT CONVERT(varchar(18), CAST(R AS binary(8)), 1), '0x01AB', '0x00FF', '2024-02-18', '10:11:00' FROM dbo.V"),
		b.run(t, "SELECT %s, %s, %s, %s, %s FROM dbo.V", TextOf("R", bytes), TextOf("S", bytes), TextOfCode("B"), TextOfCode("D"),
			TextOfCode("T")))
}

// TestTextOf sends each value as a column of unknown type, of known type, and inside a sql_variant.
func TestTextOf(t *testing.T) {
	b := newBench(t)
	if b.sqlServer {
		b.run(t, "SET LANGUAGE German")
	}
	for _, c := range textOfCases {
		t.Run(c.actual+" "+c.value+" as "+c.declared, func(t *testing.T) {
			if c.actual == "money" && c.declared == "nvarchar(20)" {
				b.RequireSQLServer(t) // Babelfish refuses the style for money.
			}
			if c.actual == "float" && strings.Contains(c.declared, "char") {
				b.RequireSQLServer(t) // Babelfish pads the text, and has a shorter exponent.
			}
			r, actual, table := reading(c.declared+"; values"), tsql.MustType(c.actual), b.newTable()
			b.run(t, "CREATE TABLE %[1]s (V %[2]s NULL, W sql_variant NULL); INSERT %[1]s (V) VALUES (CAST(%[3]s AS %[2]s))", table,
				actual, c.value)
			input := tsql.F("SELECT 0 AS N, %[2]s AS X FROM %[1]s UNION ALL SELECT 1, %[3]s FROM %[1]s", table, TextOf("V", r.Type),
				TextOfKnown("V", actual, r.Type))
			if actual.Length != tsql.Max {
				b.run(t, "UPDATE %s SET W = CAST(V AS sql_variant)", table)
				input += tsql.F(" UNION ALL SELECT 2, %s FROM %s", TextOfKnown("W", tsql.MustType("sql_variant"), r.Type), table)
			}
			texts := b.newTable()
			b.run(t, "CREATE TABLE %[1]s (N int, X nvarchar(max)); INSERT %[1]s %[2]s", texts, input)
			for way, got := range b.read(t, r, texts) {
				if got != c.want {
					t.Errorf("way %d gives %q, want %q; the texts are %q", way, got, c.want, b.run(t, "SELECT X FROM %s ORDER BY N", texts))
				}
			}
		})
	}
}
