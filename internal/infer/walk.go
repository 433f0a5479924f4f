package infer

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/etlgen/etlgen/generator/model"
	"github.com/etlgen/etlgen/internal/document"
)

// node is a JSON value, or an XML element or attribute. The elements of a JSON array are siblings of one name.
type node struct {
	name     string // as a path spells it; empty for a JSON document or an array within an array
	text     string
	isListed bool // it stands in a JSON array
	isNested bool // it is an object, or has elements
}

// visitor is called for each node of a document. A tree of them would need many times the memory of its text.
type visitor interface {
	open(name string)
	close(n node)
}

// walk visits a well-formed document.
func walk(text string, format model.Format, ns namespaces, v visitor) error {
	v.open(wholeFile)
	defer v.close(node{})
	if format == model.XML {
		return walkXML(text, ns, v)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return walkJSON(decoder, "", false, v)
}

// walkJSON visits the next value: the members of an object, or the elements of an array under one name.
func walkJSON(decoder *json.Decoder, name string, isListed bool, v visitor) error {
	token, err := decoder.Token()
	bracket, isNested := token.(json.Delim)
	if bracket != '[' || isListed {
		n := node{isListed: isListed, isNested: isNested}
		if !isNested && token != nil {
			n.text = clip(fmt.Sprint(token))
		}
		v.open(name)
		defer v.close(n)
		name = ""
	}
	for isNested && err == nil && decoder.More() {
		if bracket == '{' {
			token, err = decoder.Token()
			name = jsonStep(fmt.Sprint(token))
		}
		err = cmp.Or(err, walkJSON(decoder, name, bracket == '[', v))
	}
	if isNested && err == nil {
		_, err = decoder.Token()
	}
	return err
}

func jsonStep(key string) string {
	if plainName.MatchString(key) {
		return "." + key
	}
	return `."` + jsonEscapes.Replace(key) + `"`
}

var jsonEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func walkXML(text string, ns namespaces, v visitor) error {
	open := []node{{}}
	return document.WalkXML(text, func(token xml.Token) {
		switch parent := &open[len(open)-1]; t := token.(type) {
		case xml.StartElement:
			parent.isNested = true
			name, attributes := ns.element(t, len(open) == 1)
			v.open(name)
			for _, attribute := range attributes {
				v.open(attribute.name)
				v.close(attribute)
			}
			open = append(open, node{})
		case xml.EndElement:
			v.close(*parent)
			open = open[:len(open)-1]
		case xml.CharData:
			if !parent.isNested && len(parent.text) < longestValue {
				parent.text = clip(parent.text + string(t))
			}
		}
	})
}
