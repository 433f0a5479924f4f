package ingest

import (
	"cmp"
	"encoding/binary"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"
)

// sharedStrings are the texts that a workbook's cells refer to by number. They may not fit in memory.
type sharedStrings struct {
	texts  *spool // one after the other
	bounds *spool // for each, its offset in texts and its length
}

const boundsSize = 16

func (b *workbook) readStrings(part string) error {
	s := b.strings
	var bounds [boundsSize]byte
	return b.walk(part, func(xml.StartElement) error { return nil }, func(name string, text []byte) error {
		if name != "si" {
			return nil
		}
		binary.LittleEndian.PutUint64(bounds[:], uint64(s.texts.size))
		n, err := io.WriteString(s.texts, unescape(string(text)))
		binary.LittleEndian.PutUint64(bounds[8:], uint64(n))
		_, boundsErr := s.bounds.Write(bounds[:])
		return cmp.Or(err, boundsErr)
	})
}

func (s sharedStrings) lookUp(number string) (string, error) {
	i, err := strconv.ParseInt(strings.TrimSpace(number), 10, 64)
	if err != nil || i < 0 || i >= s.bounds.size/boundsSize {
		return "", errors.New("a cell refers to no shared string")
	}
	var bounds [boundsSize]byte
	_, err = s.bounds.ReadAt(bounds[:], i*boundsSize)
	text := make([]byte, binary.LittleEndian.Uint64(bounds[8:]))
	if err == nil && len(text) > 0 {
		_, err = s.texts.ReadAt(text, int64(binary.LittleEndian.Uint64(bounds[:])))
	}
	return string(text), err
}
