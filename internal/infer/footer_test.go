package infer

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/ingest"
)

// firstValues reads a later file under a proposal. A rejected row is "!".
func firstValues(t *testing.T, proposal, content string) string {
	t.Helper()
	project, err := model.Load(fstest.MapFS{"s.toml": {Data: []byte(proposal)}}, "")
	require.NoError(t, err)
	var values []string
	_, err = ingest.ReadRows(strings.NewReader(content), "a.csv", project.Source("S"), false, func(row ingest.Row) error {
		if values = append(values, strings.TrimSpace(row.Values[0].String)); row.Faults != nil {
			values[len(values)-1] = "!"
		}
		return nil
	})
	require.NoError(t, err)
	return strings.Join(values, " ")
}

func TestAProposedFooterDropsNoOrdinaryRow(t *testing.T) {
	const firms, numbered = "Name,Land,Staff\nEni,IT,31000\nBP,GB,70000\n", "No;Land;Sum\n1;IT;3,5\n2;GB;7\n"
	for name, c := range map[string]struct{ rows, last, later, want string }{
		"company":          {firms, "Total,FR,102579", "Total,FR,99\nOMV,AT,22000", "Eni BP Total OMV"},
		"cut line":         {firms, "She", "Shell,GB,9\nShe,US,1", "Eni BP Shell She"},
		"cut in an id":     {firms, "K17", "K18,5,6", "Eni BP K18"},
		"cut in a company": {firms, "Total,5", "Total,5,6", "Eni BP Total"},
		"total":            {firms, "Total,,101000", "Total,FR,99\nTotal,,101099", "Eni BP Total"},
		"total of numbers": {numbered, "Summe;alle;10,5", "3;AT;1\nSumme;alle;1.011", "1 2 3"},
		"two lines":        {numbered, "Summe;;10,5\nStand 1.3.2024", "3;AT;1\nSumme;;12\nStand 12.3.2024", "1 2 3"},
	} {
		t.Run(name, func(t *testing.T) {
			proposal, err := propose(t, "a.csv", c.rows+c.last)
			require.NoError(t, err)
			require.Equal(t, c.want, firstValues(t, proposal, c.rows+c.later), proposal)
			for line := range strings.SplitSeq(c.last, "\n") {
				require.Contains(t, proposal, fmt.Sprintf("%q", line))
			}
		})
	}
}

func TestASparseLastRowOfASheetStaysARow(t *testing.T) {
	book := excelize.NewFile()
	for i, row := range [][]string{{"Code", "Name", "Qty"}, {"K1", "x", "5"}, {"K2", "y", "6"}, {"K3"}} {
		require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	packed, err := book.WriteToBuffer()
	require.NoError(t, err)
	proposal, err := propose(t, "a.xlsx", packed.String())
	require.NoError(t, err)
	require.Equal(t, "K1 K2 K3", firstValues(t, proposal, packed.String()))
}

func TestPossiblyStrayQuotesAreNoted(t *testing.T) {
	expectParts(t, "a.csv", "Sku,Name,Note\n1,Hat,x\n2,Cap,\"Sizes:\n38,40,42\"\n3,Tie,y\n", "line 3", "multiline = true", "in the 2 rows")
}

func TestAFixedWidthNumberWithoutItsPaddingStaysText(t *testing.T) {
	const content = "No  Name  Qty\n1   Bolt  100\n2   Nut   7\n"
	proposal, err := propose(t, "a.txt", content)
	require.NoError(t, err)
	require.Equal(t, "1 2", firstValues(t, proposal, content))
	require.Contains(t, proposal, `{ name = "No", type = "int"`)
}
