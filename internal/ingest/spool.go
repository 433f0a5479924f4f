package ingest

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
)

// spoolMemory is how many bytes a spool keeps in memory before it moves them to a temporary file.
const spoolMemory = 16 << 20

// spool takes bytes in order and gives them back from any position, in bounded memory.
type spool struct {
	memory []byte
	file   *os.File
	writer *bufio.Writer
	size   int64
}

func (s *spool) Write(p []byte) (int, error) {
	s.size += int64(len(p))
	if s.file == nil && s.size <= spoolMemory {
		s.memory = append(s.memory, p...)
		return len(p), nil
	}
	if s.file == nil {
		file, err := os.CreateTemp("", "etlgen-")
		if err != nil {
			return 0, fmt.Errorf("cannot make a temporary file: %w", err)
		}
		// Where the system allows it, the file loses its name at once, so that a killed process leaves no data behind.
		_ = os.Remove(file.Name())
		s.file, s.writer = file, bufio.NewWriterSize(file, bufferSize)
		_, _ = s.writer.Write(s.memory) // the next write repeats an error
		s.memory = nil
	}
	return s.writer.Write(p)
}

func (s *spool) ReadAt(p []byte, offset int64) (int, error) {
	if s.file == nil {
		return bytes.NewReader(s.memory).ReadAt(p, offset)
	}
	if err := s.writer.Flush(); err != nil {
		return 0, err
	}
	return s.file.ReadAt(p, offset)
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
