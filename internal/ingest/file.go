package ingest

import (
	"bufio"
	"io"
	"os"
	"path"
)

const bufferSize = 64 << 10

// File is a delivered file, or one that was unpacked from it.
type File struct {
	Name    string   // without folders, and without the .gz that has been unpacked
	Folders []Folder // above it, the outermost first
	Member  string   // its path within zip archives; empty for a file that was in none

	stream *bufio.Reader
	random *io.SectionReader // nil while the content can only be read in order
	spools []*spool
}

// SizedReaderAt is content that can be read at any position.
type SizedReaderAt interface {
	io.ReaderAt
	Size() int64
}

// NewFile reads r from its start. The name may be a path with forward slashes.
// Close the file when done; that does not close r.
func NewFile(name string, r io.Reader) *File {
	f := &File{Name: path.Base(name), Folders: foldersOf(name), stream: bufio.NewReaderSize(r, bufferSize)}
	switch r := r.(type) {
	case SizedReaderAt:
		f.random = io.NewSectionReader(r, 0, r.Size())
	case *os.File:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			f.random = io.NewSectionReader(r, 0, info.Size())
		}
	}
	return f
}

// Start returns up to n of the bytes that would be read next.
func (f *File) Start(n int) string {
	start, _ := f.stream.Peek(n) // reading repeats an error
	return string(start)
}

// Rewind goes back to the start. Its first call must come before any reading, since it spools a stream.
func (f *File) Rewind() error {
	if f.random == nil {
		content := f.newSpool()
		if _, err := io.Copy(content, f.stream); err != nil {
			return err
		}
		f.random = io.NewSectionReader(content, 0, content.size)
	}
	f.stream.Reset(io.NewSectionReader(f.random, 0, f.random.Size()))
	return nil
}

// randomAccess gives the content to a format that cannot be read in order.
func (f *File) randomAccess() (*io.SectionReader, error) {
	if f.random == nil {
		if err := f.Rewind(); err != nil {
			return nil, err
		}
	}
	return io.NewSectionReader(f.random, 0, f.random.Size()), nil
}

// newSpool returns a spool that lasts until the file is closed.
func (f *File) newSpool() *spool {
	f.spools = append(f.spools, &spool{})
	return f.spools[len(f.spools)-1]
}

// Close removes the temporary files that reading needed.
func (f *File) Close() {
	for _, s := range f.spools {
		s.close()
	}
}
