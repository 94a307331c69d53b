package provider_test

import (
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

func TestQueryFilters(t *testing.T) {
	testbed.Run(t, "hcloud", kernel.Options{Seed: 1}, func(b *testbed.Bed) {
		b.Call("POST", "/hcloud/v1/volumes", `{"name": "small", "size": 10, "location": "fsn1"}`)
		b.Call("POST", "/hcloud/v1/volumes", `{"name": "large", "size": 50, "location": "fsn1"}`)
		found, outcome := b.Query("hcloud_volume", `filters = [
			{ field_name = "size", field_value = "50" },
			{ field_name = "delete_protection", field_value = "false" },
		]`)
		if outcome.Succeeds(); len(found) != 1 || found[0].DisplayName != "large" {
			t.Errorf("the query found %+v, want the large volume", found)
		}
		_, outcome = b.Query("hcloud_volume", `filters = [{ field_name = "colour", field_value = "red" }]`)
		outcome.Fails("colour")
	})
}
