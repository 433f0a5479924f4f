package outdir

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/etlgen/etlgen/generator/script"
)

// The thousands of files of a large project share a few buffers.
const bufferSize = 256 << 10

var (
	readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, bufferSize) }}
	writers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, bufferSize) }}
)

// holds reports whether a file can be read and is exactly the pieces.
func holds(path string, pieces []string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return consistsOf(file, pieces)
}

// clean is script.Clean for bytes. It copies only those that need it.
func clean(content []byte) []byte {
	if bytes.HasPrefix(content, []byte(script.ByteOrderMark)) || bytes.IndexByte(content, '\r') >= 0 {
		return []byte(script.Clean(string(content)))
	}
	return content
}

// consistsOf reports whether a text is the pieces, one after the other.
func consistsOf(text io.Reader, pieces []string) bool {
	r := readers.Get().(*bufio.Reader)
	defer readers.Put(r)
	r.Reset(text)
	for _, piece := range pieces {
		for piece != "" {
			next, err := r.Peek(min(len(piece), bufferSize))
			if err != nil || string(next) != piece[:len(next)] {
				return false
			}
			piece = piece[len(next):]
			_, _ = r.Discard(len(next)) // they are in the buffer
		}
	}
	_, err := r.Peek(1)
	return errors.Is(err, io.EOF)
}

// Write creates or replaces a file under dir. Its folder must exist.
func Write(dir string, f script.File) error {
	file, err := os.Create(filepath.Join(dir, f.Path))
	if err != nil {
		return err
	}
	w := writers.Get().(*bufio.Writer)
	defer writers.Put(w)
	w.Reset(file)
	for _, piece := range f.Pieces {
		_, _ = w.WriteString(piece) // Flush returns the error
	}
	return errors.Join(w.Flush(), file.Close())
}
