package model

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/etlgen/etlgen/generator/slice"
)

// Declaration is what the metadata says about an entity or one of its items, with the folder's defaults applied.
type Declaration struct {
	Name     string // such as source.Customer, or for an item "column Name" or "check BornInFuture"
	Was      string // its former Name, if it has one
	Settings []Setting
	Items    []Declaration
}

// Setting is a key that has a value, such as type or load.table.
type Setting struct{ Key, Value string }

// Declarations lists the entities by name, and their settings in the order of the format.
func (p *Project) Declarations() (all []Declaration) {
	for id, spec := range sorted(p.specs) {
		kind, _, _ := strings.Cut(id, ".")
		all = append(all, newDeclaration(id, kind+".", spec))
	}
	return all
}

// newDeclaration reads a spec. Its name starts with kind, and so does its former name.
func newDeclaration(name, kind string, spec reflect.Value) Declaration {
	d := Declaration{Name: name}
	if d.add("", spec); d.Was != "" {
		d.Was = kind + d.Was
	}
	return d
}

func (d *Declaration) add(key string, v reflect.Value) {
	under := func(inner string) string { return strings.Trim(key+"."+inner, ".") }
	switch {
	case key == "name": // an item has it in its Name
	case key == "was":
		d.Was = v.String()
	case v.Kind() == reflect.Pointer:
		d.add(key, v.Elem())
	case v.Kind() == reflect.Struct:
		for _, f := range specFields(v.Type()) {
			if field := v.FieldByIndex(f.index); !field.IsZero() {
				d.add(under(f.key), field)
			}
		}
	case v.Kind() == reflect.Map:
		for _, inner := range slices.Sorted(slices.Values(slice.Map(v.MapKeys(), reflect.Value.String))) {
			d.add(under(inner), v.MapIndex(reflect.ValueOf(inner)))
		}
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct:
		for _, item := range v.Seq2() {
			d.addItem(strings.TrimSuffix(key, "s")+" ", item)
		}
	default:
		d.Settings = append(d.Settings, Setting{key, spellSetting(v)})
	}
}

// addItem names an element of a list of tables by its first key, as in "column Name". If that repeats, it gets a number.
func (d *Declaration) addItem(kind string, item reflect.Value) {
	first := item.FieldByIndex(specFields(item.Type())[0].index)
	plain := kind + first.String()
	if columns, isList := first.Interface().(texts); isList {
		plain = kind + strings.Join(columns, ", ")
	}
	name := plain
	for n := 2; slices.ContainsFunc(d.Items, func(other Declaration) bool { return other.Name == name }); n++ {
		name = fmt.Sprintf("%s (%d)", plain, n)
	}
	d.Items = append(d.Items, newDeclaration(name, kind, item))
}

func spellSetting(v reflect.Value) string {
	if v.Kind() != reflect.Slice {
		return fmt.Sprint(v)
	}
	items := make([]string, v.Len())
	for i := range items {
		if items[i] = fmt.Sprint(v.Index(i)); v.Index(i).Kind() == reflect.String {
			items[i] = strconv.Quote(items[i])
		}
	}
	return "[" + strings.Join(items, ", ") + "]"
}
