package process

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
)

const randomSource = `
[source.%[1]s]
delivery = "full"
key = ["Id"]
history = %[2]q
skip_unchanged = %[3]t
max_deleted_percent = 30
max_rejected_percent = 100
filter = "[Amount] IS NULL OR [Amount] <> 99"
cardinality = [{ columns = ["Team"], max = 2 }]
columns = [
  { name = "Id", type = "nvarchar(3)" },
  { name = "Amount", type = "int", may_be_empty = true },
  { name = "Note", type = "nvarchar(5)", track_changes = false, may_be_empty = true },
  { name = "Team", type = "int", may_be_empty = true },
  { name = "Boss", type = "nvarchar(3)", references = %[1]q, may_be_empty = true },
]
`

// supplier makes deliveries that mostly repeat the one before.
type supplier struct {
	*rand.Rand
	rows [][]string
}

func (s *supplier) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s *supplier) edit(row []string) {
	switch s.IntN(6) {
	case 0:
		row[0] = s.pick(strings.ToUpper(row[0]), strings.ToLower(row[0]))
	case 1, 2:
		row[1] = s.pick("1", "01", " 1", "+1", "2", "2", "3", "", "x", "99")
	case 3:
		row[2] = s.pick("", "a", "A")
	case 4:
		row[3] = s.pick("", "", "1", "2")
	default:
		row[4] = s.pick("", "k"+strconv.Itoa(10+s.IntN(len(s.rows)+1)))
	}
}

func (s *supplier) next() (rows [][]string, full bool) {
	full = s.IntN(4) > 0
	share := []float64{1, 1, 1, 0.9, 0.9, 0.9, 0.9, 0.5, 0}[s.IntN(9)]
	if !full {
		share = 0.3
	}
	for _, row := range s.rows {
		if s.IntN(4) == 0 {
			s.edit(row)
		}
		if s.Float64() >= share {
			continue
		}
		rows = append(rows, slices.Clone(row))
		switch twin := slices.Clone(row); s.IntN(60) {
		case 0:
			rows = append(rows, twin)
		case 1:
			s.edit(twin)
			rows = append(rows, twin)
		case 2:
			rows = append(rows, []string{s.pick("", row[0]+"x"), "5", "", "", ""})
		}
	}
	return rows, full
}

// TestRandomDeliveries sends the same deliveries to SCD1 and SCD2 tables, with and without skip_unchanged,
// and compares each with the reference after every run.
func TestRandomDeliveries(t *testing.T) {
	t.Parallel()
	seeds := 2
	if os.Getenv("ETLGEN_LONG") == "1" {
		seeds = 20
	}
	for seed := range seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) { randomDeliveries(t, uint64(seed)) })
	}
}

func randomDeliveries(t *testing.T, seed uint64) {
	references, metadata := map[string]*reference{}, ""
	for _, history := range []string{"scd1", "scd2"} {
		for _, skip := range []bool{false, true} {
			name := fmt.Sprint(history, "_", skip)
			metadata += fmt.Sprintf(randomSource, name, history, skip)
			references[name] = &reference{oneVersion: history == "scd1", versions: map[string][]version{}}
		}
	}
	p := etltest.Deploy(t, metadata)
	s := &supplier{Rand: rand.New(rand.NewPCG(seed, 1))}
	for i := range 18 {
		s.rows = append(s.rows, []string{"k" + strconv.Itoa(10+i), "1", "", "", ""})
	}
	skipped := 0
	for round := range 30 {
		rows, full := s.next()
		allow := s.IntN(6) == 0
		for name := range references {
			p.Deliver(name, rows, delivery.Options{Delta: !full})
		}
		for _, j := range p.Run(run.Options{Accept: allow}) {
			name := strings.TrimPrefix(j.Table, "source.")
			want := references[name].deliver(rows, full, allow)
			if got := (outcome{j.Status == "refused", j.RowsInserted, j.RowsUpdated, j.RowsDeleted, j.DeletesHeld}); got != want ||
				j.Status == "failed" || j.RowsRead != len(rows) {
				t.Fatalf("round %d, full %t, allow %t, rows %q:\ngot %+v\nwant %+v", round, full, allow, rows, j, want)
			}
			if want.refused {
				p.Must(t, "EXEC etl.DiscardDelivery @p1", name)
			}
			skipped += j.RowsSkipped
			p.Expect("SELECT Id, Amount, Note, Team, Boss, _IsDeleted, CASE WHEN _ValidTill IS NULL THEN 1 ELSE 0 END FROM T2."+name+
				" ORDER BY LOWER(Id), _ValidFrom", references[name].lines()...)
		}
	}
	if skipped < 100 {
		t.Errorf("only %d rows were skipped, which proves little", skipped)
	}
}
