package testdb

import (
	"context"
	"database/sql"
	"sync"
	"time"
)

// Babelfish takes seconds to build up its parser for a new connection, so a test inherits the connections of the one before.
// But a connection also keeps every plan that it has made, and slows down with them. Past this age it is not passed on.
const oldestSpare = 75 * time.Second

// spare is what remains of a dropped database: its name, and its connections, which wait in master.
type spare struct {
	*DB
	sessions []*sql.Conn
}

var spares struct {
	sync.Mutex
	list []spare
}

// retire drops the database and keeps its connections. It reports false, and does neither, if it cannot.
func (d *DB) retire(ctx context.Context) bool {
	if is, err := IsSQLServer(ctx, d); is || err != nil || time.Since(d.opened) > oldestSpare {
		return false
	}
	d.SetMaxOpenConns(0) // a test may have limited them
	s := spare{DB: d}
	for range max(1, d.Stats().Idle) {
		session, err := d.Conn(ctx)
		if err == nil {
			s.sessions = append(s.sessions, session)
			_, err = session.ExecContext(ctx, "USE master")
		}
		if err != nil {
			s.release()
			return false
		}
	}
	if _, err := s.sessions[0].ExecContext(ctx, "DROP DATABASE "+d.Name); err != nil {
		s.release()
		return false
	}
	spares.Lock()
	defer spares.Unlock()
	spares.list = append(spares.list, s)
	return true
}

// revive creates the database of the latest spare anew. It returns nil if there is no spare.
func revive(ctx context.Context) (*DB, error) {
	spares.Lock()
	defer spares.Unlock()
	if len(spares.list) == 0 {
		return nil, nil
	}
	s := spares.list[len(spares.list)-1]
	spares.list = spares.list[:len(spares.list)-1]
	defer s.release()
	_, err := s.sessions[0].ExecContext(ctx, "CREATE DATABASE "+s.Name)
	return s.DB, err
}

// release returns the connections to their pool, which resets each to the database of its login before the next use.
func (s spare) release() {
	for _, session := range s.sessions {
		_ = session.Close()
	}
}
