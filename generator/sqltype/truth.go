package sqltype

import "slices"

// DefaultTruth reads a word in lower case as a bit column does that declares no words of its own.
func DefaultTruth(word string) (value, known bool) {
	truths, falsehoods := Reading{}.words()
	value = slices.Contains(truths, word)
	return value, value || slices.Contains(falsehoods, word)
}
