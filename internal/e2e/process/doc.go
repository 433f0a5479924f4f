// Package process holds the tests of a deployed process that need Go: real deliveries, random ones against a model,
// wide tables, and the traps that only SQL Server has.
package process
