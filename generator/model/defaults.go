package model

import (
	"cmp"
	"path"
	"reflect"
	"regexp"
	"strconv"

	"github.com/etlgen/etlgen/generator/sqltype"
)

// collectDefaults joins the [defaults] of the files of each folder.
func (l *loader) collectDefaults() {
	first := map[string]place{}
	for _, f := range l.files {
		if f.spec.Defaults == nil {
			continue
		}
		folder, at := path.Dir(f.name), place{file: f}.key("defaults")
		for _, field := range specFields(reflect.TypeFor[defaultsSpec]()) {
			if here := at.key(field.key); here.isSet() {
				if other, twice := first[folder+"/"+field.key]; twice {
					l.errorf(here, "%s already sets this for the same folder; keep one", l.where(other))
				}
				first[folder+"/"+field.key] = here
			}
		}
		l.checkSettings(&f.spec.Defaults.readingSpec, &f.spec.Defaults.historySpec, at)
		l.checkStorage(f.spec.Defaults.Storage, at)
		if l.defaults[folder] == nil {
			l.defaults[folder] = &defaultsSpec{}
		}
		inherit(l.defaults[folder], f.spec.Defaults)
	}
}

// defaultsFor joins the defaults of a file's folder with those of the folders above it.
func (l *loader) defaultsFor(f *file) *defaultsSpec {
	joined := &defaultsSpec{Storage: &storageSpec{}}
	for folder := f.name; folder != "."; {
		if folder = path.Dir(folder); l.defaults[folder] != nil {
			inherit(joined, l.defaults[folder])
			inherit(joined.Storage, cmp.Or(l.defaults[folder].Storage, &storageSpec{}))
		}
	}
	return joined
}

// inherit copies from outer each setting that inner does not have.
func inherit[Spec defaultsSpec | readingSpec | historySpec | textFileSpec | storageSpec](inner, outer *Spec) {
	to, from := reflect.ValueOf(inner).Elem(), reflect.ValueOf(outer).Elem()
	for _, f := range specFields(to.Type()) {
		if setting := to.FieldByIndex(f.index); setting.IsZero() {
			setting.Set(from.FieldByIndex(f.index))
		}
	}
}

// or is the value of a setting, or its default.
func or[T any](setting *T, otherwise T) T {
	if setting == nil {
		return otherwise
	}
	return *setting
}

// checkSettings validates settings where they are written, so that a default is not blamed on every column.
func (l *loader) checkSettings(reading *readingSpec, history *historySpec, at place) {
	l.checkReading(reading, at)
	for key, percent := range map[string]*float64{
		"max_deleted_percent": history.MaxDeletedPercent, "max_shrink_percent": history.MaxShrinkPercent,
		"max_rejected_percent": history.MaxRejectedPercent, "max_open_percent": history.MaxOpenPercent,
	} {
		if within := percent == nil || 0 <= *percent && *percent <= 100; !within {
			l.errorf(at.key(key), "must be from 0 to 100")
		}
	}
}

var powerOfTen = regexp.MustCompile(`^10{0,18}$`)

// checkReading drops each setting that it reports, so that no column inherits the mistake.
func (l *loader) checkReading(reading *readingSpec, at place) {
	for _, format := range reading.DateFormat {
		if err := sqltype.CheckDateFormat(format); err != nil {
			l.errorf(at.key("date_format"), "%v", err)
			reading.DateFormat = texts{}
		}
	}
	if err := sqltype.CheckTimeZone(or(reading.TimeZone, "")); err != nil {
		l.errorf(at.key("time_zone"), "%v", err)
		reading.TimeZone = nil
	}
	if year := or(reading.FirstYear, sqltype.DefaultFirstYear); year < 1000 || year > 9900 {
		l.errorf(at.key("first_year"), "must be a year from 1000 to 9900, such as 1930")
		reading.FirstYear = nil
	}
	if !powerOfTen.MatchString(strconv.Itoa(or(reading.DivideBy, 1))) {
		l.errorf(at.key("divide_by"), "must be a power of ten, such as 100; use prepare for another divisor")
		reading.DivideBy = nil
	}
}
