package main

import (
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/delivery"
)

// addDeliveryFlags adds the flags of the commands that deliver files.
func addDeliveryFlags(cmd *cobra.Command, options *delivery.Options) {
	options.Progress = os.Stderr
	cmd.Flags().BoolVar(&options.Delta, "delta", false, "the files hold only some rows, such as corrections: delete nothing")
	cmd.Flags().Func("as-of",
		"the `time` of the data, in ISO 8601; without an offset, in the source's time_zone or UTC (default: the date in the file names)",
		func(text string) error {
			given, err := model.ParseTime(text)
			options.AsOf, options.IsUTC = given.Time, given.HasOffset
			return err
		})
}

// setTime reads the value of a flag as a time, in UTC unless it has an offset.
func setTime(at *time.Time) func(string) error {
	return func(text string) error {
		given, err := model.ParseTime(text)
		*at = given.Time
		return err
	}
}

// expandPatterns expands wildcards, which the shells of Windows leave to the program.
func expandPatterns(args []string) []string {
	var paths []string
	for _, arg := range args {
		matches, _ := filepath.Glob(arg)
		if _, err := os.Stat(arg); err == nil || len(matches) == 0 {
			matches = []string{arg}
		}
		paths = append(paths, matches...)
	}
	return paths
}
