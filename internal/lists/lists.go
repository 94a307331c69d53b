// Package lists holds the operations on slices that the standard library lacks. None
// changes its argument, and none returns a nil slice, which JSON would show as null.
package lists

import "slices"

// Each converts every item.
func Each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Where is the items that pass a test.
func Where[T any](items []T, keep func(T) bool) []T {
	kept := []T{}
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// First is the first item that passes a test, or the zero value.
func First[T any](items []T, match func(T) bool) (found T) {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return found
}

// Without is the items that are not among the others.
func Without[T comparable](items []T, others ...T) []T {
	return Where(items, func(item T) bool { return !slices.Contains(others, item) })
}

// Among is the items that are also among the others.
func Among[T comparable](items, others []T) []T {
	return Where(items, func(item T) bool { return slices.Contains(others, item) })
}

// ContainsAll tells whether every wanted item is there.
func ContainsAll[T comparable](items, wanted []T) bool { return len(Without(wanted, items...)) == 0 }

// SameMembers compares as sets: order and repeats do not count.
func SameMembers[T comparable](a, b []T) bool { return ContainsAll(a, b) && ContainsAll(b, a) }
