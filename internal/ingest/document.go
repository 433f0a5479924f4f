package ingest

import (
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/document"
)

// Document is the decoded text of a JSON or XML document.
type Document struct {
	Text string
	// Flaw says where the document is not well-formed, which the server cannot tell. The document is still
	// delivered, and the run logs it as malformed.
	Flaw error
}

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)["']`)

// ReadDocuments hands each document of a file, packed or not, to emit.
func ReadDocuments(r io.Reader, name string, t *model.Table, emit func(*File, Document) error) error {
	delivered := NewFile(name, r)
	defer delivered.Close()
	return delivered.Unpack(t.Source, func(f *File) error {
		documents, err := f.Documents(t.Format, t.Source.Encoding)
		for i := 0; err == nil && i < len(documents); i++ {
			if flaw, isFlawed := errors.AsType[document.SyntaxError](documents[i].Flaw); isFlawed {
				flaw.Reason = masked(t, flaw.Reason)
				documents[i].Flaw = flaw
			}
			err = emit(f, documents[i])
		}
		return err
	})
}

// Documents decodes an unpacked JSON or XML file. It holds one document per line if it is a .jsonl or .ndjson file.
// Any other JSON file may hold several, one after the other. A JSON null is no document.
func (f *File) Documents(format model.Format, encoding string) ([]Document, error) {
	whole, err := f.readWhole(encoding)
	if err != nil {
		return nil, err
	}
	check, texts := document.CheckXML, []string{whole}
	byLine := slices.Contains([]string{".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(f.Name)))
	if format == model.JSON {
		check = document.CheckJSON
	}
	if byLine {
		texts = strings.SplitAfter(whole, "\n")
	} else if format == model.JSON && !json.Valid([]byte(whole)) {
		texts = document.SplitJSON(whole)
	}
	var documents []Document
	lines := 0
	for _, text := range texts {
		above := lines
		if lines += strings.Count(text, "\n"); byLine {
			text = strings.TrimSuffix(text, "\n")
		}
		if bare := strings.TrimSpace(text); byLine && bare == "" || format == model.JSON && bare == "null" {
			continue
		}
		flaw := check(text)
		if syntax, ok := errors.AsType[document.SyntaxError](flaw); ok {
			syntax.Line += above
			flaw = syntax
		} else if flaw != nil {
			return nil, flaw
		}
		documents = append(documents, Document{text, flaw})
	}
	return documents, nil
}

func (f *File) readWhole(encoding string) (string, error) {
	// A declaration that can be read as single bytes is not in UTF-16, whatever it says.
	if m := declaredEncoding.FindStringSubmatch(f.Start(200)); m != nil && !strings.HasPrefix(strings.ToLower(m[1]), "utf-16") {
		encoding = m[1]
	}
	w, err := newWindow(f.stream, encoding)
	if err == nil {
		err = w.extend(document.MaxSize + 1)
	}
	if err != nil {
		return "", err
	}
	if !w.eof {
		return "", document.ErrTooLarge
	}
	if before, _, found := strings.Cut(w.text, "\x00"); found {
		return "", EncodingError{1 + lineEnds(before), w.encoding + " text"}
	}
	if len(w.text) < 1<<20 {
		return strings.Clone(w.text), nil // or each small document of an archive would hold on to a whole buffer
	}
	return w.text, nil
}
