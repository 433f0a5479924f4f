package main

import (
	"encoding/json"

	"github.com/etlgen/etlgen/internal/terminal"
)

// printJSON prints a list, which is [] when it is empty.
func printJSON[T any](list []T) error { return printIndented(append([]T{}, list...)) }

func printIndented[T any](value T) error {
	encoder := json.NewEncoder(terminal.Stdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
