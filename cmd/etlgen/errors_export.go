package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/etlgen/etlgen/internal/errorlog"
	"github.com/etlgen/etlgen/internal/terminal"
)

func exportRejected(ctx context.Context, log *errorlog.Log, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists and may hold corrections; choose another name", path)
	}
	sheets, err := log.Sheets(ctx)
	if err != nil {
		return err
	}
	if len(sheets) == 0 {
		terminal.Println("No source has rejected rows to correct, so nothing was written.")
		return nil
	}
	var book bytes.Buffer
	leftOut, err := errorlog.WriteWorkbook(&book, sheets)
	if err == nil {
		err = os.WriteFile(path, book.Bytes(), 0o600)
	}
	if err != nil {
		return err
	}
	terminal.Printf("Wrote %s. It holds the values as delivered, sensitive ones too. When they are corrected:\n", path)
	for _, sheet := range sheets {
		terminal.Printf("  etlgen ingest %s %s --delta    # rejected rows: %d\n",
			quoteArgument(sheet.Source), quoteArgument(path), len(sheet.Rows))
	}
	if len(leftOut) > 0 {
		return errors.New("these rows are left out, because a value has control characters or is too long for a cell (32,767); " +
			"correct them in a delivery:\n  " + strings.Join(leftOut, "\n  "))
	}
	return nil
}

var plainArgument = regexp.MustCompile(`^[\pL\pN_./:-]+$`)

// quoteArgument prefers double quotes, which the shells of Windows know too, unless sh would expand something in them.
func quoteArgument(text string) string {
	switch {
	case plainArgument.MatchString(text):
		return text
	case strings.ContainsAny(text, "$`\"!") || strings.Contains(text+`\`, `\\`):
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return `"` + text + `"`
}
