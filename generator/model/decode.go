package model

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/etlgen/etlgen/generator/slice"
)

// specField is one key of a spec struct, or one choice of an `either` struct.
type specField struct {
	key      string
	index    []int
	typ      reflect.Type
	doc      string
	enum     []string
	required bool
	either   bool
	derived  bool // a target with a source need not have it
}

var (
	fieldCache sync.Map
	textsType  = reflect.TypeFor[texts]()
	scalarType = reflect.TypeFor[scalar]()
	targetType = reflect.TypeFor[targetSpec]()
	// A plain name stands for a target's column that has no other key.
	targetColumnType = reflect.TypeFor[targetColumnSpec]()
)

// specFields lists the keys of a spec struct, those of embedded structs included.
func specFields(t reflect.Type) []specField {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]specField)
	}
	var fields []specField
	for _, f := range reflect.VisibleFields(t) {
		field := specField{key: f.Tag.Get("toml"), index: f.Index, typ: f.Type, doc: f.Tag.Get("doc")}
		_, field.required = f.Tag.Lookup("required")
		field.derived = f.Tag.Get("required") == "unless source" && (t == targetType || t == targetColumnType)
		_, field.either = f.Tag.Lookup("either")
		if enum := f.Tag.Get("enum"); enum != "" {
			field.enum = strings.Split(enum, "|")
		}
		if field.key != "" || field.either {
			fields = append(fields, field)
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

func isChoice(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && len(specFields(t)) > 0 && specFields(t)[0].either
}

// decode stores a parsed TOML value in a spec and reports everything that does not fit.
func (l *loader) decode(value any, into reflect.Value, enum []string, at place) {
	if !fits(value, into.Type()) {
		l.errorf(at, "must be %s", describe(into.Type()))
		l.undecoded[at.path()] = true
		return
	}
	if name, isName := value.(string); isName && into.Type() == targetColumnType {
		value = map[string]any{"name": name}
	}
	switch t := into.Type(); {
	case t == scalarType:
		into.SetString(spell(value))
	case t.Kind() == reflect.Pointer:
		into.Set(reflect.New(t.Elem()))
		l.decode(value, into.Elem(), enum, at)
	case isChoice(t):
		fields := specFields(t)
		choice := fields[slices.IndexFunc(fields, func(f specField) bool { return fits(value, f.typ) })]
		l.decode(value, into.FieldByIndex(choice.index), choice.enum, at)
	case t.Kind() == reflect.Struct:
		l.decodeTable(value.(map[string]any), into, at)
	case t.Kind() == reflect.Map:
		into.Set(reflect.MakeMap(t))
		for key, item := range value.(map[string]any) {
			element := reflect.New(t.Elem()).Elem()
			l.decode(item, element, enum, at.key(key))
			if element.Kind() != reflect.Pointer || !element.IsNil() {
				into.SetMapIndex(reflect.ValueOf(key), element)
			}
		}
	case t.Kind() == reflect.Slice:
		items := reflect.ValueOf(value)
		if items.Kind() == reflect.String {
			items = reflect.ValueOf([]any{value})
		}
		into.Set(reflect.MakeSlice(t, items.Len(), items.Len()))
		for i := range items.Len() {
			l.decode(items.Index(i).Interface(), into.Index(i), enum, at.index(i))
		}
	default:
		into.Set(reflect.ValueOf(value).Convert(t))
		if text, isText := value.(string); isText && enum != nil && !slices.Contains(enum, text) {
			l.errorf(at, "unknown value %q%s", text, nearest(text, enum))
			l.undecoded[at.path()] = true
		}
	}
}

func (l *loader) decodeTable(table map[string]any, into reflect.Value, at place) {
	fields := specFields(into.Type())
	for _, f := range fields {
		if value, ok := table[f.key]; ok {
			l.decode(value, into.FieldByIndex(f.index), f.enum, at.key(f.key))
		} else if f.required && (!f.derived || !at.entity().key("source").isSet()) {
			l.errorf(at, "%s is missing. %s", f.key, f.doc)
			l.undecoded[at.key(f.key).path()] = true
		}
	}
	keys := slice.Map(fields, func(f specField) string { return f.key })
	for key := range table {
		if !slices.Contains(keys, key) {
			l.errorf(at.key(key), "unknown key%s", nearest(key, keys))
		}
	}
}

// fits reports whether a TOML value is of the kind that t holds.
func fits(value any, t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		return fits(value, t.Elem())
	}
	if isChoice(t) {
		return slices.ContainsFunc(specFields(t), func(f specField) bool { return fits(value, f.typ) })
	}
	switch value.(type) {
	case string:
		return t.Kind() == reflect.String || t == textsType || t == targetColumnType
	case bool:
		return t.Kind() == reflect.Bool || t == scalarType
	case int64:
		return t.Kind() == reflect.Int || t.Kind() == reflect.Float64 || t == scalarType
	case float64:
		return t.Kind() == reflect.Float64 || t == scalarType
	case time.Time, toml.LocalDate, toml.LocalTime, toml.LocalDateTime:
		return t == scalarType
	case map[string]any:
		return t.Kind() == reflect.Struct || t.Kind() == reflect.Map
	default:
		return t.Kind() == reflect.Slice
	}
}

func describe(t reflect.Type) string {
	switch {
	case t == scalarType:
		return "a string, number, boolean, date or time"
	case t == textsType:
		return "a string or a list of strings"
	case t.Kind() == reflect.Pointer:
		return describe(t.Elem())
	case isChoice(t):
		return strings.Join(slice.Map(specFields(t), func(f specField) string { return describe(f.typ) }), " or ")
	}
	return map[reflect.Kind]string{
		reflect.String: "a string in quotes", reflect.Bool: "true or false", reflect.Int: "a whole number",
		reflect.Float64: "a number", reflect.Struct: "a table", reflect.Map: "a table",
		reflect.Slice: "a list, as in [...] or under [[double brackets]]",
	}[t.Kind()]
}

func spell(value any) string {
	switch v := value.(type) {
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case time.Time:
		return v.Format("2006-01-02T15:04:05.9999999-07:00")
	default:
		return fmt.Sprint(v)
	}
}
