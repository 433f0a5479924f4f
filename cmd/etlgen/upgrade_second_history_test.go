package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
)

// This file fills the database of the second fixture. It calls only the frozen deploy.sql, so it needs no program of that release.

// oldDelivery is a file that the release has processed, and its source as it was before that file.
type oldDelivery struct {
	source, file string
	before       snapshot
}

// leaveHistory makes the second release process four days, and returns the deliveries in their order.
func leaveHistory(s *site) (deliveries []oldDelivery) {
	s.etlgen("deploy", "--out", ".")
	sources := map[string]snapshot{}
	deliverDay := func(day string) {
		for _, file := range s.files(day + "/*") {
			source, _, _ := strings.Cut(path.Base(file), "_")
			if _, known := sources[source]; !known {
				state := s.snapshot(fmt.Sprintf("%s AND t.name IN (N'%s', N'Sat_%[2]s')", storedData, source) + " AND s.name <> N'dbo'")
				state.query += "SELECT 'open', _RejectedId FROM T1." + source + "_Rejected WHERE _State = 'open';"
				sources[source] = state
			}
			deliveries = append(deliveries, oldDelivery{source, path.Base(file), sources[source].now()})
			s.deliverAsRelease(file)
		}
	}

	deliverDay("day1")
	s.Must(s.t, `INSERT INTO dbo.Invoice VALUES (1, 10, '2024-03-01T10:00:00'), (2, -20, '2024-03-01T11:00:00');
		EXEC etl.RunAll; EXEC etl.DismissRows N'Sale', @Column = N'SoldOn';`)
	deliverDay("day2")
	s.Must(s.t, `UPDATE dbo.Invoice SET Amount = 11, ChangedAt = '2024-03-02T10:00:00' WHERE No = 1;
		EXEC etl.RunAll;
		DECLARE @Key binary(32), @Job bigint;
		SELECT @Key = _KeyHash, @Job = _JobInstanceId FROM L2.Mailing_Pending WHERE No = 1;
		EXEC etl.MarkLoaded N'Mailing', @Key, @Job;`)

	s.deliverAsRelease("undone/Payment_2024-03-03.csv")
	s.Must(s.t, "EXEC etl.RunTable N'Payment'; EXEC etl.UndoDelivery N'Payment';")
	s.deliverAsRelease("discarded/Product_2024-03-02.csv")
	s.isRefused("Product")
	s.Must(s.t, "EXEC etl.DiscardDelivery N'Product';")
	deliverDay("day3")
	s.Must(s.t, "EXEC etl.RunAll;")

	// Only the sources run, so the vault and the targets' @Since stay behind.
	deliverDay("day4")
	s.Must(s.t, "EXEC etl.RunTable N'source.Sale'; EXEC etl.RunTable N'Stock';")
	s.isRefused("Product")
	deliverDay("pending")
	return deliveries
}

func (s *site) isRefused(source string) {
	s.t.Helper()
	_, err := s.ExecContext(s.t.Context(), "EXEC etl.RunTable @p1;", source)
	require.ErrorContains(s.t, err, "was refused")
}

func (s *site) files(pattern string) []string {
	names, _ := fs.Glob(os.DirFS(s.dir), pattern)
	require.NotEmpty(s.t, names, pattern)
	return names
}

func (s *site) lines(file string) []string {
	content, err := os.ReadFile(filepath.Join(s.dir, file))
	require.NoError(s.t, err)
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(content), "\r", "")), "\n")
}

// deliverAsRelease puts a file named SOURCE_DATE into the inbox, and stores what the release's inbox would have stored for it.
func (s *site) deliverAsRelease(file string) {
	name, lines := path.Base(file), s.lines(file)
	s.write("inbox/"+name, lines...)
	source, date, _ := strings.Cut(name, "_")
	var rows []string
	for i, line := range lines[1:] {
		rows = append(rows, fmt.Sprintf("(%d, N'%s')", i+2, strings.ReplaceAll(line, ",", "', N'")))
	}
	hash := sha256.Sum256([]byte(strings.Join(lines, "\n") + "\n"))
	s.Must(s.t, fmt.Sprintf(`EXEC etl.BeginDelivery N'%[1]s', @FileName = N'%[2]s', @AsOf = '%.10[3]s';
		INSERT INTO E1.%[1]s (_RowNumber, [%[4]s]) VALUES %[5]s;
		EXEC etl.EndDelivery N'%[1]s', @FileHash = 0x%[6]X;`,
		source, name, date, strings.ReplaceAll(lines[0], ",", "], ["), strings.Join(rows, ", "), hash))
}
