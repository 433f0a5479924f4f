package model

import (
	"encoding/json"
	"reflect"

	"github.com/etlgen/etlgen/generator/tsql"
)

// jsonSchema is the part of JSON Schema, draft 7, that the metadata format needs.
type jsonSchema struct {
	Schema      string                 `json:"$schema,omitempty"`
	Title       string                 `json:"title,omitempty"`
	Description string                 `json:"description,omitempty"`
	Type        string                 `json:"type,omitempty"`
	Enum        []string               `json:"enum,omitempty"`
	Examples    []string               `json:"examples,omitempty"`
	AnyOf       []*jsonSchema          `json:"anyOf,omitempty"`
	Items       *jsonSchema            `json:"items,omitempty"`
	Required    []string               `json:"required,omitempty"`
	Properties  map[string]*jsonSchema `json:"properties,omitempty"`
	Additional  any                    `json:"additionalProperties,omitempty"` // false, or a schema
}

// JSONSchema describes a metadata file to editors. It reads the same structs as the decoder.
func JSONSchema() ([]byte, error) {
	root := schemaOf(reflect.TypeFor[fileSpec](), nil)
	root.Schema, root.Title = "http://json-schema.org/draft-07/schema#", "etlgen metadata"
	text, err := json.MarshalIndent(root, "", "  ")
	return append(text, '\n'), err
}

func schemaOf(t reflect.Type, enum []string) *jsonSchema {
	text := &jsonSchema{Type: "string", Enum: enum}
	switch {
	case t == scalarType:
		// Editors pass TOML's dates and times on as strings.
		return &jsonSchema{AnyOf: []*jsonSchema{text, {Type: "number"}, {Type: "boolean"}}}
	case t == textsType:
		return &jsonSchema{AnyOf: []*jsonSchema{text, {Type: "array", Items: text}}}
	case t == targetColumnType:
		return &jsonSchema{AnyOf: []*jsonSchema{text, schemaOfTable(t)}}
	case isChoice(t):
		choice := &jsonSchema{}
		for _, f := range specFields(t) {
			choice.AnyOf = append(choice.AnyOf, schemaOf(f.typ, f.enum))
		}
		return choice
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem(), enum)
	case reflect.Struct:
		return schemaOfTable(t)
	case reflect.Map:
		return &jsonSchema{Type: "object", Additional: schemaOf(t.Elem(), enum)}
	case reflect.Slice:
		return &jsonSchema{Type: "array", Items: schemaOf(t.Elem(), enum)}
	case reflect.Bool:
		return &jsonSchema{Type: "boolean"}
	case reflect.Int:
		return &jsonSchema{Type: "integer"}
	case reflect.Float64:
		return &jsonSchema{Type: "number"}
	default:
		return text
	}
}

func schemaOfTable(t reflect.Type) *jsonSchema {
	table := &jsonSchema{Type: "object", Properties: map[string]*jsonSchema{}, Additional: false}
	for _, f := range specFields(t) {
		property := schemaOf(f.typ, f.enum)
		property.Description = f.doc
		if f.key == "type" {
			property.Examples = tsql.TypeNames()
		}
		table.Properties[f.key] = property
		if f.required && !f.derived {
			table.Required = append(table.Required, f.key)
		}
	}
	return table
}
