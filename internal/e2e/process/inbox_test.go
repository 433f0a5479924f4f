package process

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/etltest"
)

const timetable = `
[set.Timetable]
sources = ["Route", "Trip"]
optional = ["Shape"]
files = "timetable_{yyyyMMdd}.zip"
[source.Route]
delivery = "full"
key = "No"
members = "routes.txt"
columns = [{ name = "No", type = "int" }]
[source.Trip]
delivery = "full"
key = "No"
members = "trips.txt"
columns = [{ name = "No", type = "int" }, { name = "Route", type = "int", references = "Route" }]
check = [{ name = "Crash", where = "1 / ([No] + 1) = 5" }]
[source.Shape]
delivery = "full"
key = "No"
members = "shapes.txt"
columns = [{ name = "No", type = "int" }]
`

// writeTimetable puts an archive of names and contents into an inbox, old enough to be taken at once.
func writeTimetable(t testing.TB, inbox string, day int, members ...string) {
	t.Helper()
	files := fstest.MapFS{}
	for i := 0; i < len(members); i += 2 {
		files[members[i]] = &fstest.MapFile{Data: []byte(members[i+1])}
	}
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	require.NoError(t, archive.AddFS(files))
	require.NoError(t, archive.Close())
	date := time.Date(2024, 1, day, 0, 0, 0, 0, time.UTC)
	path := filepath.Join(inbox, date.Format("timetable_20060102.zip"))
	require.NoError(t, os.WriteFile(path, content.Bytes(), 0o600))
	require.NoError(t, os.Chtimes(path, date, date))
}

func TestAnArchiveIsTakenWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	p, inbox := etltest.Deploy(t, timetable), t.TempDir()
	statuses := func(options run.Options) (all []string) {
		for _, job := range p.RunInbox(inbox, options) {
			all = append(all, job.Table+" "+job.Status)
		}
		return all
	}
	const stored = "SELECT No FROM T2.Route ORDER BY No; SELECT No FROM T2.Trip ORDER BY No; SELECT No FROM T2.Shape"
	writeTimetable(t, inbox, 2, "routes.txt", "No\n1\n", "trips.txt", "No,Route\n10,1\n")
	require.Equal(t, []string{"source.Route succeeded", "source.Trip succeeded"}, statuses(run.Options{}))
	require.Empty(t, statuses(run.Options{}))

	writeTimetable(t, inbox, 1, "routes.txt", "No\n1\n", "trips.txt", "No,Route\n10,1\n", "shapes.txt", "No\n7\n")
	statuses(run.Options{Replay: true})
	p.Expect("SELECT DAY(_ValidFrom) FROM T2.Trip", "1")
	p.Expect(stored, "1", "10", "7")

	// A required member is missing, so nothing is delivered.
	writeTimetable(t, inbox, 3, "routes.txt", "No\n1\n2\n")
	require.Contains(t, statuses(run.Options{}), "source.Route failed")
	p.Expect("SELECT COUNT(*) FROM etl.Delivery WHERE State IN ('pending', 'refused')", "0")

	// The last source fails, after the first has been written.
	writeTimetable(t, inbox, 3, "routes.txt", "No\n1\n2\n", "trips.txt", "No,Route\n-1,1\n")
	require.ElementsMatch(t, []string{"source.Route skipped", "source.Shape skipped", "source.Trip failed"}, statuses(run.Options{}))
	p.Expect(stored, "1", "10", "7")
}
