package db

import (
	"errors"
	"fmt"
	"reflect"
	"testing"

	mssql "github.com/microsoft/go-mssqldb"
	"github.com/microsoft/go-mssqldb/integratedauth"
	"github.com/microsoft/go-mssqldb/msdsn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// No test of this file opens a connection.

func TestLoginIsChosenByTheConnectionString(t *testing.T) {
	for dsn, entra := range map[string]bool{
		"sqlserver://etl:secret@127.0.0.1?database=DWH":                                        false,
		"sqlserver://127.0.0.1?database=DWH":                                                   false,
		`server=127.0.0.1;user id=CORP\etl;password=secret`:                                    false,
		"server=127.0.0.1;Authentication=Sql Password;user id=etl;password=secret":             false,
		"sqlserver://127.0.0.1?fedauth=ActiveDirectoryDefault":                                 true,
		"Server=127.0.0.1;Authentication=Active Directory Managed Identity":                    true,
		"sqlserver://127.0.0.1?fedauth=ActiveDirectoryServicePrincipal&user+id=a@b&password=c": true,
	} {
		connector, err := newConnector(dsn)
		require.NoError(t, err, dsn)
		assert.Equal(t, entra, reflect.ValueOf(connector).Elem().FieldByName("fedAuthRequired").Bool(), dsn)
	}
}

func TestDomainAccountGetsAWindowsLogin(t *testing.T) {
	config, err := msdsn.Parse(`server=127.0.0.1;authenticator=ntlm;user id=CORP\etl;password=secret`)
	require.NoError(t, err)
	authenticator, err := integratedauth.GetIntegratedAuthenticator(config)
	require.NoError(t, err)
	assert.NotNil(t, authenticator)
}

func TestInvalidConnectionStringIsNotQuoted(t *testing.T) {
	for dsn, want := range map[string]string{
		"sqlserver://etl:hunter2%zz@127.0.0.1":                      "percent-encoded",
		"sqlserver://etl:12/hunter2@127.0.0.1":                      "percent-encoded",
		"sqlserver://etl:12?hunter2@127.0.0.1":                      "percent-encoded",
		"sqlserver://etl:12#hunter2@127.0.0.1":                      "percent-encoded",
		"mssql://etl:hunter2@127.0.0.1":                             "write it as",
		"odbc:server=127.0.0.1;password={hunter2":                   "write it as",
		"server=127.0.0.1;port=1433 password=hunter2":               "invalid tcp port",
		"sqlserver://etl:hunter2@127.0.0.1?encrypt=perhaps":         "invalid encrypt",
		"sqlserver://etl:hunter2@127.0.0.1?fedauth=ActiveDirectory": "federated authentication type",
	} {
		_, err := newConnector(dsn)
		require.ErrorContains(t, err, want, dsn)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestEncryptsAndVerifiesExceptOnLoopback(t *testing.T) {
	const verified, unverified, optional = "encrypted and verified", "encrypted", "as the server likes"
	for dsn, want := range map[string]string{
		"sqlserver://etl:secret@db.example?database=DWH":                verified,
		"sqlserver://192.0.2.1:1433":                                    verified,
		"sqlserver://localhost.example":                                 verified,
		"sqlserver://db.example?fedauth=ActiveDirectoryDefault":         verified,
		`server=db.example\one;user id=CORP\etl;password=secret;`:       verified,
		"odbc:server=db.example;user id=etl;password={encrypt=disable}": verified,
		"server=127.0.0.1;failoverpartner=db.example":                   verified,
		"sqlserver://127.0.0.1?encrypt=true":                            verified,
		"sqlserver://db.example?trustservercertificate=true":            unverified,
		"Server=db.example;TrustServerCertificate=True":                 unverified,
		"sqlserver://db.example?encrypt=false":                          optional,
		"Server=db.example;Encrypt=disable":                             optional,
		"sqlserver://etl@127.0.0.1:1433":                                optional,
		"sqlserver://etl@[::1]:1433":                                    optional,
		"sqlserver://LocalHost/one":                                     optional,
		`server=.\one`:                                                  optional,
		"server=(local)":                                                optional,
		"server=tcp:localhost,1433":                                     optional,
	} {
		given, err := msdsn.Parse(dsn)
		require.NoError(t, err, dsn)
		used, err := msdsn.Parse(withDefaults(dsn, given))
		require.NoError(t, err, dsn)
		got := optional
		if used.Encryption == msdsn.EncryptionRequired {
			got = map[bool]string{false: verified, true: unverified}[used.TLSConfig.InsecureSkipVerify]
		}
		assert.Equal(t, want, got, dsn)
	}
}

func TestPacketSize(t *testing.T) {
	for dsn, want := range map[string]uint16{
		"sqlserver://etl@127.0.0.1":                                 16383,
		"sqlserver://etl@127.0.0.1?encrypt=true":                    16383,
		"sqlserver://etl@127.0.0.1?encrypt=disable":                 32767,
		"sqlserver://etl@127.0.0.1?packet+size=4096":                4096,
		"server=127.0.0.1;user id=etl;encrypt=strict;":              16383,
		"odbc:server=127.0.0.1;user id=etl;password={a;b};":         16383,
		"server=127.0.0.1;user id=etl;Authentication=Sql Password":  16383,
		"sqlserver://127.0.0.1":                                     0,
		`server=127.0.0.1;user id=CORP\etl`:                         0,
		"sqlserver://etl@127.0.0.1?authenticator=krb5":              0,
		"sqlserver://etl@127.0.0.1?fedauth=ActiveDirectoryPassword": 0,
	} {
		before, err := msdsn.Parse(dsn)
		require.NoError(t, err)
		after, err := msdsn.Parse(withDefaults(dsn, before))
		require.NoError(t, err)
		assert.Equal(t, want, after.PacketSize, dsn)
		assert.Equal(t, before.Password, after.Password)
	}
}

func TestAllMessagesOfABatch(t *testing.T) {
	dependent, failed := mssql.Error{Message: "The index 'Mine' is dependent on column 'A'."}, mssql.Error{Message: "ALTER COLUMN failed."}
	var failures []error
	for _, err := range []error{mssql.Error{Message: "In 0002_a, batch 3: " + failed.Message}, dependent, failed, nil} {
		failures = withFailure(failures, err)
	}
	assert.EqualError(t, errors.Join(failures...), "In 0002_a, batch 3: ALTER COLUMN failed.\n"+dependent.Message)
}

func TestMessage(t *testing.T) {
	assert.Equal(t, `unknown "sqlserver://etl:***@host"`, Message(errors.New(`unknown "sqlserver://etl:a@b c@host"`)))
	assert.Equal(t, `in server=h;PWD=***`, Message(errors.New(`in server=h;PWD={a;b};database=d`)))
	assert.Equal(t, errForm.Error(), Message(errForm), "the advice stays whole")
	assert.Equal(t, "a.csv: It is pending.", Message(fmt.Errorf("a.csv: %w", mssql.Error{Number: 51000, Message: "It is pending."})))
	assert.Contains(t, Message(mssql.Error{Number: 229, Message: "Denied."}), "229")
}
