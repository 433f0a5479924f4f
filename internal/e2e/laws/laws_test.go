package laws

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/gentest"
)

// law takes the reference the plain way through a history, and the subject the way that the law speaks of.
type law struct {
	name  string
	check func(*trial)
}

var laws = []law{{"Backfill", backfill}, {"Undo", undo}, {"Replay", replay}, {"Undo", undo}, {"Replay", replay}}

const (
	longSeeds = 200
	// So many seeds in a row share a project and its two databases. The last one migrates them.
	seedsPerProject = 8
)

// usualSeeds have each law, in one project that has most features. The last kills a replay between a source and its readers.
var usualSeeds = []int{32, 33, 34, 35, 36, 42}

// trial is one seed's test.
type trial struct {
	dice
	t                  *testing.T
	design             design
	migrates           bool
	reference, subject *site
}

// projectStream is any number with which TestProjectsHaveEveryFeature passes.
const projectStream = 1257

func designOf(seed int) design {
	number := seed / seedsPerProject
	return drawDesign(newDice(number, projectStream)).withParts(number % 3)
}

func seeds(t *testing.T) (all []int) {
	if text := os.Getenv("ETLGEN_SEED"); text != "" {
		seed, err := strconv.Atoi(text)
		require.NoError(t, err)
		return []int{seed}
	}
	if os.Getenv("ETLGEN_LONG") != "1" {
		return usualSeeds
	}
	for seed := range longSeeds {
		all = append(all, seed)
	}
	return all
}

func TestLaws(t *testing.T) {
	byProject := map[int][]int{}
	for _, seed := range seeds(t) {
		byProject[seed/seedsPerProject] = append(byProject[seed/seedsPerProject], seed)
	}
	for number, seeds := range byProject {
		t.Run(fmt.Sprint("project", number), func(owner *testing.T) {
			owner.Parallel()
			var reference, subject *site
			for _, seed := range seeds {
				law := laws[seed%len(laws)]
				owner.Run(fmt.Sprint(law.name, seed), func(t *testing.T) {
					x := &trial{dice: newDice(seed, 2), t: t, design: designOf(seed), migrates: (seed+1)%seedsPerProject == 0}
					defer x.dump(seed)
					if subject == nil {
						// So each law also says that skipping unchanged rows makes no difference.
						reference = newSite(t, owner, x.design.project(), "skip_unchanged = false")
						subject = newSite(t, owner, x.design.project())
					}
					x.reference, x.subject = reference, subject
					reference.start(t)
					subject.start(t)
					law.check(x)
				})
			}
		})
	}
}

// dump prints what is needed to repeat a seed by hand.
func (x *trial) dump(seed int) {
	if !x.t.Failed() && os.Getenv("ETLGEN_SEED") == "" {
		return
	}
	p := x.design.project()
	x.t.Logf("ETLGEN_SEED=%d go test ./internal/e2e/laws -run %s\n\n%s%s", seed, strings.Split(x.t.Name(), "/")[0],
		p.metadata, strings.Join(p.tables, "\n"))
	if x.subject != nil {
		x.t.Logf("The reference:\n%s", strings.Join(x.reference.journal, "\n"))
		x.t.Logf("The subject:\n%s", strings.Join(x.subject.journal, "\n"))
		x.t.Logf("Its jobs:\n%s", strings.Join(x.subject.Lines(x.t, `SELECT JobInstanceId, TableName, Step, Status, AsOf,
			RowsRead, RowsInserted, RowsUpdated, RowsDeleted FROM etl.JobInstance ORDER BY 1`), "\n"))
	}
}

// history draws a history with its decisions. pickLate may name the delivery that the subject gets out of turn.
func (x *trial) history(days, decisionPercent int, pickLate func(*history) *shipment) (h *history, late *shipment) {
	for late == nil {
		if h = drawHistory(x.dice, x.design, days); pickLate == nil {
			break
		}
		late = pickLate(h)
	}
	h.drawDecisions(x.dice, decisionPercent, late)
	return h, late
}

func (x *trial) expectEqual(what string) {
	x.t.Helper()
	want := x.reference.state()
	require.NotEmpty(x.t, want.of("T2.Order"))
	expectEqual(x.t, what, want, x.subject.state())
}

// expectRefusal checks that a command has been refused for a reason that the history gives, and has changed nothing.
func (x *trial) expectRefusal(err error, hasReason bool, before state) {
	x.t.Helper()
	if !hasReason {
		x.subject.must(err)
	}
	require.Error(x.t, err, "the last command should have been refused")
	require.Regexp(x.t, "Customer|Order|Line|Shop", err.Error(), "a refusal names its source or set")
	x.t.Log("refused: ", err)
	expectEqual(x.t, "After a refusal", before, x.subject.state())
}

// features are pieces of metadata that the long mode must reach.
var features = []string{
	"Customer]\n" + string(feed), "Customer]\n" + string(scoped), "Order]\n" + string(feed), "Order]\n" + string(scoped),
	string(full), string(delta), string(keylessFull), string(keylessDelta), string(appending),
	"\nhistory = 'scd1'\ncheck", "track_changes = false", "skip_unchanged", "format = 'json'", "document =", "references =", "'Order_*'",
	"parts = true", "[set.", "[pit.", "driving_key = ['Customer']", "driving_key = ['Order']", "default = -1", "at = 'Day' }",
	"FROM T2.[Customer]", "FROM L2.Fact_Current", "FROM L2.Account_Current", "'RowKey', on_delete = 'delete'",
	"[target.LatestOrder]", "[target.Joined]", "[target.Purchase]", "from = 'Parent.Amount'",
}

// TestProjectsHaveEveryFeature guards the reach of TestLaws. It needs no server.
func TestProjectsHaveEveryFeature(t *testing.T) {
	var all string
	for seed := 0; seed < longSeeds; seed += seedsPerProject {
		metadata := designOf(seed).project().metadata
		gentest.Load(t, metadata)
		all += metadata
	}
	for _, feature := range features {
		assert.GreaterOrEqual(t, strings.Count(all, feature), 2, feature)
	}
}
