package cloud

import "slices"

// Without returns the items that are not among the others.
func Without[T comparable](items, others []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return slices.Contains(others, item) })
}

// Among returns the items that are among the others.
func Among[T comparable](items, others []T) []T { return Without(items, Without(items, others)) }

// SameMembers compares two lists as sets.
func SameMembers[T comparable](a, b []T) bool { return len(Without(a, b))+len(Without(b, a)) == 0 }

func first[T any](items []T, wanted func(T) bool) *T {
	if i := slices.IndexFunc(items, wanted); i >= 0 {
		return &items[i]
	}
	return nil
}
