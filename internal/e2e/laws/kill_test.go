package laws

import (
	"context"
	"database/sql"
	"net"
	"sync"

	mssql "github.com/microsoft/go-mssqldb"
	"github.com/stretchr/testify/require"
)

// fuse is a dialer whose connections all break before a given write, as they do when the program is killed.
type fuse struct {
	sync.Mutex
	writesLeft int
	open       []net.Conn
}

type fusedConn struct {
	net.Conn
	fuse *fuse
}

func (f *fuse) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	f.Lock()
	defer f.Unlock()
	if f.writesLeft < 0 {
		return nil, net.ErrClosed
	}
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	f.open = append(f.open, conn)
	return fusedConn{conn, f}, nil
}

func (c fusedConn) Write(data []byte) (int, error) {
	c.fuse.Lock()
	if c.fuse.writesLeft--; c.fuse.writesLeft < 0 {
		for _, conn := range c.fuse.open {
			_ = conn.Close()
		}
	}
	c.fuse.Unlock()
	return c.Conn.Write(data)
}

// kill starts a command and ends it after so many requests to the server. A short command may finish first.
func (s *site) kill(c command, requests int) {
	connector, err := mssql.NewConnector(s.DSN)
	require.NoError(s.t, err)
	f := &fuse{writesLeft: requests}
	connector.Dialer = f
	pool := sql.OpenDB(connector)
	defer func() { _ = pool.Close() }()
	s.note("killed after %d requests:", requests)
	if err := s.runOn(s.t.Context(), pool, c); f.writesLeft >= 0 {
		s.note("    it has finished first")
		s.must(err)
	}
}
