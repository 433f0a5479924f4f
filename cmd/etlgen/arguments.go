package main

import (
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/delivery"
)

// deliveryFlags are the flags of the commands that deliver files.
type deliveryFlags struct {
	delta bool
	asOf  string
}

func (f *deliveryFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.delta, "delta", false, "the files hold only some rows, such as corrections: delete nothing")
	cmd.Flags().StringVar(&f.asOf, "as-of", "",
		"when the data was valid, in ISO 8601; without an offset, in the source's time_zone or UTC (default: the date in the file names)")
}

func (f deliveryFlags) options() (delivery.Options, error) {
	asOf, hasOffset, err := parseTimeFlag("as-of", f.asOf)
	return delivery.Options{Delta: f.delta, AsOf: asOf, IsUTC: hasOffset, Progress: os.Stderr}, err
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

// parseTimeFlag reads the value of a flag as a time. An empty value gives the zero time.
func parseTimeFlag(flag, text string) (at time.Time, hasOffset bool, err error) {
	given, err := model.ParseTime(text)
	if err != nil {
		err = usageError("--%s %w", flag, err)
	}
	return given.Time, given.HasOffset, err
}
