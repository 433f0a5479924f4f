package bench

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// BenchmarkGrowth times a first and a daily load at one size and at ten times that, with the client's peak memory.
func BenchmarkGrowth(b *testing.B) {
	program := buildProgram(b)
	for _, count := range []int{200_000, 2_000_000} {
		p := newProject(b, program, mixed.source("Item", "delivery = 'full'"))
		p.run("generate")
		p.run("deploy")
		m := newMeter(b, p.DB)
		for day, title := range []string{"first load", "2% changed"} {
			p.streamRows(count, day)
			var kilobytes int64
			s := m.measureWork(count, func() {
				kilobytes = p.run("ingest", "Item", "rows.csv").SysUsage().(*syscall.Rusage).Maxrss
				p.run("run", "Item")
			})
			fmt.Printf("  %9d rows, %s %s %4d MB in the client\n", count, title, s, kilobytes/1024)
			m.nightPasses()
		}
	}
}

// streamRows writes a day's rows.csv piece by piece, since Linux counts this process's memory in the peak of the next one that it starts.
func (p *project) streamRows(count, day int) {
	const piece = 1000
	file, err := os.Create(filepath.Join(p.dir, "rows.csv"))
	check(p.b, err)
	writer := csv.NewWriter(file)
	check(p.b, writer.Write(mixed.names()))
	for first := 1; first <= count; first += piece {
		random := rand.New(rand.NewPCG(1, uint64(first)))
		rows := mixed.rows(random, first, piece)
		for range day {
			mixed.nextDay(random, rows)
		}
		check(p.b, writer.WriteAll(rows))
	}
	check(p.b, file.Close())
}
