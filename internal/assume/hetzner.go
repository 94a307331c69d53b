package assume

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/settle/settle/internal/engine/standin/plugin"
	"github.com/settle/settle/internal/sim/kernel"
)

var digits = regexp.MustCompile(`^\d+$`)

func hetznerMakes(r request) kernel.Want {
	return kernel.Want{Kind: kindOf(r.typeName), Name: r.config.text("name"), Within: r.config.text("network_id")}
}

func hetznerWants(r request) (wants []kernel.Want) {
	r.config.walk(func(block arguments) {
		for _, argument := range slices.Sorted(maps.Keys(block)) {
			for _, value := range block.texts(argument) {
				wants = append(wants, hetznerLink(r, block, argument, value)...)
			}
		}
	})
	if r.step == plugin.Apply && r.name == "managed_certificate" { // It is issued through the domain's zone.
		for _, domain := range r.config.texts("domain_names") {
			if zone, err := publicsuffix.EffectiveTLDPlusOne(strings.TrimPrefix(domain, "*.")); err == nil {
				wants = append(wants, kernel.Want{Kind: "zone", Name: zone})
			}
		}
	}
	if r.step == plugin.Read {
		wants = append(wants, hetznerLookups(r)...)
	}
	return wants
}

func hetznerLink(r request, block arguments, argument, value string) []kernel.Want {
	traits := r.config.traits("location", "server_type", "server_id")
	maps.Copy(traits, block.traits("ip", "ip_range"))
	want := kernel.Want{Kind: r.links[argument], ID: value, Traits: traits}
	if argument == "subnet_id" {
		want.Kind = "network"
		want.ID, traits["ip_range"], _ = strings.Cut(value, "-")
	}
	// A name may belong to an object that this configuration has yet to plan. By the apply, all are known.
	namesAreSafe := r.step != plugin.Plan && (want.Kind == "zone" || want.Kind == "ssh_key" && r.name == "server")
	switch {
	case want.Kind == "" || !digits.MatchString(want.ID) && !namesAreSafe:
		return nil
	case !digits.MatchString(want.ID):
		want.ID, want.Name = "", value
	case argument == "ipv4" || argument == "ipv6":
		traits["type"] = argument
	case want.Kind == "server":
		delete(traits, "server_id")
	}
	joins := want.Kind == "network" && r.name != "network_subnet" && r.name != "network_route"
	if joins && (r.step == plugin.Apply || argument == "subnet_id") {
		return []kernel.Want{want, {Kind: "subnet", Within: want.ID, Traits: traits}}
	}
	return []kernel.Want{want}
}

// hetznerLookups is what a data source must find. A list may be empty, unless an element of it is taken.
func hetznerLookups(r request) []kernel.Want {
	kind, isList := strings.CutSuffix(r.name, "s")
	want := kernel.Want{
		Kind:   strings.TrimPrefix(kind, "zone_"),
		Name:   r.config.text("name"),
		Within: r.config.text("zone"),
		Selector: cmp.Or(r.config.text("with_selector"),
			r.config.text("selector")),
		Traits: r.config.traits("fingerprint", "type"),
	}
	if !isList {
		want.ID = r.config.text("id")
	}
	if want.Kind == "image" && want.ID == "" {
		want.Traits["architecture"] = append(r.config.texts("with_architecture"), "x86")[0]
	}
	isNamed := want.ID+want.Name+want.Selector+want.Traits["fingerprint"] != ""
	if isList && !r.needsOne || !isList && !isNamed || want.Kind == "image" && want.Name != "" {
		return nil
	}
	return []kernel.Want{want}
}
