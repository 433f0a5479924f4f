package model

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Declaration is one setting of the metadata, with the folder's defaults applied.
type Declaration struct {
	Entity string // such as source.Customer or lookup.Salutation
	Item   string // such as "column Name" or "check BornInFuture"; empty for the entity itself
	Key    string // such as type or load.table
	Value  string
}

type declared struct {
	id   string
	spec reflect.Value
}

// declare keeps a pointer to an entity's spec for Declarations.
func (l *loader) declare(id string, spec any) {
	l.project.declared = append(l.project.declared, declared{id, reflect.ValueOf(spec).Elem()})
}

// Declarations lists every setting that has a value, by entity and then in the order of the format.
func (p *Project) Declarations() []Declaration {
	var all []Declaration
	byID := func(a, b declared) int { return strings.Compare(a.id, b.id) }
	for _, d := range slices.SortedFunc(slices.Values(p.declared), byID) {
		all = flatten(all, Declaration{Entity: d.id}, d.spec)
	}
	return all
}

func flatten(all []Declaration, at Declaration, v reflect.Value) []Declaration {
	under := func(key string) Declaration {
		return Declaration{at.Entity, at.Item, strings.Trim(at.Key+"."+key, "."), ""}
	}
	switch {
	case v.Kind() == reflect.Pointer:
		return flatten(all, at, v.Elem())
	case v.Kind() == reflect.Struct:
		for _, f := range specFields(v.Type()) {
			if field := v.FieldByIndex(f.index); !field.IsZero() {
				all = flatten(all, under(f.key), field)
			}
		}
	case v.Kind() == reflect.Map:
		for _, key := range slices.SortedFunc(v.Seq(), func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) }) {
			all = flatten(all, under(key.String()), v.MapIndex(key))
		}
	case v.Kind() == reflect.Slice && reflect.Indirect(reflect.New(v.Type().Elem())).Kind() == reflect.Struct:
		for i := range v.Len() {
			all = flatten(all, Declaration{Entity: at.Entity, Item: itemName(at.Key, v.Index(i), i)}, v.Index(i))
		}
	case v.Kind() == reflect.Slice:
		items := make([]string, v.Len())
		for i := range items {
			if items[i] = fmt.Sprint(v.Index(i)); v.Index(i).Kind() == reflect.String {
				items[i] = strconv.Quote(items[i])
			}
		}
		at.Value = "[" + strings.Join(items, ", ") + "]"
		all = append(all, at)
	default:
		at.Value = fmt.Sprint(v)
		all = append(all, at)
	}
	return all
}

// itemName names an element of a list of tables by its first key, as in "column Name".
func itemName(list string, item reflect.Value, i int) string {
	name := strconv.Itoa(i + 1)
	switch first := item.FieldByIndex(specFields(item.Type())[0].index); {
	case first.Kind() == reflect.String:
		name = first.String()
	case first.Type() == textsType:
		name = strings.Join(first.Interface().(texts), ", ")
	}
	return strings.TrimSuffix(list, "s") + " " + name
}
