package infer

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/etlgen/etlgen/internal/ingest"
)

// node is a JSON value, or an XML element or attribute. The elements of a JSON array are siblings of one name.
type node struct {
	name     string // as a path spells it; empty for a JSON document or an array within an array
	text     string
	isListed bool // it stands in a JSON array
	isNested bool // it is an object, or has elements
}

// visitor is told of each node of a document, which is never held in memory as a whole.
type visitor interface {
	open(name string)
	close(n node)
}

// longestToken is the number of bytes of one value. The decoders hold a value in memory, several times over.
const longestToken = 16 << 20

// meter counts what a decoder reads, and fails when the document or one of its values is too large.
type meter struct {
	text                   io.Reader
	total, ofToken, breaks int
	err                    error // that of the text, as opposed to the decoder's own
}

func (m *meter) Read(p []byte) (n int, err error) {
	switch {
	case m.total > ingest.MaxDocument:
		err = ingest.ErrTooLarge
	case m.ofToken > longestToken:
		err = fmt.Errorf("a value is longer than the %d MB that infer looks at; give it a smaller sample", longestToken>>20)
	default:
		n, err = m.text.Read(p[:min(len(p), 64<<10)])
	}
	m.total, m.ofToken, m.breaks = m.total+n, m.ofToken+n, m.breaks+strings.Count(string(p[:n]), "\n")
	if err != nil && !errors.Is(err, io.EOF) {
		m.err = err
	}
	return n, err
}

func notWellFormed(line int, cause any) error {
	return fmt.Errorf("not well-formed on line %d: %v", line, cause)
}

type jsonWalk struct {
	meter   *meter
	decoder *json.Decoder
	visitor visitor
}

// walkJSON visits one document, or any number of them.
func walkJSON(text io.Reader, several bool, v visitor) error {
	m := &meter{text: text}
	w := jsonWalk{m, json.NewDecoder(m), v}
	w.decoder.UseNumber()
	var err error
	for first := true; err == nil && (first && !several || several && w.decoder.More()); first = false {
		v.open(wholeFile)
		err = w.value("", false, 0)
		v.close(node{name: wholeFile})
	}
	if err == nil {
		if _, end := w.decoder.Token(); !errors.Is(end, io.EOF) {
			err = errors.New("there is more after the document's end")
		}
	}
	switch {
	case m.err != nil:
		return m.err
	case err == nil, errors.Is(err, ingest.ErrTooDeep):
		return err
	}
	unread, _ := io.ReadAll(w.decoder.Buffered()) // memory cannot fail
	return notWellFormed(1+m.breaks-strings.Count(strings.TrimLeft(string(unread), " \t\r\n"), "\n"), err)
}

func (w jsonWalk) token() (json.Token, error) {
	w.meter.ofToken = 0
	token, err := w.decoder.Token()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return token, err
}

func (w jsonWalk) value(name string, isListed bool, depth int) error {
	token, err := w.token()
	if err != nil {
		return err
	}
	bracket, isNested := token.(json.Delim)
	if bracket == '[' && !isListed {
		return w.items(bracket, name, depth+1)
	}
	n := node{name: name, isListed: isListed, isNested: isNested}
	w.visitor.open(name)
	if isNested {
		err = w.items(bracket, "", depth+1)
	} else if token != nil {
		n.text = clip(fmt.Sprint(token))
	}
	w.visitor.close(n)
	return err
}

// items visits the members of an object, or the elements of an array under one name.
func (w jsonWalk) items(bracket json.Delim, name string, depth int) error {
	if depth > ingest.MaxNesting {
		return ingest.ErrTooDeep
	}
	for w.decoder.More() {
		if bracket == '{' {
			key, err := w.token()
			if err != nil {
				return err
			}
			name = jsonStep(fmt.Sprint(key))
		}
		if err := w.value(name, bracket == '[', depth); err != nil {
			return err
		}
	}
	_, err := w.token()
	return err
}

func jsonStep(key string) string {
	if plainName.MatchString(key) {
		return "." + key
	}
	return `."` + jsonEscapes.Replace(key) + `"`
}

var jsonEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func walkXML(text io.Reader, ns namespaces, v visitor) error {
	m := &meter{text: text}
	decoder, open := ingest.NewXMLDecoder(m), []node{{name: wholeFile}}
	v.open(wholeFile)
	for len(open) <= ingest.MaxNesting+1 {
		m.ofToken = 0
		token, err := decoder.Token()
		var syntax *xml.SyntaxError
		switch {
		case m.err != nil:
			return m.err
		case errors.Is(err, io.EOF):
			v.close(open[0])
			return nil
		case errors.As(err, &syntax):
			return notWellFormed(syntax.Line, syntax.Msg)
		case err != nil:
			return err
		}
		switch parent := &open[len(open)-1]; t := token.(type) {
		case xml.StartElement:
			parent.isNested = true
			name, attributes := ns.element(t, len(open) == 1)
			v.open(name)
			for _, attribute := range attributes {
				v.open(attribute.name)
				v.close(attribute)
			}
			open = append(open, node{name: name})
		case xml.EndElement:
			v.close(*parent)
			open = open[:len(open)-1]
		case xml.CharData:
			if !parent.isNested && len(parent.text) < longestValue {
				parent.text = clip(parent.text + string(t))
			}
		}
	}
	return ingest.ErrTooDeep
}
