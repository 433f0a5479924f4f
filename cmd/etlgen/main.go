// Command etlgen turns TOML metadata into the T-SQL of an ETL process, and feeds and operates that process.
//
// SQL Server 2017 makes itself a certificate whose serial number may be negative, which Go would refuse.
//
//go:debug x509negativeserial=1
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/db"
	"github.com/etlgen/etlgen/internal/run"
	"github.com/etlgen/etlgen/internal/terminal"
)

// The exit codes.
const (
	exitFailed = 1 // failed, refused, or a difference found
	exitUsage  = 2 // wrong usage or metadata
	exitStrict = 3 // rows rejected or deletes held under --strict
)

// exitError sets the exit code. With a nil err, the command has already printed its message.
type exitError struct {
	code int
	err  error
}

func (e exitError) Error() string { return fmt.Sprint(e.err) }
func (e exitError) Unwrap() error { return e.err }

func usageError(format string, args ...any) error {
	return exitError{exitUsage, fmt.Errorf(format, args...)}
}

// isWrongArgument recognizes the errors of other packages that count as wrong usage.
func isWrongArgument(err error) bool {
	return errors.As(err, &db.InvalidError{}) || errors.As(err, &run.UnknownTableError{}) || errors.As(err, &model.Problems{})
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(execute(ctx, &app{}, os.Args[1:]))
}

// execute runs a command line, prints its error, and returns the exit code.
func execute(ctx context.Context, a *app, args []string) int {
	root := newRoot(a)
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	exit := exitError{exitUsage, err}
	if !errors.As(err, &exit) && a.started && !isWrongArgument(err) {
		exit.code = exitFailed
	}
	switch {
	case ctx.Err() != nil:
		fmt.Fprintln(terminal.Stderr(), "etlgen: cancelled; work that was not finished is rolled back")
	case errors.As(err, &model.Problems{}): // each line starts with its file, for editors
		fmt.Fprintln(terminal.Stderr(), err)
	case exit.err != nil:
		fmt.Fprintln(terminal.Stderr(), "etlgen:", db.Message(err))
	}
	return exit.code
}
