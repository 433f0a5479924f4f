// Package testdb gives tests a scratch database on a real T-SQL server.
package testdb

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// ErrNoServer means that neither ETLGEN_TEST_DSN nor Docker is available.
var ErrNoServer = errors.New("no T-SQL server: set ETLGEN_TEST_DSN or start Docker")

// StartContainer starts SQL Server in Docker, on a free port of loopback. It lives until stop is called.
func StartContainer(ctx context.Context) (dsn string, stop func(), err error) {
	if _, err := docker(ctx, "info"); err != nil {
		return "", nil, ErrNoServer
	}
	image := cmp.Or(os.Getenv("ETLGEN_TEST_IMAGE"), "mcr.microsoft.com/mssql/server:2022-latest")
	name, password := "etlgen-"+strings.ToLower(rand.Text()[:10]), "Aa1"+rand.Text()
	stop = func() { _, _ = docker(context.WithoutCancel(ctx), "rm", "--force", "--volumes", name) }

	// The password goes through the environment, because other users of the machine can see a command line.
	run := exec.CommandContext(ctx, "docker", "run", "--detach", "--name", name, "--platform", "linux/amd64",
		"--publish", "127.0.0.1::1433", "--env", "ACCEPT_EULA=Y", "--env", "MSSQL_SA_PASSWORD", image)
	run.Env, run.Stderr = append(os.Environ(), "MSSQL_SA_PASSWORD="+password), os.Stderr
	address := ""
	if err = run.Run(); err == nil {
		address, err = awaitRecovery(ctx, name)
	}
	if err != nil {
		stop()
		return "", nil, fmt.Errorf("starting %s: %w", image, err)
	}
	// SQL Server's own certificate may have a negative serial number, which a test's program would refuse.
	return "sqlserver://sa:" + password + "@" + address + "?encrypt=disable", stop, nil
}

// awaitRecovery returns the server's address once it takes logins.
func awaitRecovery(ctx context.Context, container string) (address string, err error) {
	for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(time.Second) {
		address, err := docker(ctx, "port", container, "1433/tcp") // fails once the container has ended
		log, _ := docker(ctx, "logs", container)
		switch {
		case err != nil || time.Now().After(deadline):
			return "", fmt.Errorf("the server did not come up. Its log:\n%s", log)
		case strings.Contains(log, "Recovery is complete"):
			return address, nil
		}
	}
}

func docker(ctx context.Context, args ...string) (string, error) {
	output, err := exec.CommandContext(ctx, "docker", args...).CombinedOutput()
	return strings.TrimSpace(string(output)), err
}
