package build_test

import (
	"strings"
	"testing"
)

// The rules name @Blanks wherever they are used, and a parser does not look for its declaration.
func TestBlanksAreDeclaredOnceWhereTheyAreUsed(t *testing.T) {
	for sql, name := range everyBatch(t) {
		if strings.Contains(sql, "@Blanks") && !strings.HasSuffix(name, ".sql") && strings.Count(sql, "DECLARE @Blanks") != 1 {
			t.Error(name)
		}
	}
}
