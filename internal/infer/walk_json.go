package infer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/etlgen/etlgen/internal/document"
)

type jsonWalk struct {
	meter   *meter
	decoder *json.Decoder
	visitor visitor
}

// walkJSON visits one document, or any number of them.
func walkJSON(text io.Reader, v visitor) error {
	m := &meter{text: text, depth: &document.JSONDepth{}}
	w := jsonWalk{m, json.NewDecoder(m), v}
	w.decoder.UseNumber()
	var err error
	for first := true; err == nil && (first || w.decoder.More()); first = false {
		v.open(wholeFile)
		err = w.value("", false)
		v.close(node{name: wholeFile})
	}
	if err == nil {
		if _, end := w.decoder.Token(); !errors.Is(end, io.EOF) {
			err = errors.New("there is more text after the end of the document")
		}
	}
	if m.err != nil || err == nil {
		return m.err
	}
	unread, _ := io.ReadAll(w.decoder.Buffered()) // reading memory cannot fail
	line := 1 + m.breaks - strings.Count(strings.TrimLeft(string(unread), " \t\r\n"), "\n")
	return document.SyntaxError{Line: line, Reason: err.Error()}
}

func (w jsonWalk) token() (json.Token, error) {
	w.meter.ofToken = 0
	token, err := w.decoder.Token()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return token, err
}

func (w jsonWalk) value(name string, isListed bool) error {
	token, err := w.token()
	if err != nil {
		return err
	}
	bracket, isNested := token.(json.Delim)
	if bracket == '[' && !isListed {
		return w.items(bracket, name)
	}
	if token == nil && name == "" && !isListed {
		return nil // a null in place of a document
	}
	n := node{name: name, isListed: isListed, isNested: isNested}
	w.visitor.open(name)
	if isNested {
		err = w.items(bracket, "")
	} else if token != nil {
		n.text = clip(fmt.Sprint(token))
	}
	w.visitor.close(n)
	return err
}

// items visits the members of an object, or the elements of an array under one name.
func (w jsonWalk) items(bracket json.Delim, name string) error {
	for w.decoder.More() {
		if bracket == '{' {
			key, err := w.token()
			if err != nil {
				return err
			}
			name = jsonStep(fmt.Sprint(key))
		}
		if err := w.value(name, bracket == '['); err != nil {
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
