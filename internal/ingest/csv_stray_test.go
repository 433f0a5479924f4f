package ingest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/filetest"
)

const multiline = "multiline = true"

func TestPossiblyStrayQuotesRejectTheWholeRecord(t *testing.T) {
	for record, trusted := range map[string]string{
		"2,Cap,\"Sizes:\n38,40,42\"":                   "2|Cap|Sizes:\n38,40,42",
		"2,\"Berg,Bonn\nX3,Kurz\",Kiel":                "2|Berg,Bonn\nX3,Kurz|Kiel",
		"2,\"Lenz, Jo\r\nRing 4, links\",Ulm":          "2|Lenz, Jo\r\nRing 4, links|Ulm",
		"2,\"a,b\n3,c,d\n\nbroken\n4,e,f\n5,27\",Kiel": "2|a,b\n3,c,d\n\nbroken\n4,e,f\n5,27|Kiel",
	} {
		content, last := "a,b,c\n"+record+"\n9,x,y\n", string(rune('3'+lineEnds(record)))+": 9|x|y"
		expect(t, read(filetest.Source(t, "", abc...), content, false), "2: malformed "+record, last)
		expect(t, read(filetest.Source(t, multiline, abc...), content, false), "2: "+trusted, last)

		rows, err := checkRows(t, filetest.Source(t, "", abc...), content)
		require.NoError(t, err)
		require.Contains(t, rows[0].Faults[0].Message, multiline)
		require.Equal(t, []string{"2"}, rows[0].Faults[0].Key)
	}
}

func TestNoPartOfAQuotedFieldBecomesARow(t *testing.T) {
	const header, sizes = "a,b,c\n", "2,Cap,\"Sizes:\n38,40,42\n"
	runCases(t, map[string]readCase{
		"address":        {"", abc, header + "1,\"Ring 4\nHinterhaus\",Ulm\n", []string{"2: 1|Ring 4\nHinterhaus|Ulm"}},
		"longer text":    {"", abc, header + sizes + "in\nstock\"\n", []string{"2: 2|Cap|Sizes:\n38,40,42\nin\nstock"}},
		"one column":     {"", []string{"a"}, "a\n\"1\n2\"\n3\n", []string{"2: malformed \"1\n2\"", "4: 3"}},
		"field too many": {"", abc, header + sizes + "end\",x\n", []string{"2: malformed " + sizes + "end\",x"}},
		"cut off":        {multiline, abc, header + sizes + "44,46,4", []string{"2: malformed " + sizes + "44,46,4"}},
		"quote inside": {
			multiline, abc, header + sizes + "5\" wide\n1,2,3\nend\"\n3,x,y\n",
			[]string{"2: malformed " + sizes + "5\" wide\n1,2,3\nend\"", "7: 3|x|y"},
		},
		"quote in a title": {multiline, abc, "\"Report, 5\" wide\n" + header + "1,x,\"y\"\n", []string{"3: 1|x|y"}},
		"never closed":     {multiline, abc, header + sizes + strings.Repeat("1,2,3\n", 3<<20), []string{"error: line 2 is longer than"}},
	})
}

func TestTheQuotesOfCorrectionsAreTrusted(t *testing.T) {
	expect(t, read(filetest.Source(t, "", ab...), "_Reasons,a,b\nwhy,2,\"Sizes:\n38,40,42\"\n", true), "2: 2|Sizes:\n38,40,42")
}
