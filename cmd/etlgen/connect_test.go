package main

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"math/big"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/etlgen/etlgen/internal/testkit/logintest"
)

// selfSigned is like the certificate that SQL Server 2017 makes for itself, whose serial number may be negative.
func selfSigned(t *testing.T) *tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	positive, negative := []byte("\x7Fserial"), []byte("\x8Fserial")
	template := &x509.Certificate{SerialNumber: new(big.Int).SetBytes(positive), NotAfter: time.Now().Add(time.Hour)}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(t, err)
	require.Contains(t, string(signed), string(positive))
	return &tls.Certificate{Certificate: [][]byte{bytes.Replace(signed, positive, negative, 1)}, PrivateKey: key}
}

func TestLoginIsSentOnlyToAServerThatTheSettingsAccept(t *testing.T) {
	for _, c := range []struct {
		name, settings string
		certificate    *tls.Certificate
		advice         string // empty if the login is sent
	}{
		{"loopback is trusted", "", selfSigned(t), ""},
		{"loopback need not encrypt", "", nil, ""},
		{"trusted by the user", "?encrypt=true&trustservercertificate=true", selfSigned(t), ""},
		{"unknown certificate", "?encrypt=true", selfSigned(t), "trustservercertificate=true"},
		{"no encryption", "?encrypt=true", nil, "encrypt=disable"},
	} {
		t.Run(c.name, func(t *testing.T) {
			listener := logintest.Listen(t)
			var said strings.Builder
			status := exec.CommandContext(t.Context(), "etlgen", "status", "--dsn", "sqlserver://etl:secret@"+listener.Addr().String()+c.settings)
			status.Stderr = &said
			require.NoError(t, status.Start())
			_, err := listener.ReadLogin(c.certificate)
			require.NoError(t, listener.Close())
			require.Error(t, status.Wait())
			assert.Equal(t, c.advice == "", err == nil, "%v\n%s", err, &said)
			assert.Contains(t, said.String(), c.advice)
		})
	}
}
