// Package db is etlgen's connection to SQL Server.
package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"

	mssql "github.com/microsoft/go-mssqldb"
	"github.com/microsoft/go-mssqldb/azuread"
	_ "github.com/microsoft/go-mssqldb/integratedauth/krb5" // Windows logins from Linux and macOS, under authenticator=krb5
	"github.com/microsoft/go-mssqldb/msdsn"
)

const urlScheme = "sqlserver://"

// Open connects to the database that dsn names.
func Open(ctx context.Context, dsn string) (*sql.DB, error) {
	connector, err := newConnector(dsn)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(connector)
	if err := pool.PingContext(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot connect to the database: %w%s", err, remedy(err)), pool.Close())
	}
	return pool, nil
}

// remedy names the setting that accepts a server which cannot be verified. The driver gives such errors only as text.
func remedy(err error) string {
	switch {
	case strings.Contains(err.Error(), "failed to verify certificate"):
		return "; if you trust the network to this server, add trustservercertificate=true to the connection string"
	case strings.Contains(err.Error(), "does not support encryption"):
		return "; if you trust the network to this server, set encrypt=disable in the connection string"
	}
	return ""
}

// InvalidError says that a connection string cannot be used. It never quotes the string.
type InvalidError struct{ reason string }

func (e InvalidError) Error() string { return "the connection string is not valid: " + e.reason }

var errForm = InvalidError{"write it as sqlserver://USER@HOST?database=DWH, with :PASSWORD after the user " +
	"and characters such as # / ? % in it percent-encoded, or as server=HOST;database=DWH;user id=USER;..."}

// settingFault is the part of the driver's message that comes before the value it quotes.
var settingFault = regexp.MustCompile(`^((?:invalid|failed to setup TLS:) [A-Za-z ]+) ['"]`)

// newConnector chooses the login: Entra ID where the string has fedauth or Authentication, otherwise SQL or Windows.
func newConnector(dsn string) (*mssql.Connector, error) {
	dsn = strings.TrimSpace(dsn)
	config, err := msdsn.Parse(dsn)
	if err != nil {
		if fault := settingFault.FindStringSubmatch(err.Error()); fault != nil {
			return nil, InvalidError{fault[1]}
		}
		return nil, errForm
	}
	if isMisread(dsn, config) {
		return nil, errForm
	}
	connector, err := azuread.NewConnector(withDefaults(dsn, config))
	if err != nil {
		return nil, InvalidError{err.Error()}
	}
	return connector, nil
}

// isMisread reports whether the driver found no server, or mistook part of the password for it.
func isMisread(dsn string, config msdsn.Config) bool {
	server := config.Parameters[msdsn.Server]
	if server == "" || strings.Contains(server, "@") {
		return true
	}
	for key := range config.Parameters {
		if strings.Contains(key, "@") && strings.HasPrefix(dsn, urlScheme) {
			return true
		}
	}
	return strings.HasPrefix(dsn, urlScheme) && strings.Contains(dsn, "#")
}

var passwords = regexp.MustCompile(`(?i)(://[^:/@\s]*:).*(@)|((?:password|pwd)\s*=).*`)

// OwnError is the number of the errors that the generated procedures raise.
const OwnError = 51000

// Message formats an error for the terminal. It removes the driver's prefix from etlgen's own errors, and masks the
// password of any connection string in the text, such as one passed as the wrong argument.
func Message(err error) string {
	message := err.Error()
	if raised, ok := errors.AsType[mssql.Error](err); ok && raised.Number == OwnError {
		message = strings.Replace(message, raised.Error(), raised.Message, 1)
	}
	return passwords.ReplaceAllString(message, "$1$3***$2")
}
