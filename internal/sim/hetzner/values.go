package hetzner

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// idOrName is a reference that a client may send as a number or a string [spec].
type idOrName string

// UnmarshalJSON takes both forms.
func (k *idOrName) UnmarshalJSON(data []byte) error {
	var id int64
	if string(data) != "null" && json.Unmarshal(data, &id) == nil {
		*k = idOrName(decimal(id))
		return nil
	}
	return json.Unmarshal(data, (*string)(k))
}

// id is 0 for a name.
func (k idOrName) id() int64 {
	id, err := strconv.ParseInt(string(k), 10, 64)
	if err != nil {
		return 0
	}
	return id
}

// nullable tells an absent field from a null one.
type nullable[T any] struct {
	present bool
	value   *T
}

// UnmarshalJSON runs for null too.
func (n *nullable[T]) UnmarshalJSON(data []byte) error {
	n.present = true
	return json.Unmarshal(data, &n.value)
}

// none is the body of a request that takes none.
type none struct{}

// set overwrites a field if the request holds a value for it.
func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func valueOr[T any](value *T, fallback T) T {
	set(&fallback, value)
	return fallback
}

// orNull renders the zero value as null.
func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

// each maps a list. The result is never nil, so it renders as [].
func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// where filters a list into a new one that is never nil.
func where[T any](items []T, keep func(T) bool) []T {
	kept := []T{}
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// first returns the zero value if nothing matches.
func first[T any](items []T, match func(T) bool) (found T) {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return found
}

func without[T comparable](items []T, unwanted T) []T {
	return where(items, func(item T) bool { return item != unwanted })
}

func repeats[T comparable](items []T) bool {
	seen := make(map[T]bool, len(items))
	for _, item := range items {
		seen[item] = true
	}
	return len(seen) < len(items)
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K {
	return append([]K{}, slices.Sorted(maps.Keys(m))...)
}

func oneOf(field, value string, allowed ...string) error {
	if !slices.Contains(allowed, value) {
		return invalidField("Must be one of: "+strings.Join(allowed, ", ")+".", field)
	}
	return nil
}

func between(field string, value, least, most int) error {
	if value < least || value > most {
		return invalidField("Must be between "+strconv.Itoa(least)+" and "+strconv.Itoa(most)+".", field)
	}
	return nil
}

func lengthBetween(field, value string, least, most int) error {
	if n := utf8.RuneCountInString(value); n < least || n > most {
		return invalidField("Length must be between "+strconv.Itoa(least)+" and "+strconv.Itoa(most)+".", field)
	}
	return nil
}

func decimal(id int64) string   { return strconv.FormatInt(id, 10) }
func stamp(t time.Time) string  { return t.UTC().Format(time.RFC3339) }
func spoken(noun string) string { return strings.ReplaceAll(noun, "_", " ") }

// digest stands in for a secret, which the simulator never keeps.
func digest(secret string) string {
	if secret == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:8])
}

func colonHex(sum []byte) string {
	return strings.Join(each(sum, func(b byte) string { return hex.EncodeToString([]byte{b}) }), ":")
}

func (c *call) password() string {
	const letters = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789"
	word := make([]byte, 20)
	for i := range word {
		word[i] = letters[c.env.Rand.IntN(len(letters))]
	}
	return string(word)
}
