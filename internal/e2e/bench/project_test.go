package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/etlgen/etlgen/internal/testkit/testdb"
)

// project is a folder and a database, and the program that a user calls on them.
type project struct {
	*testdb.DB
	b            *testing.B
	program, dir string
}

// buildProgram builds etlgen from the checkout.
func buildProgram(b *testing.B) string {
	program := filepath.Join(b.TempDir(), "etlgen.exe")
	if output, err := exec.CommandContext(b.Context(), "go", "build", "-o", program, "../../../cmd/etlgen").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return program
}

func newProject(b *testing.B, program, metadata string) *project {
	p := &project{testdb.New(b), b, program, b.TempDir()}
	check(b, os.Mkdir(filepath.Join(p.dir, "metadata"), 0o700))
	p.write("metadata/project.toml", []byte(metadata))
	return p
}

func (p *project) write(name string, content []byte) {
	check(p.b, os.WriteFile(filepath.Join(p.dir, name), content, 0o600))
}

// run calls the program.
func (p *project) run(arguments ...string) *os.ProcessState {
	cmd := exec.CommandContext(p.b.Context(), p.program, arguments...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), "ETLGEN_DSN="+p.DSN)
	if output, err := cmd.CombinedOutput(); err != nil {
		p.b.Fatalf("etlgen %s: %v\n%s", arguments, err, output)
	}
	return cmd.ProcessState
}

// time calls the program once and prints how long it took.
func (p *project) time(arguments string) {
	fmt.Printf("  %7.2f s  etlgen %s\n", timed(func() { p.run(strings.Fields(arguments)...) }), arguments)
}
