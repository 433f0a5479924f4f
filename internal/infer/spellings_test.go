package infer

import (
	"fmt"
	"strings"
	"testing"
)

func TestSpellings(t *testing.T) {
	const text = `type = "nvarchar(20)" }`
	for values, want := range map[string]string{
		"310,50-|12,00":                 `type = "decimal(19,2)", decimal_separator = ",", negative = ["trailing"] }`,
		"$20.00|($1,310.40)|(33.10)":    `type = "decimal(19,2)", thousands_separator = ",", negative = ["brackets"], symbols = ["$"] }`,
		"-1.400,00 €|12,99 €":           `type = "decimal(19,2)", decimal_separator = ",", thousands_separator = ".", symbols = ["€"] }`,
		"1.5%|19%":                      `type = "decimal(19,4)", symbols = ["%"], divide_by = 100 }`,
		"1.5%|0.19":                     text,
		"$5|€5":                         text,
		"(1)|(2)":                       text,
		"-7,00-|1,00":                   text,
		"February 18, 2024|May 1, 2024": `type = "date", date_format = "MMMM d, yyyy" }`,
		"3. März 2024 10:30":            `type = "datetime2(0)", date_format = "d. MMMM yyyy" }`,
		"03-Okt-2024":                   `type = "date", date_format = "dd-MMM-yyyy" }`,
	} {
		content := "id;v\n"
		for i, value := range strings.Split(values, "|") {
			content += fmt.Sprintf("%d;%s\n", i+1, value)
		}
		expectParts(t, "a.csv", content, want)
	}
}
