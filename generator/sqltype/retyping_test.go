package sqltype

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/etlgen/etlgen/generator/tsql"
)

// A change that counts as lossless is not checked against the stored values.
func TestLossless(t *testing.T) {
	for want, changes := range map[bool][]string{
		true: {
			"bit>tinyint", "tinyint>smallint", "int>bigint", "int>decimal(10,0)", "int>money", "int>float", "decimal(9,0)>int",
			"smallmoney>money",
			"money>decimal(19,4)", "real>float", "char(3)>nvarchar(3)", "varchar(max)>nvarchar(max)", "date>datetime2(0)",
			"smalldatetime>datetime", "datetime>datetime2(3)", "time(0)>time(1)",
		},
		false: {
			"bit>decimal(2,2)", "decimal(2,0)>tinyint", "decimal(10,0)>int", "bigint>money", "bigint>float", "int>real", "float>real",
			"real>decimal(38,9)",
			"decimal(19,4)>money", "decimal(5,2)>decimal(5,3)", "decimal(5,2)>decimal(9,1)", "nvarchar(3)>varchar(9)", "varchar(3)>char(9)",
			"nvarchar(max)>nvarchar(4000)", "date>datetime", "datetime>datetime2(2)", "datetime2(0)>date", "datetime>smalldatetime",
			"int>nvarchar(max)",
		},
	} {
		for _, change := range changes {
			from, to, _ := strings.Cut(change, ">")
			assert.Equal(t, want, Retyping{tsql.MustType(from), tsql.MustType(to)}.Lossless(), change)
		}
	}
}
