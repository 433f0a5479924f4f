package testdb

import (
	"context"
	"database/sql"
	"sync"

	"github.com/etlgen/etlgen/internal/db"
)

// spare is what remains of a dropped database: its name, and its connections, which wait in master.
// Babelfish takes seconds to build up its parser for a new connection, so the next test takes these over.
type spare struct {
	scratch  *db.Scratch
	sessions []*sql.Conn
}

var spares struct {
	sync.Mutex
	list []spare
}

// retire drops a database and keeps its connections. It reports false, and keeps nothing, if it cannot.
func retire(ctx context.Context, scratch *db.Scratch) bool {
	if is, err := IsSQLServer(ctx, scratch); is || err != nil {
		return false
	}
	scratch.SetMaxOpenConns(0) // a test may have limited them
	s := spare{scratch: scratch}
	for range max(1, scratch.Stats().Idle) {
		session, err := scratch.Conn(ctx)
		if err == nil {
			s.sessions = append(s.sessions, session)
			_, err = session.ExecContext(ctx, "USE master")
		}
		if err != nil {
			s.release()
			return false
		}
	}
	if _, err := s.sessions[0].ExecContext(ctx, "DROP DATABASE "+scratch.Name); err != nil {
		s.release()
		return false
	}
	spares.Lock()
	defer spares.Unlock()
	spares.list = append(spares.list, s)
	return true
}

// revive creates the database of the latest spare anew. It returns nil if there is none.
func revive(ctx context.Context) (*db.Scratch, error) {
	spares.Lock()
	defer spares.Unlock()
	if len(spares.list) == 0 {
		return nil, nil
	}
	s := spares.list[len(spares.list)-1]
	spares.list = spares.list[:len(spares.list)-1]
	defer s.release()
	_, err := s.sessions[0].ExecContext(ctx, "CREATE DATABASE "+s.scratch.Name)
	return s.scratch, err
}

// release returns the connections to their pool, which resets each to the database of its login before the next use.
func (s spare) release() {
	for _, session := range s.sessions {
		_ = session.Close()
	}
}
