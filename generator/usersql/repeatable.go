package usersql

import (
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// repeatableCalls are the keywords, types and built-in functions that may come before a bracket without reading
// anything but their arguments.
var repeatableCalls = strings.Fields(`
	ALL AND ANY APPLY AS BETWEEN BY CASE CUBE DISTINCT ELSE EXCEPT EXISTS FROM GROUP HAVING IN INTERSECT JOIN LIKE NOT ON OR OVER
	PIVOT ROLLUP SELECT SETS SOME THEN TOP UNION UNPIVOT VALUES WHEN WHERE WITH
	BINARY CHAR DATETIME2 DATETIMEOFFSET DECIMAL FLOAT NCHAR NUMERIC NVARCHAR TIME VARBINARY VARCHAR
	CAST CHOOSE COALESCE CONVERT GREATEST IIF ISNULL LEAST NULLIF TRY_CAST TRY_CONVERT
	AVG COUNT COUNT_BIG GROUPING GROUPING_ID MAX MIN STDEV STDEVP STRING_AGG SUM VAR VARP
	DENSE_RANK FIRST_VALUE LAG LAST_VALUE LEAD NTILE RANK ROW_NUMBER
	ABS CEILING EXP FLOOR LOG LOG10 POWER ROUND SIGN SQRT SQUARE
	ASCII CHARINDEX CONCAT CONCAT_WS DATALENGTH FORMAT HASHBYTES LEFT LEN LOWER LTRIM PATINDEX REPLACE REPLICATE REVERSE RIGHT RTRIM
	SPACE STR STRING_SPLIT STUFF SUBSTRING TRANSLATE TRIM UNICODE UPPER
	DATEADD DATEDIFF DATEDIFF_BIG DATEFROMPARTS DATENAME DATEPART DATETIME2FROMPARTS DATETRUNC DAY EOMONTH MONTH SWITCHOFFSET
	TODATETIMEOFFSET YEAR GENERATE_SERIES ISJSON JSON_QUERY JSON_VALUE OPENJSON`)

// environmentWords are the keywords and built-in functions that read the clock, the session or a source of random values.
var environmentWords = strings.Fields(`
	CURRENT_DATE CURRENT_TIMESTAMP GETDATE GETUTCDATE SYSDATETIME SYSDATETIMEOFFSET SYSUTCDATETIME
	CURRENT_USER SESSION_USER SYSTEM_USER USER SUSER_SNAME ORIGINAL_LOGIN CONTEXT_INFO SESSION_CONTEXT
	CRYPT_GEN_RANDOM NEWID RAND`)

func readsEnvironment(token tsql.Token) bool {
	return isAny(token, environmentWords...) || strings.HasPrefix(token.Text, "@") && !token.Is("@Since")
}

// IsRepeatable reports whether sql gives the same result as long as its Tables and Functions do.
// It is false for anything that it does not know: the clock, the session and any built-in function that is not listed.
func IsRepeatable(sql tsql.SQL) bool {
	code := tsql.Code(string(sql))
	for i, token := range code {
		isCall := token.IsName() && i+1 < len(code) && code[i+1].Is("(") && (i == 0 || !code[i-1].Is("."))
		namesColumns := i > 0 && isAny(code[i-1], "AS", "WITH")
		switch {
		case isCall && !namesColumns && !slices.ContainsFunc(repeatableCalls, token.Is), readsEnvironment(token), token.Is("NEXT"):
			return false
		}
	}
	return true
}

// IsVolatile reports whether an expression reads more than its own row: other rows, the environment or a user's function.
func IsVolatile(sql tsql.SQL) bool {
	return len(Functions(sql)) > 0 || slices.ContainsFunc(tsql.Code(string(sql)), func(token tsql.Token) bool {
		return token.Is("SELECT") || readsEnvironment(token)
	})
}
