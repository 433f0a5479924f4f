package main

import (
	"cmp"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/etlgen/etlgen/internal/terminal"
)

func newVersionCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version of etlgen",
		Args:  cobra.NoArgs,
		Run:   func(*cobra.Command, []string) { terminal.Println("etlgen version", release()) },
	}
}

// version is set by the linker in a release.
var version string

// release is the version of this binary, as set by the linker or recorded by the Go toolchain.
func release() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(version, info.Main.Version, "unknown")
	}
	return cmp.Or(version, "unknown")
}
