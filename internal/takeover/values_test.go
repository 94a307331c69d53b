package takeover

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
)

// differences are the places where another value is meant. docs/differences.md has those that are the provider's.
var differences = regexp.MustCompile(strings.Join([]string{
	`^data\.ionoscloud_(gpus|k8s_clusters|autoscaling_group_servers|container_registry_locations)\.\w+\.id$`,
	`^data\.ionoscloud_(mariadb_backups|pg_backups|pg_versions|mongo_user)\.\w+\.id$`,
	`_backups(_v2)?\..*\.(created|earliest_recovery_target_time)$`,
	`\.(partial_match|get_users_data)$`,
	`(ionoscloud_image\.\w+|cdroms\[\d+\])\.size$`,
	`^data\.ionoscloud_s3_bucket_policy\.\w+\.policy$`,
	// Since the first release's recordings, the simulator has more images, and fingerprints in upper case.
	`^hcloud_\w*certificate\.(least|most|managed)\.fingerprint$`,
	`^data\.ionoscloud_location\.\w+\.image_aliases\[`,
}, "|"))

// steadied are the lists that Settle sorts, because the Cloud API's order is not stable.
var steadied = []string{"servers", "image_aliases"}

// readsTheSame refreshes a state of the official provider. An empty plan is not enough there: an attribute or a
// lookup that reads otherwise changes whatever a user has built on it. Settle may only fill in what was empty.
func (p provider) readsTheSame() {
	p.t.Helper()
	theirs := valuesIn(p.stateFile())
	p.run("apply", "-auto-approve", "-refresh-only")
	ours := valuesIn(p.stateFile())
	for _, place := range slices.Sorted(maps.Keys(theirs)) {
		was := theirs[place]
		now, present := ours[place]
		filledIn := present && slices.Contains([]any{"", "<nil>", json.Number("0")}, was)
		if now != was && !filledIn && !differences.MatchString(place) {
			p.t.Errorf("%s: the official provider read %#v, and Settle reads %#v", place, was, now)
		}
	}
}

// collection stands for a list or map itself, so that an empty one differs from null.
const collection = "a collection"

// valuesIn returns all that is not null in a state, by place.
func valuesIn(file string) map[string]any {
	state, values := must(engine.ReadState(file)), map[string]any{}
	for _, instance := range slices.Concat(state.Instances, state.Data) {
		flatten(values, instance.Address, instance.Values)
	}
	return values
}

func flatten(into map[string]any, place string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		into[place] = collection
		for name, member := range value {
			if list, isList := member.([]any); isList && slices.Contains(steadied, name) {
				slices.SortFunc(list, func(a, b any) int { return strings.Compare(identityOf(a), identityOf(b)) })
			}
			flatten(into, place+"."+name, member)
		}
	case []any:
		into[place] = collection
		for i, member := range value {
			flatten(into, fmt.Sprintf("%s[%d]", place, i), member)
		}
	default:
		into[place] = value
	}
}

func identityOf(member any) string { return fmt.Sprint(engine.Texts(member, "id")) }
