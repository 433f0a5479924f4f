package document

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBracketsInStringsAreNoLevels(t *testing.T) {
	deepest := strings.Repeat("[", MaxDepth) + `"\"[[\\",`
	require.ErrorAs(t, CheckJSON(deepest), &SyntaxError{})
	require.ErrorIs(t, CheckJSON(deepest+"{"), ErrTooDeep)
}
