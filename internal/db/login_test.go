package db

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/microsoft/go-mssqldb/integratedauth"
	"github.com/microsoft/go-mssqldb/msdsn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/logintest"
)

// ticket logs in with as many bytes as the Kerberos ticket of a member of many groups has.
type ticket struct{}

const ticketSize = 12000

func (ticket) InitialBytes() ([]byte, error)                     { return bytes.Repeat([]byte{1}, ticketSize), nil }
func (ticket) NextBytes([]byte) ([]byte, error)                  { return nil, nil }
func (ticket) Free()                                             {}
func (ticket) SetChannelBinding(*integratedauth.ChannelBindings) {}

// captureLogin lets Open connect to a listener on loopback.
func captureLogin(t *testing.T, settings string) (content []byte, largest int) {
	listener := logintest.Listen(t)
	go func() {
		_, _ = Open(t.Context(), "sqlserver://etl:secret@"+listener.Addr().String()+"?encrypt=disable"+settings)
	}()
	login, err := listener.ReadLogin(nil)
	require.NoError(t, err)
	return login.Content, login.LargestPacket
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
