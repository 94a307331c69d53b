package engine

import (
	"runtime"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
)

// Without drops the variables whose names start with one of the prefixes.
func Without(env []string, prefixes ...string) []string {
	return lists.Where(env, func(pair string) bool {
		return !slices.ContainsFunc(prefixes,
			func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(pair), prefix) })
	})
}

// Only keeps the variables whose names start with a prefix.
func Only(env []string, prefix string) []string { return lists.Without(env, Without(env, prefix)...) }

// Getenv reads a list of NAME=value pairs, in which the last of a name counts.
func Getenv(env []string, name string) string {
	for _, pair := range slices.Backward(env) {
		if key, value, _ := strings.Cut(pair,
			"="); key == name ||
			runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}
