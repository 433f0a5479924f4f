// Package laws tests that a whole process obeys the laws of docs/deliveries.md. A seed draws a small project and a history,
// which reach two databases by different ways. Both must then hold the same.
//
// ETLGEN_LONG=1 runs 200 seeds instead of a few. ETLGEN_SEED=17 runs that one, and prints its project and history even if it passes.
package laws
