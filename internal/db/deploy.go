package db

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	mssql "github.com/microsoft/go-mssqldb"
)

// RunScript executes batches on one connection and stops at the first error, as sqlcmd -b does.
// It returns the summary that a finished deploy.sql leaves behind, and an empty one for any other script.
func RunScript(ctx context.Context, pool *sql.DB, batches []string) (summary string, err error) {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return "", err
	}
	defer func() { _ = conn.Close() }()
	for _, batch := range batches {
		_, err := conn.ExecContext(ctx, batch)
		if serverError := (mssql.Error{}); errors.As(err, &serverError) {
			return "", errors.New(allMessages(serverError))
		} else if err != nil {
			return "", err
		}
	}
	lines, err := Select(ctx, conn, func(line *string) []any { return []any{line} },
		"IF OBJECT_ID(N'tempdb..#DeploySummary') IS NOT NULL BEGIN SELECT [Message] FROM #DeploySummary; DROP TABLE #DeploySummary; END;")
	return strings.Join(lines, "\n"), err
}

// allMessages gives a line for each error of a batch, except for those that an earlier one quotes.
func allMessages(last mssql.Error) string {
	var lines []string
	for _, e := range append(last.All, last) {
		if !slices.ContainsFunc(lines, func(line string) bool { return strings.HasSuffix(line, e.Message) }) {
			lines = append(lines, e.Message)
		}
	}
	return strings.Join(lines, "\n")
}
