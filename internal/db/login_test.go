package db

import (
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"testing"
	"time"

	"github.com/microsoft/go-mssqldb/integratedauth"
	"github.com/microsoft/go-mssqldb/msdsn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// ticket logs in with as many bytes as the Kerberos ticket of a member of many groups has.
type ticket struct{}

const ticketSize = 12000

func (ticket) InitialBytes() ([]byte, error)                     { return bytes.Repeat([]byte{1}, ticketSize), nil }
func (ticket) NextBytes([]byte) ([]byte, error)                  { return nil, nil }
func (ticket) Free()                                             {}
func (ticket) SetChannelBinding(*integratedauth.ChannelBindings) {}

// readMessage reads the packets of one TDS message, and gives its content and the size of its largest packet.
func readMessage(t *testing.T, conn net.Conn) (message []byte, largest int) {
	for header := make([]byte, 8); header[1]&1 == 0; { // the low bit of the status marks the last packet
		_, err := io.ReadFull(conn, header)
		require.NoError(t, err)
		body := make([]byte, binary.BigEndian.Uint16(header[2:])-8)
		_, err = io.ReadFull(conn, body)
		require.NoError(t, err)
		message, largest = append(message, body...), max(largest, len(header)+len(body))
	}
	return message, largest
}

// captureLogin lets Open connect to a listener on loopback, which answers PRELOGIN, reads LOGIN7 and hangs up.
func captureLogin(t *testing.T, settings string) (login []byte, largest int) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	defer func() { _ = listener.Close() }()
	go func() {
		_, _ = Open(t.Context(), "sqlserver://etl:secret@"+listener.Addr().String()+"?encrypt=disable"+settings)
	}()
	deadline := time.Now().Add(30 * time.Second)
	require.NoError(t, listener.SetDeadline(deadline))
	conn, err := listener.Accept()
	require.NoError(t, err)
	defer func() { _ = conn.Close() }()
	require.NoError(t, conn.SetDeadline(deadline))
	readMessage(t, conn)
	_, err = conn.Write([]byte{4, 1, 0, 15, 0, 0, 1, 0, 1, 0, 6, 0, 1, 0xFF, 2}) // a reply with one option: no encryption
	require.NoError(t, err)
	return readMessage(t, conn)
}

func TestLargeLoginLeavesInDefaultPackets(t *testing.T) {
	require.NoError(t, integratedauth.SetIntegratedAuthenticationProvider("ticket",
		integratedauth.ProviderFunc(func(msdsn.Config) (integratedauth.IntegratedAuthenticator, error) { return ticket{}, nil })))
	login, largest := captureLogin(t, "&authenticator=ticket")
	assert.Greater(t, len(login), ticketSize)
	assert.Equal(t, 4096, largest)
}

func TestSQLLoginAsksForLargePackets(t *testing.T) {
	login, largest := captureLogin(t, "")
	assert.EqualValues(t, plainPacket, binary.LittleEndian.Uint32(login[8:]))
	assert.Less(t, largest, 4096)
}
