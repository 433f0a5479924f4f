package model

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDeepTOMLIsRefused(t *testing.T) {
	const depth = 2_000_000
	for _, text := range []string{
		"a = " + strings.Repeat("[", depth),
		"a = " + strings.Repeat("{a=", depth) + "1" + strings.Repeat("}", depth),
		"a = " + strings.Repeat("[", 33) + strings.Repeat("]", 33),
		strings.Repeat("a.", depth) + "a = 1",
		"[" + strings.Repeat(`"a".`, depth) + "a]",
		`a = ["""x\"""", '''y''''', '\', ` + strings.Repeat("[", depth),
	} {
		_, err := Load(fstest.MapFS{"m.toml": {Data: []byte("\n" + text)}}, "")
		assert.Regexp(t, `^m.toml:2: .* nested more than .* levels deep$`, err, text[:40])
	}
}

func TestLinesOfKeys(t *testing.T) {
	f := &file{text: []byte(`# ` + strings.Repeat("[", 99) + `
"a\u002Eb".'c d' = """` + strings.Repeat("[.", 99) + `
[no.table] \""" """"
when = 1979-05-27 07:32:00.5
[[t.list]]
x = 1.5 # x = 2
[[t.list]]
x = [
  [1, 2], "]",
  { y.z = '', w = {
    v = true, } },
]
[t.list.sub]
x = 1`)}
	require.NoError(t, f.parse())
	root := place{file: f}
	second := root.key("t").key("list").index(1)
	for line, at := range map[int]place{
		2: root.key("a.b").key("c d"), 4: root.key("when"), 6: root.key("t").key("list").index(0).key("x"), 7: second.key("missing"),
		9: second.key("x").index(1), 10: second.key("x").index(2).key("y").key("z"), 11: second.key("x").index(2).key("w").key("v"),
		14: second.key("sub").key("x"),
	} {
		assert.Equal(t, line, at.line(), at.String())
	}
}
