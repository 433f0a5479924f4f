package script

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// sqlcmdCommand matches a line that sqlcmd or SSMS may take for one of their own commands.
var sqlcmdCommand = regexp.MustCompile(`^(?i)(:|!!|(go|ed|exit|quit|reset)\b)`)

const (
	// groupStart has a max operand, without which + cuts its result at 4,000 characters.
	groupStart = "(CAST(N'' AS nvarchar(max)) + "
	// groupSize keeps a long chain of + from exhausting the parser's stack.
	groupSize = 200
)

// literal spells text as an nvarchar expression that is pure ASCII and holds nothing that sqlcmd would act on.
// Unlike tsql.Text it keeps line breaks, so that a diff of the script reads like a diff of the text.
func literal(text string) tsql.SQL {
	var operands []tsql.SQL
	from, at := 0, 0
	cut := func(end int) { operands, from = append(operands, tsql.Operands(text[from:end], isNotPlain)...), end }
	for line := range strings.Lines(text) {
		if isCommand(strings.TrimLeft(line, " \t")) {
			cut(at)
			operands = append(operands, "N''")
		}
		// A backslash before a line break would continue the line.
		if at += len(line); strings.HasSuffix(line, "\\\n") {
			cut(at - 1)
		}
	}
	if cut(at); len(operands) < 2 {
		return cmp.Or(tsql.Join(operands, ""), "N''")
	}
	groups := tsql.Each(slices.Collect(slices.Chunk(operands, groupSize)), func(group []tsql.SQL) tsql.SQL {
		return groupStart + tsql.Join(group, " + ") + ")"
	})
	return tsql.Join(groups, " + ")
}

func isNotPlain(r rune) bool { return r > '~' || r < ' ' && r != '\n' && r != '\t' }

// isCommand looks at the first letter first, since a large project has millions of lines.
func isCommand(line string) bool {
	return line != "" && strings.IndexByte(":!gGeEqQrR", line[0]) >= 0 && sqlcmdCommand.MatchString(line)
}
