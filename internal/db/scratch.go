package db

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/microsoft/go-mssqldb/msdsn"
)

// Scratch is an empty database that exists until Drop is called.
type Scratch struct {
	*sql.DB
	DSN  string
	Name string

	master *sql.DB
}

// CreateScratch creates a database on the server of dsn, with the server's collation unless one is given.
// It connects to master, and never to the database that dsn names.
func CreateScratch(ctx context.Context, dsn, collation string) (*Scratch, error) {
	s := &Scratch{Name: "etlgen_" + strings.ToLower(rand.Text()[:10])}
	masterDSN, err := withDatabase(dsn, "master")
	if err == nil {
		s.DSN, err = withDatabase(dsn, s.Name)
	}
	if err == nil {
		s.master, err = Open(ctx, masterDSN)
	}
	if err != nil {
		return nil, err
	}
	create := "CREATE DATABASE " + s.Name
	if collation != "" {
		create += " COLLATE " + collation
	}
	if err := s.retry(ctx, create); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot create a scratch database: %w", err), s.master.Close())
	}
	if s.DB, err = Open(ctx, s.DSN); err != nil {
		return nil, errors.Join(err, s.Drop(ctx))
	}
	return s, nil
}

// Drop drops the database, even if ctx is cancelled.
func (s *Scratch) Drop(ctx context.Context) error {
	defer func() { _ = s.master.Close() }()
	if s.DB != nil {
		_ = s.Close()
	}
	ctx, drop := context.WithoutCancel(ctx), "DROP DATABASE "+s.Name
	if _, err := s.master.ExecContext(ctx, drop); err == nil {
		return nil
	}
	// A session is still connected. If the server cannot end it this way, the retries wait for it.
	_, _ = s.master.ExecContext(ctx, "ALTER DATABASE "+s.Name+" SET SINGLE_USER WITH ROLLBACK IMMEDIATE")
	if err := s.retry(ctx, drop); err != nil {
		return fmt.Errorf("the scratch database %s is left on the server; drop it by hand: %w", s.Name, err)
	}
	return nil
}

// retry waits for a concurrent CREATE DATABASE and for closing sessions. It cannot be cancelled, because the caller
// must know whether the database exists.
func (s *Scratch) retry(ctx context.Context, statement string) (err error) {
	for wait := 50 * time.Millisecond; wait < 10*time.Second; wait *= 2 {
		if _, err = s.master.ExecContext(context.WithoutCancel(ctx), statement); err == nil || isDenied(err) {
			break
		}
		time.Sleep(wait)
	}
	return err
}

func isDenied(err error) bool { return strings.Contains(err.Error(), "permission denied") }

// DatabaseName is the database that a connection string names. It is empty if there is none.
func DatabaseName(dsn string) string {
	config, _ := msdsn.Parse(strings.TrimSpace(dsn))
	return config.Database
}

// withDatabase gives the connection string another database, and keeps all other settings.
func withDatabase(dsn, name string) (string, error) {
	if _, err := newConnector(dsn); err != nil {
		return "", err
	}
	dsn = withSetting(strings.TrimSpace(dsn), msdsn.Database, name)
	if DatabaseName(dsn) != name {
		return "", errForm
	}
	return dsn, nil
}
