package ingest

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
)

// Document is the decoded text of a JSON or XML document.
type Document struct {
	Text string
	// Flaw says where it is not well-formed. It is delivered all the same: the run logs it, as it does
	// with the documents of other tools, but the server does not tell the place.
	Flaw error
}

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)["']`)

// HasDocumentLines reports whether each line of a file is a document, as its name says.
func (f *File) HasDocumentLines() bool {
	extension := strings.ToLower(filepath.Ext(f.Name))
	return extension == ".jsonl" || extension == ".ndjson"
}

// Documents decodes an unpacked JSON or XML file. That is one document, or one a line in a .jsonl or .ndjson file.
func (f *File) Documents(format model.Format, encoding string) ([]Document, error) {
	text, err := f.readWhole(encoding)
	if err != nil {
		return nil, err
	}
	texts := []string{text}
	byLine := f.HasDocumentLines()
	if byLine {
		texts = strings.Split(text, "\n")
	}
	var documents []Document
	for i, text := range texts {
		if byLine && strings.TrimSpace(text) == "" {
			continue
		}
		inspect := inspectJSON
		if format == model.XML {
			inspect = inspectXML
		}
		depth, offset, flaw := inspect(text)
		if depth > MaxNesting {
			return nil, ErrTooDeep
		}
		if flaw != nil {
			flaw = fmt.Errorf("not well-formed on line %d: %w", i+1+lineEnds(text[:max(offset-1, 0)]), flaw)
		}
		documents = append(documents, Document{text, flaw})
	}
	return documents, nil
}

// DocumentText streams the decoded text of a JSON or XML file.
func (f *File) DocumentText(encoding string) (io.Reader, error) { return f.documentWindow(encoding) }

func (f *File) documentWindow(encoding string) (*window, error) {
	// A declaration that can be read as single bytes is not in UTF-16, whatever it says.
	if m := declaredEncoding.FindStringSubmatch(f.Start(200)); m != nil && !strings.HasPrefix(strings.ToLower(m[1]), "utf-16") {
		encoding = m[1]
	}
	return newWindow(f.stream, encoding)
}

func (f *File) readWhole(encoding string) (string, error) {
	w, err := f.documentWindow(encoding)
	if err == nil {
		err = w.extend(MaxDocument + 1)
	}
	if err != nil {
		return "", err
	}
	if !w.eof {
		return "", ErrTooLarge
	}
	if before, _, found := strings.Cut(w.text, "\x00"); found {
		return "", EncodingError{1 + lineEnds(before), w.encoding + " text"}
	}
	if len(w.text) < 1<<20 {
		return strings.Clone(w.text), nil // or each small document of an archive would hold on to a whole buffer
	}
	return w.text, nil
}

// ErrTooDeep says that a document has more than MaxNesting levels.
var ErrTooDeep = fmt.Errorf("the document is nested deeper than the limit of %d levels", MaxNesting)

// ErrTooLarge says that a document has more than MaxDocument bytes.
var ErrTooLarge = fmt.Errorf("the document is larger than the limit of %d MB; deliver it as several files", MaxDocument>>20)

// jsonNesting is the depth of a text that need not be well-formed. Past its limit, ISJSON raises an error.
func jsonNesting(text string) (deepest int) {
	depth, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"' || c == '\n':
			inString = !inString && c == '"'
		case inString && c == '\\':
			i++
		case inString:
		case c == '[' || c == '{':
			depth++
			deepest = max(deepest, depth)
		case c == ']' || c == '}':
			depth--
		}
	}
	return deepest
}

func inspectJSON(text string) (depth, offset int, flaw error) {
	var syntax *json.SyntaxError
	if errors.As(json.Unmarshal([]byte(text), &struct{}{}), &syntax) {
		offset, flaw = int(syntax.Offset), syntax
	}
	return jsonNesting(text), offset, flaw
}

func inspectXML(text string) (deepest, offset int, flaw error) {
	decoder, depth := NewXMLDecoder(strings.NewReader(text)), 0
	for deepest <= MaxNesting && flaw == nil {
		var token xml.Token
		switch token, flaw = decoder.Token(); token.(type) {
		case xml.StartElement:
			depth++
			deepest = max(deepest, depth)
		case xml.EndElement:
			depth--
		}
	}
	var syntax *xml.SyntaxError
	switch {
	case errors.As(flaw, &syntax):
		flaw = errors.New(syntax.Msg)
	case deepest == 0:
		flaw = errors.New("there is no element")
	case errors.Is(flaw, io.EOF):
		flaw = nil
	}
	return deepest, int(decoder.InputOffset()), flaw
}

// NewXMLDecoder reads a document that is already decoded, whatever encoding it declares.
func NewXMLDecoder(text io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(text)
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return decoder
}
