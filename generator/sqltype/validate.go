package sqltype

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/etlgen/etlgen/generator/tsql"
)

// Validate reports the first setting that the column's type cannot work with. The other methods rely on it.
func (r Reading) Validate() error {
	switch r.Type.Family() {
	case tsql.Integer, tsql.Decimal, tsql.Float:
		return r.validateSeparators()
	case tsql.Bit:
		return r.validateWords()
	case tsql.Date, tsql.Time, tsql.DateTime, tsql.DateTimeOffset:
		if err := r.validateFormats(); err != nil {
			return err
		}
		return validateZone(r.zone())
	default:
		return nil
	}
}

func (r Reading) validateSeparators() error {
	switch thousands := r.thousands(); {
	case r.DecimalSeparator != "." && r.DecimalSeparator != ",":
		return fmt.Errorf(`decimal_separator is %q; write "." or ","`, r.DecimalSeparator)
	case thousands != "" && separatorNames[thousands] == "":
		return fmt.Errorf(`thousands_separator is %q; write ".", ",", "'", "_" or " ", or "" for none`, thousands)
	case thousands == r.DecimalSeparator:
		return fmt.Errorf("decimal_separator and thousands_separator are both %q; set one of them to another character", thousands)
	default:
		return nil
	}
}

func (r Reading) validateWords() error {
	truths, falsehoods := r.words()
	for _, word := range slices.Concat(truths, falsehoods) {
		switch {
		case word == "":
			return errors.New("true_values or false_values has a blank word, but blank text is always NULL; remove it")
		case tsql.Length(word) > longest:
			return fmt.Errorf("true_values or false_values has a word of more than %d characters; shorten it", longest)
		case slices.Contains(truths, word) && slices.Contains(falsehoods, word):
			return fmt.Errorf("%q is in both true_values and false_values (letter case does not count); remove it from one", word)
		}
	}
	return nil
}

func (r Reading) validateFormats() error {
	for _, name := range r.DateFormats {
		if err := CheckDateFormat(name); err != nil {
			return err
		}
	}
	names, formats := r.dateFormats()
	if len(formats) < 2 {
		return nil
	}
	type meaning struct {
		name string
		iso  tsql.SQL
	}
	seen := map[string]meaning{}
	for i, f := range formats {
		for _, l := range f.layouts() {
			this := meaning{names[i], l.iso("t")}
			if other, ok := seen[l.pattern]; ok && other.iso != this.iso {
				return fmt.Errorf("the date formats %q and %q read the same text in two ways; keep one", other.name, this.name)
			}
			seen[l.pattern] = this
		}
	}
	return nil
}

// validateZone can only check the form of the name: the list is the server's.
func validateZone(zone string) error {
	if zone == "" || strings.HasPrefix(zone, "UTC") || strings.Contains(zone, " Standard Time") || strings.HasPrefix(zone, "Russia Time Zone ") {
		return nil
	}
	return fmt.Errorf(`time_zone %q is no name in SQL Server's sys.time_zone_info; write one such as "W. Europe Standard Time" or "UTC"`, zone)
}
