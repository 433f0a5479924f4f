package sqltype

import (
	"slices"
	"testing"
)

func TestDIN5008(t *testing.T) {
	good := []string{"030 1234567", "030 12345-67", "+49 30 1234567", "+49 30 12345-0", "0171 1234567", "+1 212 5550100",
		"+423 2 345678", "0900 5 123456"}
	bad := []string{"(030) 1234567", "030/1234567", "0301234567", "030-1234567", "030  1234567", "030 123 45 67", "030 123 4567",
		"30 1234567", "0049 30 1234567",
		"+49 030 1234567", "+49 (0)30 1234567", "+49301234567", "+4930 123 4567", "+49 301234567", "030 12345-", "030 12-34-5",
		"030 -5", "03-0 123", "030 １２３", "0 123", " 030 1", "phone"}
	b, texts := newBench(t), slices.Concat(good, bad)
	table := b.deliver(t, texts)
	const query = "SELECT CASE WHEN %s THEN 'bad' ELSE 'good' END FROM (SELECT N, CAST(X AS nchar(30)) AS X FROM %s) AS e ORDER BY N"
	for i, got := range b.run(t, query, DIN5008("e.X"), table) {
		if (got == "good") != (i < len(good)) {
			t.Errorf("%q counts as %s", texts[i], got)
		}
	}
	if got := b.run(t, "SELECT COUNT(*) FROM (SELECT CAST(NULL AS nvarchar(9)) AS X) AS e WHERE %s", DIN5008("e.X")); got[0] != "0" {
		t.Error("NULL counts as bad")
	}
}
