package label

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// selectors says whether each matches the labels env=prod and example.org/empty="".
var selectors = map[string]bool{
	"env": true, "!env": false, "!other": true, "env=prod": true, "env == prod": true, "env=test": false,
	"env!=test": true, "other!=test": false, "env in (test, prod)": true, "env notin (prod)": false,
	"other notin (prod)": true, " env , example.org/empty ,": true, "env in (a,prod),other": false,
}

var badSelectors = []string{
	"", ",", "env=", "env,,a", "env in (a", "env in a)", "env in ()", "a b", "=a", "a=b=c", "!a=b",
}

func TestSelectors(t *testing.T) {
	for text, want := range selectors {
		if s, err := Parse(text); err != nil || s.Matches(Set{"env": "prod", "example.org/empty": ""}) != want {
			t.Errorf("%q: want %t, with error %v", text, want, err)
		}
	}
	for _, text := range badSelectors {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

// FuzzSelector holds that a selector joined to itself parses too, and means the same.
func FuzzSelector(f *testing.F) {
	for _, text := range slices.Concat(slices.Sorted(maps.Keys(selectors)), badSelectors) {
		f.Add(text, "env", "prod")
	}
	f.Fuzz(func(t *testing.T, text, key, value string) {
		s, err := Parse(text)
		if err != nil {
			return
		}
		twice, err := Parse(strings.TrimSuffix(strings.TrimSpace(text), ",") + "," + text)
		if l := (Set{key: value}); err != nil || len(twice) != 2*len(s) || twice.Matches(l) != s.Matches(l) {
			t.Errorf("%q joined to itself gives %v, %v", text, twice, err)
		}
	})
}
