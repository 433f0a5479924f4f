package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// largeProject writes sources of 30 mixed columns, ten to a file. No two columns have the same name.
func largeProject(b *testing.B, sources int) *app {
	types := []string{"int", "nvarchar(50)", "decimal(12,2)", "date", "bit", "nvarchar(200)", "datetime2(3)", "bigint", "float",
		"varchar(20)"}
	a := &app{metadata: b.TempDir(), out: b.TempDir()}
	for file := range sources / 10 {
		var text strings.Builder
		for source := range 10 {
			fmt.Fprintf(&text, "[source.S%d_%d]\ndelivery = 'full'\nkey = ['C%[1]d_%[2]d_0']\ncolumns = [\n", file, source)
			for c := range 30 {
				fmt.Fprintf(&text, "{ name = 'C%d_%d_%d', type = '%s', required = %t },\n", file, source, c, types[c%len(types)], c%7 == 0)
			}
			text.WriteString("]\n")
		}
		require.NoError(b, os.WriteFile(filepath.Join(a.metadata, fmt.Sprint(file, ".toml")), []byte(text.String()), 0o666))
	}
	return a
}

func BenchmarkLargeProject(b *testing.B) {
	stdout := os.Stdout
	quiet := func(b *testing.B, a *app, args ...string) {
		var err error
		os.Stdout, err = os.OpenFile(os.DevNull, os.O_WRONLY, 0)
		require.NoError(b, err)
		defer func() { _, os.Stdout = os.Stdout.Close(), stdout }()
		root := newRoot(&app{})
		root.SetArgs(append(args, "--metadata", a.metadata, "--out", a.out))
		require.NoError(b, root.ExecuteContext(b.Context()))
	}
	for _, sources := range []int{100, 1000} {
		a := largeProject(b, sources)
		quiet(b, a, "generate")
		b.Run(fmt.Sprint(sources, "/first"), func(b *testing.B) {
			for range b.N {
				b.StopTimer()
				fresh := largeProject(b, sources)
				b.StartTimer()
				quiet(b, fresh, "generate")
			}
		})
		for name, args := range map[string][]string{"generate": {"generate"}, "check": {"generate", "--check"}, "diff": {"diff", a.metadata}} {
			b.Run(fmt.Sprint(sources, "/", name), func(b *testing.B) {
				for b.Loop() {
					quiet(b, a, args...)
				}
			})
		}
	}
}
