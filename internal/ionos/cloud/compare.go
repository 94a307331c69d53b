package cloud

import (
	"encoding/json"
	"maps"
	"net/netip"
	"slices"
	"strings"
)

// secrets are the properties that read back as null and that a log may mask.
var secrets = []string{"imagePassword", "password", "sshKeys", "userData"}

// caseless are the properties whose letter case means nothing.
var caseless = []string{
	"email", "mac", "sourceMac", "availabilityZone", "licenceType", "bus", "algorithm", "action", "direction",
	"protocol", "type", "firewallType", "serverType", "storageType", "cpuFamily", "location",
}

// orderedList is the one list whose order the API keeps and that order matters in.
const orderedList = "httpRules"

// plain brings a value to the form in which answers are decoded, less its secrets.
func plain(value any) any {
	encoded, _ := json.Marshal(value) // Bodies hold JSON types only.
	var decoded any
	_ = json.Unmarshal(encoded, &decoded)
	return tidy("", decoded)
}

func tidy(name string, value any) any {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(name string, _ any) bool { return slices.Contains(secrets, name) })
		for name, nested := range value {
			value[name] = tidy(name, nested)
		}
	case []any:
		for i, item := range value {
			value[i] = tidy("", item)
		}
		if name != orderedList {
			slices.SortFunc(value, func(a, b any) int { return strings.Compare(encode(a), encode(b)) })
		}
	}
	return value
}

func encode(value any) string {
	encoded, _ := json.Marshal(value) // It was decoded from JSON.
	return string(encoded)
}

// fingerprint is equal for values that differ at most in order and secrets.
func fingerprint(value any) string { return encode(plain(value)) }

// heldBy reports whether the entity shows every one of the properties.
func (p Props) heldBy(e Entity) bool {
	sent := AsProps(plain(p))
	if sent["lan"] != nil && len(sent.list("ips")) == 0 { // A NIC that is sent no address picks one.
		delete(sent, "ips")
	}
	return shows("", map[string]any(sent), plain(e.Properties))
}

// differIn reports whether two reads differ in any of the properties.
func (p Props) differIn(a, b Entity) bool {
	for name := range p {
		if fingerprint(Props{name: a.Properties[name]}) != fingerprint(Props{name: b.Properties[name]}) {
			return true
		}
	}
	return false
}

func shows(name string, sent, live any) bool {
	switch sent := sent.(type) {
	case map[string]any:
		for key, value := range sent {
			if !shows(key, value, AsProps(live)[key]) {
				return false
			}
		}
		if name == "autoScaling" && len(sent) == 0 { // This switches it off, and then it reads as zeros.
			return AsProps(live).Number("maxNodeCount") == 0
		}
		// In a map of the user's, a key that was left out must be gone.
		return name != "labels" && name != "annotations" || len(sent) == len(AsProps(live))
	case []any:
		items, _ := live.([]any)
		if name == orderedList {
			return slices.EqualFunc(sent, items, func(a, b any) bool { return shows("", a, b) })
		}
		return len(sent) == len(items) && !slices.ContainsFunc(sent, func(a any) bool {
			return !slices.ContainsFunc(items, func(b any) bool { return shows("", a, b) })
		})
	}
	a, b := text(sent), text(live)
	return a == b || sent == false && live == nil || a == "AUTO" && name == "ipv6CidrBlock" && b != "" ||
		a+"Z" == b || slices.Contains(caseless, name) && strings.EqualFold(a, b) || SameHost(a, b)
}

// SameHost reports whether two texts are one address, where either may lack the prefix length.
func SameHost(a, b string) bool {
	hostA, bitsA, _ := strings.Cut(a, "/")
	hostB, bitsB, _ := strings.Cut(b, "/")
	x, errA := netip.ParseAddr(hostA)
	y, errB := netip.ParseAddr(hostB)
	return errA == nil && errB == nil && x == y && (bitsA == bitsB || bitsA == "" || bitsB == "")
}
