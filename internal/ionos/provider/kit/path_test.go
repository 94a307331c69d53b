package kit

import (
	"strings"
	"testing"
)

// An import id either fails plainly or names one server: no id is blank, and none adds to the path or climbs out of it.
func FuzzImportIDs(f *testing.F) {
	for _, id := range []string{"", "a/b", "de/fra:a/b", "a/b/c", " a / b\r\n", "a/ ", "../..", "a/b?depth=9",
		"a/b/c/d", "de/fra/2:a/b"} {
		f.Add(id)
	}
	f.Fuzz(func(t *testing.T, id string) {
		o, err := ServerPath.Parse(id, "[nic_id]")
		if err != nil {
			return
		}
		if o.String("datacenter_id") == "" || o.String("server_id") == "" {
			t.Errorf("%q gives a blank id: %v", id, o)
		}
		filled := ServerPath.Of(o)
		if strings.Count(filled, "/") != 4 || strings.ContainsAny(filled, "?# ") ||
			strings.Contains(filled+"/", "/../") {
			t.Errorf("%q gives the path %s", id, filled)
		}
	})
}
