package faults

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/delivery"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// phases are the parts of the work, each with the tables that it writes.
var phases = map[string][]string{
	"ingest": {"etl.Delivery"},
	"run":    {"T1.Customer", "T2.Customer", "T1.Purchase", "T1.Purchase_RejectedText", "etl.Rejection", "T2.Purchase"},
	"vault":  {"DV.Hub_Customer", "DV.Link_Bought", "DV.Sat_Names", "DV.Pit_Customer", "etl.Watermark"},
	"target": {"L2.Contact", "L2.Contact_Loaded", "dbo.Contact", "L2.Sale", "L2.Sale_Loaded", "dbo.Sale"},
	"pull":   {"E1.Visit", "T2.Visit"},
	"star":   {"L2.Dim", "L2.Dim_Loaded", "dbo.Dim", "L2.Fact", "dbo.Fact"},
	"log":    {"etl.JobInstance", "etl.TableState"},
	"deploy": {"etl.Catalog", "etl.CatalogStep", "etl.Migration", "etl.Deployment"},
}

// shop is a project whose files arrive day by day.
type shop struct {
	t       *testing.T
	dir     string
	random  *rand.Rand
	project *model.Project
	copies  []*testdb.DB // the databases that it is deployed to
	day     int
	release int
}

func newShop(t *testing.T, seed uint64) *shop {
	t.Helper()
	s := &shop{t: t, dir: t.TempDir(), random: rand.New(rand.NewPCG(seed, 0))}
	s.define(read(t, "shop.toml"), "generate")
	return s
}

func (s *shop) metadata() string { return filepath.Join(s.dir, "metadata", "shop.toml") }

func (s *shop) define(metadata string, args ...string) {
	s.t.Helper()
	write(s.t, s.metadata(), metadata)
	must(s.t, etlgen(s.t.Context(), s.dir, "", args...))
	var err error
	s.project, err = model.Load(os.DirFS(filepath.Dir(s.metadata())), "")
	must(s.t, err)
}

// newDatabase deploys the shop, with a gate.
func (s *shop) newDatabase() *gate {
	s.t.Helper()
	scratch := testdb.New(s.t)
	scratch.SetMaxIdleConns(4)
	scratch.Must(s.t, read(s.t, "crm.sql"))
	must(s.t, deployCommand(s.dir).on(s.t.Context(), scratch.DB))
	s.copies = append(s.copies, scratch)
	return newGate(s.t, scratch, phases)
}

// twins are two databases that have been through the first day.
func (s *shop) twins() (calm, disturbed *gate) {
	s.t.Helper()
	calm, disturbed = s.newDatabase(), s.newDatabase()
	first := s.nextDay(1)
	must(s.t, first.on(s.t.Context(), calm.db.DB))
	must(s.t, first.on(s.t.Context(), disturbed.db.DB))
	return calm, disturbed
}

// nextRelease adds a column, and gives the deploy of its migration.
func (s *shop) nextRelease() command {
	s.t.Helper()
	s.release++
	metadata, err := os.ReadFile(s.metadata())
	must(s.t, err)
	const end = "# more columns"
	column := fmt.Sprintf("{ name = \"Note%d\", type = \"nvarchar(9)\", optional = true },\n", s.release)
	s.define(strings.Replace(string(metadata), end, column+end, 1), "migrate", fmt.Sprint("note", s.release))
	return deployCommand(s.dir)
}

// nextDay puts new files into the inbox, and gives the run that takes them. Customers come, change, go and return;
// some rows are rejected, some wait for their customer, and the target refuses some.
func (s *shop) nextDay(parallel int) command {
	s.t.Helper()
	s.day++
	const customers = 16
	inbox, text := filepath.Join(s.dir, "inbox"), "No,Name\n"
	for no := range customers {
		switch s.random.IntN(customers) {
		case 0, 1:
		case 2:
			text += fmt.Sprintf("%d,\n", no)
		case 3:
			text += fmt.Sprintf("%d,Refused\n", no)
		case 4, 5, 6:
			text += fmt.Sprintf("%d,Day %d\n", no, s.day)
		default:
			text += fmt.Sprintf("%d,Customer %[1]d\n", no)
		}
	}
	write(s.t, filepath.Join(inbox, fmt.Sprintf("customers%d.csv", s.day)), text)
	text = "No,Buyer,Amount\n99,1,x\n"
	for _, no := range s.random.Perm(20)[:6] {
		text += fmt.Sprintf("%d,%d,%d\n", no, s.random.IntN(customers), s.random.IntN(100))
	}
	write(s.t, filepath.Join(inbox, fmt.Sprintf("purchases%d.csv", s.day)), text)
	s.addVisits(customers + 2)
	return inboxCommand(s.project, inbox, run.Options{AsOf: s.today(), Parallel: parallel})
}

// addVisits writes new and changed rows to the table source. Some visitors are not customers, or not yet.
func (s *shop) addVisits(visitors int) {
	s.t.Helper()
	var batch strings.Builder
	for i, no := range s.random.Perm(10 + s.day)[:4] {
		fmt.Fprintf(&batch, "DELETE FROM dbo.Visit WHERE No = %[1]d; INSERT INTO dbo.Visit VALUES (%[1]d, %d, '%s', %d);",
			no, s.random.IntN(visitors), s.today().Format("20060102"), 4*s.day+i)
	}
	for _, scratch := range s.copies {
		scratch.Must(s.t, batch.String())
	}
}

func (s *shop) today() time.Time { return time.Date(2020, 1, s.day, 0, 0, 0, 0, time.UTC) }

// file is the path of today's file of a source.
func (s *shop) file(source string) string {
	return filepath.Join(s.dir, "inbox", strings.Replace(s.project.Source(source).Arrival.Files.Text, "*", strconv.Itoa(s.day), 1))
}

// ingest delivers today's file of a source.
func (s *shop) ingest(pool *sql.DB, source string) error {
	shares := []delivery.Share{{Source: s.project.Source(source), Paths: []string{s.file(source)}}}
	_, err := delivery.Deliver(s.t.Context(), pool, shares, delivery.Options{}, (*sql.Tx).Commit)
	return err
}

// runTable runs one table as of today, as a job of SQL Agent would.
func (s *shop) runTable(q db.Querier, table string) error {
	_, err := testdb.Rows(s.t.Context(), q, "DECLARE @At datetime2 = @p2; EXEC etl.RunTable @p1, @At;", table,
		s.today().Format(time.DateOnly))
	return err
}

func expectConsistent(t *testing.T, scratch *testdb.DB) {
	t.Helper()
	if broken := scratch.Lines(t, read(t, "broken.sql")); len(broken) > 0 {
		t.Fatal(strings.Join(broken, "\n"))
	}
}

func expectEqual(t *testing.T, disturbed, undisturbed *testdb.DB) {
	t.Helper()
	expectConsistent(t, disturbed)
	query, surplus := read(t, "state.sql"), map[string]int{}
	for _, row := range disturbed.Lines(t, query) {
		surplus[row]++
	}
	for _, row := range undisturbed.Lines(t, query) {
		surplus[row]--
	}
	var differences []string
	for row, count := range surplus {
		if count != 0 {
			differences = append(differences, fmt.Sprintf("%s %+d", row, count))
		}
	}
	if slices.Sort(differences); len(differences) > 0 {
		t.Fatal("rows more and fewer than after an undisturbed run:\n" + strings.Join(differences, "\n"))
	}
}
