package testdb

import (
	"os"
	"os/exec"
	"slices"
	"strconv"

	"github.com/microsoft/go-mssqldb/msdsn"
)

// HasSqlcmd reports whether there is a sqlcmd on the PATH.
func HasSqlcmd() bool {
	_, err := exec.LookPath("sqlcmd")
	return err == nil
}

// Sqlcmd runs sqlcmd against the database and returns what it prints. The test is skipped where there is none.
func (d *DB) Sqlcmd(t T, args ...string) (string, error) {
	t.Helper()
	if !HasSqlcmd() {
		t.Skip("needs sqlcmd")
	}
	config, err := msdsn.Parse(d.DSN)
	if err != nil {
		t.Fatal(err)
	}
	server := config.Host
	if config.Port != 0 {
		server += "," + strconv.FormatUint(config.Port, 10)
	}
	login := []string{"-S", server, "-d", d.Name, "-U", config.User, "-C"}
	cmd := exec.Command("sqlcmd", slices.Concat(login, args)...)
	// The Go sqlcmd must accept the certificate that SQL Server has made for itself.
	cmd.Env = append(os.Environ(), "SQLCMDPASSWORD="+config.Password, "GODEBUG=x509negativeserial=1")
	output, err := cmd.CombinedOutput()
	return string(output), err
}
