package infer

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/generator/slice"
	"github.com/etlgen/etlgen/internal/ingest"
	"github.com/etlgen/etlgen/internal/testkit/filetest"
)

func proposeSet(t *testing.T, name string, content []byte) string {
	t.Helper()
	set, err := Deliveries([]Input{{File: ingest.NewFile(name, bytes.NewReader(content))}}, "", model.Source{})
	require.NoError(t, err)
	return set.String()
}

// proposeZip takes pairs of a member's name and its content.
func proposeZip(t *testing.T, pairs ...string) string {
	t.Helper()
	return proposeSet(t, "shop_20240301.zip", []byte(filetest.Zip(t, pairs...)))
}

func TestAnArchiveOfTablesIsASet(t *testing.T) {
	got := proposeZip(t,
		"README.txt", "Our tables",
		"buyers.csv", "Id,Name\n1,Lenz\n2,Roth\n3,Voss\n",
		"carriers.csv", "CarrierNo,Phone\n1,x\n2,y\n",
		"sales/part-0.csv", "SaleId,BuyerId,CarriedBy,Items,OldBuyerId\n7,1,1,2,1\n8,,2,1,4\n",
		"sales/part-1.csv", "SaleId,BuyerId,CarriedBy,Items,OldBuyerId\n9,1,2,1,1\n",
		"sale_notes/part-0.csv", "SaleId,Note\n7,a\n8,b\n9,c\n")
	for _, part := range []string{
		`no tables: ["README.txt"]`, "[set.shop]\n" + `sources = ["buyers", "carriers", "sales", "sale_notes"]`, `files = "shop_{yyyyMMdd}.zip"`,
		`members = "buyers.csv"`, `members = "sales/part-*.csv"`,
		`"BuyerId", type = "int", references = "buyers"`, `"CarriedBy", type = "int", references = "carriers"`,
		`"Items", type = "int" }`, `"OldBuyerId", type = "int" }`,
	} {
		assert.Contains(t, got, part)
	}
	assert.Equal(t, 1, strings.Count(got, "files ="), got)
	assert.Equal(t, 1, strings.Count(got, `references = "sale`), "two tables with one key must not refer to each other")
	assert.Contains(t, got, `references = "sales"`)
}

func TestAFolderOfArchivesIsASet(t *testing.T) {
	content := filetest.Zip(t, "buyers.csv", "Id,Name\n1,Lenz\n", "sales.csv", "No,Amount\n7,1\n")
	set, err := Deliveries(slice.Map([]string{"in/20240301.zip", "in/20240302.zip"}, func(name string) Input {
		return Input{ingest.NewFile(name, strings.NewReader(content)), name}
	}), "Shop", model.Source{})
	require.NoError(t, err)
	assert.Regexp(t, `^\[set.Shop]\nsources = \["buyers", "sales"].*\nfiles = "in/\{yyyyMMdd}.zip"`, set.String())
	assert.Contains(t, set.String(), `members = "sales.csv"`)
}

func TestMembersWithOneHeaderAreOneSource(t *testing.T) {
	got := proposeZip(t, "north.csv", "Id,Name\n1,a\n", "south.csv", "Name,Id\nb,2\n", "about.pdf", "%PDF\xFF")
	assert.NotContains(t, got, "[set.")
	assert.Contains(t, got, `members = "*.csv"`)
}

func TestAWorkbookOfTablesIsASet(t *testing.T) {
	book := excelize.NewFile()
	for _, sheet := range [][][]string{
		{{"Sheet1"}, {"Read me"}}, {{"Units"}, {"Code", "Name"}, {"HR", "People"}}, {{"Staff list"}, {"No", "UnitCode"}, {"7", "HR"}},
	} {
		_, err := book.NewSheet(sheet[0][0])
		require.NoError(t, err)
		for i, row := range sheet[1:] {
			require.NoError(t, book.SetSheetRow(sheet[0][0], fmt.Sprint("A", i+1), &row))
		}
	}
	packed, err := book.WriteToBuffer()
	require.NoError(t, err)
	got := proposeSet(t, "firm.xlsx", packed.Bytes())
	for _, part := range []string{
		`no tables: ["Sheet1"]`, `sources = ["Units", "StaffList"]`, `sheet = "Staff list"`, `references = "Units"`,
	} {
		assert.Contains(t, got, part)
	}
}
