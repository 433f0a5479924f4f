package bench

import (
	"database/sql"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// repeats is how often each figure is measured. The median is reported.
const repeats = 3

// meter times batches on one connection, and reads the server's own counters around them.
type meter struct {
	b        *testing.B
	session  *sql.Conn
	counters string
	engine   string
}

// Both leave out temporary tables. SQL Server counts scans and seeks.
// Babelfish counts the rows and index entries read, for each row delivered.
const (
	sqlServerCounters = `SELECT SUM(leaf_insert_count + leaf_update_count + leaf_delete_count + leaf_ghost_count),
		SUM(range_scan_count) + 0 * @p1
		FROM sys.dm_db_index_operational_stats(DB_ID(), NULL, NULL, NULL) WHERE index_id <= 1`
	babelfishCounters = `SELECT SUM(n_tup_ins + n_tup_upd + n_tup_del), CAST(SUM(seq_tup_read + COALESCE(i.entries, 0)) AS float) / @p1
		FROM pg_catalog.pg_stat_user_tables AS t
		LEFT JOIN (SELECT relid, SUM(idx_tup_read) AS entries FROM pg_catalog.pg_stat_user_indexes GROUP BY relid) AS i ON i.relid = t.relid
		WHERE CAST(t.schemaname AS varchar(200)) LIKE DB_NAME() + '%'`
)

func newMeter(b *testing.B, scratch *testdb.DB) *meter {
	session, err := scratch.Conn(b.Context())
	check(b, err)
	b.Cleanup(func() { _ = session.Close() })
	isSQLServer, err := testdb.IsSQLServer(b.Context(), session)
	check(b, err)
	if isSQLServer {
		return &meter{b, session, sqlServerCounters, "SQL Server"}
	}
	return &meter{b, session, babelfishCounters, "Babelfish"}
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// nightPasses waits until Babelfish has gathered statistics on the first load, as it would before the next day's.
// SQL Server gathers them when a statement needs them.
func (m *meter) nightPasses() {
	for start := time.Now(); m.counters == babelfishCounters; time.Sleep(2 * time.Second) {
		var stale int
		check(m.b, m.session.QueryRowContext(m.b.Context(), `SELECT COUNT(*) FROM pg_catalog.pg_stat_user_tables
			WHERE n_mod_since_analyze > 5000 + n_live_tup / 5 AND CAST(schemaname AS varchar(200)) LIKE DB_NAME() + '%'`).Scan(&stale))
		if stale == 0 {
			return
		}
		if time.Since(start) > 5*time.Minute {
			m.b.Fatal("the server gathers no statistics; is autovacuum off?")
		}
	}
}

type sample struct{ seconds, written, reads float64 }

func (m *meter) read(rows int) (s sample) {
	if m.counters == babelfishCounters {
		_, err := m.session.ExecContext(m.b.Context(), "SELECT CAST(pg_catalog.pg_stat_force_next_flush() AS text)")
		check(m.b, err)
	}
	check(m.b, m.session.QueryRowContext(m.b.Context(), m.counters, rows).Scan(&s.written, &s.reads))
	return s
}

// measure runs a batch that works on a delivery of so many rows.
func (m *meter) measure(rows int, batch string) sample {
	return m.measureWork(rows, func() {
		_, err := m.session.ExecContext(m.b.Context(), batch)
		check(m.b, err)
	})
}

// measureWork times work that may open connections of its own.
func (m *meter) measureWork(rows int, work func()) sample {
	before := m.read(rows)
	seconds := timed(work)
	time.Sleep(time.Second) // Babelfish counts a connection's work when it has closed
	after := m.read(rows)
	return sample{seconds, after.written - before.written, after.reads - before.reads}
}

func timed(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

func median(samples []sample) sample {
	return slices.SortedFunc(slices.Values(samples), func(a, b sample) int { return int(1e6 * (a.seconds - b.seconds)) })[len(samples)/2]
}

func (s sample) String() string {
	return fmt.Sprintf("%7.2f s %9.0f rows written %5.1f reads", s.seconds, s.written, s.reads)
}
