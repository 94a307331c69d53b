package check

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
)

func TestAChangeNamesAttributesAndShowsNoSecret(t *testing.T) {
	var change tfjson.Change
	if err := json.Unmarshal([]byte(`{
	  "actions": ["delete", "create"], "replace_paths": [["image"]],
	  "before": {"id": "1", "image": "a", "name": "same", "password": "old", "user_data": "old", "rule": [{"port": "22"}]},
	  "after": {"image": "<b>", "name": "same", "password": "new", "user_data": "new", "rule": [{"port": "23"}]},
	  "after_unknown": {"id": true, "rule": [{}]}, "after_sensitive": {"password": true}
	}`), &change); err != nil {
		t.Fatal(err)
	}
	want := `replace it, because of image
image: "a" -> "<b>"
password: (sensitive value)
rule[0].port: "22" -> "23"
user_data: (sensitive value)
id: "1" -> (known after apply)`
	if diff := cmp.Diff(want, describe(&change)); diff != "" {
		t.Error(diff)
	}
}
