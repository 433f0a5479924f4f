package process

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

const sp500 = `
[source.Company]
delivery = "full"
key = ["Symbol"]
columns = [
  { name = "Symbol", type = "nvarchar(30)" },
  { name = "Security", type = "nvarchar(100)" },
  { name = "Sector", type = "nvarchar(50)", from = "GICS Sector" },
  { name = "Industry", type = "nvarchar(100)", from = "GICS Sub-Industry" },
  { name = "Headquarters", type = "nvarchar(100)", from = "Headquarters Location" },
  { name = "Added", type = "nvarchar(40)", from = "Date added" },
  { name = "CIK", type = "int" },
  { name = "Founded", type = "nvarchar(50)" },
]`

func TestSP500(t *testing.T) {
	t.Parallel()
	var expected struct {
		Steps []struct {
			File                             string
			New, Changed, Deleted, Returning int
			OnlyInCase                       int `json:"changed_only_in_case"`
		}
	}
	text, err := os.ReadFile(testdb.Shared(t, "sp500/expected.json"))
	if err == nil {
		err = json.Unmarshal(text, &expected)
	}
	if err != nil || len(expected.Steps) != 8 || expected.Steps[7].OnlyInCase != 2 {
		t.Fatalf("expected.json: %v, %+v", err, expected)
	}
	p := etltest.Deploy(t, sp500)
	for _, step := range expected.Steps {
		p.Ingest("Company", testdb.Shared(t, "sp500/"+step.File), delivery.Options{})
		j := p.Run(run.Options{})[0]
		if j.RowsRejected != 0 || j.RowsInserted != step.New+step.Returning || j.RowsUpdated != step.Changed || j.RowsDeleted != step.Deleted {
			t.Fatalf("%+v gives %+v", step, j)
		}
		p.Expect(fmt.Sprintf(`
			SELECT COUNT(CASE WHEN Before IS NULL THEN 1 END), COUNT(CASE WHEN Before = 1 THEN 1 END)
			FROM (SELECT _JobInstanceId, LAG(_IsDeleted) OVER (PARTITION BY _KeyHash ORDER BY _ValidFrom) AS Before FROM T2.Company) AS v
			WHERE _JobInstanceId = %d`, j.ID), fmt.Sprintf("%d|%d", step.New, step.Returning))
	}
}
