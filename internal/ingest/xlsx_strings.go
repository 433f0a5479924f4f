package ingest

import (
	"encoding/binary"
	"errors"
	"io"
	"strconv"
	"strings"
)

// sharedStrings are the texts that a workbook's cells refer to by number. They may not fit in memory.
type sharedStrings struct {
	textSpool, endSpool *spool
	texts               *io.SectionReader // one after the other
	ends                *io.SectionReader // an offset into texts for each, after that of the start
	count               int
}

const offsetSize = 8

func (b *workbook) readStrings(part string) (err error) {
	s := &b.strings
	var offset [offsetSize]byte
	writeEnd := func() error {
		_, err := s.endSpool.Write(binary.LittleEndian.AppendUint64(offset[:0], uint64(s.textSpool.size)))
		return err
	}
	if err := writeEnd(); err != nil {
		return err
	}
	for e, err := range b.elements(part) {
		if err == nil && e.end && e.name == "si" {
			s.count++
			if _, err = io.WriteString(s.textSpool, unescape(string(e.text))); err == nil {
				err = writeEnd()
			}
		}
		if err != nil {
			return err
		}
	}
	if s.texts, err = s.textSpool.finish(); err == nil {
		s.ends, err = s.endSpool.finish()
	}
	return err
}

func (s *sharedStrings) lookUp(number string) (string, error) {
	i, err := strconv.Atoi(strings.TrimSpace(number))
	if err != nil || i < 0 || i >= s.count {
		return "", errors.New("a cell refers to no shared string")
	}
	var bounds [2 * offsetSize]byte
	if _, err := s.ends.ReadAt(bounds[:], int64(i)*offsetSize); err != nil {
		return "", err
	}
	start, end := binary.LittleEndian.Uint64(bounds[:]), binary.LittleEndian.Uint64(bounds[offsetSize:])
	if start == end {
		return "", nil
	}
	text := make([]byte, end-start)
	_, err = s.texts.ReadAt(text, int64(start))
	return string(text), err
}
