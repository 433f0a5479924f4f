package main

import (
	"encoding/json"
	"io"

	"github.com/etlgen/etlgen/internal/terminal"
)

// printList prints a list as JSON, or else with write. An empty one gives [], or the line ifEmpty.
func printList[T any](list []T, asJSON bool, write func(io.Writer, []T) error, ifEmpty string) error {
	switch {
	case asJSON:
		return printJSON(append([]T{}, list...))
	case len(list) == 0:
		terminal.Println(ifEmpty)
		return nil
	}
	return write(terminal.Stdout(), list)
}

func printJSON[T any](value T) error {
	encoder := json.NewEncoder(terminal.Stdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
