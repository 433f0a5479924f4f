package db

import (
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/microsoft/go-mssqldb/msdsn"
)

// Large packets speed up bulk copy. These are the largest that SQL Server takes.
const (
	plainPacket     = 32767
	encryptedPacket = 16383
)

// withDefaults adds the settings in which etlgen differs from the driver, unless the connection string has them.
func withDefaults(dsn string, config msdsn.Config) string {
	// The driver would encrypt only the login, and trust any server.
	staysHere := isLoopback(config.Host) && config.FailOverPartner == ""
	if _, given := config.Parameters[msdsn.Encrypt]; !given && !staysHere {
		dsn = withSetting(dsn, msdsn.Encrypt, "true")
	}
	// The driver uses large packets before the server has agreed, and a server resets the connection
	// when a Kerberos ticket or an Entra ID token arrives in one.
	if config.PacketSize != 0 || !isSQLLogin(config) {
		return dsn
	}
	if config.Encryption == msdsn.EncryptionDisabled {
		return withSetting(dsn, msdsn.PacketSize, strconv.Itoa(plainPacket))
	}
	return withSetting(dsn, msdsn.PacketSize, strconv.Itoa(encryptedPacket))
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// isSQLLogin reports whether the login is by user and password, which always fits the default packet of 4,096 bytes.
func isSQLLogin(config msdsn.Config) bool {
	method := strings.ToLower(strings.ReplaceAll(config.Parameters["fedauth"], " ", ""))
	return config.User != "" && !strings.Contains(config.User, `\`) && config.Parameters["authenticator"] == "" &&
		(method == "" || method == "sqlpassword")
}

// withSetting replaces or adds one setting of a valid connection string.
func withSetting(dsn, name, value string) string {
	address, err := url.Parse(dsn)
	if err != nil || !strings.HasPrefix(dsn, urlScheme) {
		return strings.TrimRight(dsn, "; ") + ";" + name + "=" + value // the last value of a setting counts
	}
	settings := address.Query()
	for key := range settings {
		if strings.EqualFold(key, name) {
			settings.Del(key)
		}
	}
	settings.Set(name, value)
	address.RawQuery = settings.Encode()
	return address.String()
}
