package testdb

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/etlgen/etlgen/internal/db"
)

// T is the part of testing.T that this package needs.
type T interface {
	Helper()
	Skip(args ...any)
	Fatal(args ...any)
	Cleanup(func())
}

// DB is a scratch database.
type DB struct {
	*db.Scratch
	opened time.Time
}

// ServerDSN is the server under test. Without one the test is skipped, or fails under ETLGEN_REQUIRE_SERVER=1.
func ServerDSN(t T) string {
	t.Helper()
	dsn := os.Getenv("ETLGEN_TEST_DSN")
	if dsn == "" && os.Getenv("ETLGEN_REQUIRE_SERVER") == "1" {
		t.Fatal(ErrNoServer)
	}
	if dsn == "" {
		t.Skip(ErrNoServer)
	}
	return dsn
}

// New creates an empty database that is dropped when the test ends.
func New(t T) *DB {
	t.Helper()
	return NewCollated(t, "")
}

// NewCollated is New with a collation other than the server's.
func NewCollated(t T, collation string) *DB {
	t.Helper()
	scratch, drop, err := Create(context.Background(), ServerDSN(t), collation)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(drop)
	return scratch
}

// Create makes a scratch database on the server of serverDSN.
func Create(ctx context.Context, serverDSN, collation string) (scratch *DB, drop func(), err error) {
	if collation == "" {
		scratch, err = revive(ctx)
	}
	if scratch == nil {
		scratch = &DB{opened: time.Now()}
		scratch.Scratch, err = db.CreateScratch(ctx, serverDSN, collation)
	}
	if err != nil {
		return nil, nil, err
	}
	return scratch, func() {
		if !scratch.retire(context.WithoutCancel(ctx)) {
			_ = scratch.Drop(ctx)
		}
	}, nil
}

// IsSQLServer distinguishes SQL Server from Babelfish, which uses the same protocol.
func IsSQLServer(ctx context.Context, q db.Querier) (bool, error) {
	version, err := Rows(ctx, q, "SELECT @@VERSION")
	return err == nil && strings.HasPrefix(version[0], "Microsoft SQL"), err
}

// RequireSQLServer skips a test of behaviour that only SQL Server has.
func (d *DB) RequireSQLServer(t T) {
	t.Helper()
	if is, err := IsSQLServer(context.Background(), d); err != nil {
		t.Fatal(err)
	} else if !is {
		t.Skip("needs SQL Server")
	}
}

// Must executes a batch.
func (d *DB) Must(t T, batch string, args ...any) {
	t.Helper()
	if _, err := d.ExecContext(context.Background(), batch, args...); err != nil {
		t.Fatal(fmt.Errorf("%w\nin: %.2000s", err, batch))
	}
}

// Lines returns the rows of a query, formatted as by Rows.
func (d *DB) Lines(t T, query string, args ...any) []string {
	t.Helper()
	lines, err := Rows(context.Background(), d, query, args...)
	if err != nil {
		t.Fatal(fmt.Errorf("%w\nin: %.2000s", err, query))
	}
	return lines
}

// SharedDir is the folder of real files beside the checkout, or the one in ETLGEN_TEST_DATA. It may be absent.
func SharedDir() string {
	if dir := os.Getenv("ETLGEN_TEST_DATA"); dir != "" {
		return dir
	}
	return filepath.Join(Root(), "..", "shared", "data")
}

// Shared is the path of a real file. The test is skipped where it is absent.
func Shared(t T, name string) string {
	t.Helper()
	path := filepath.Join(SharedDir(), filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Skip("needs " + name + " of the shared data")
	}
	return path
}
