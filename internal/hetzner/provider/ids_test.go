package provider

import (
	"context"
	"testing"

	"github.com/settle/settle/internal/hetzner/provider/addresses"
	"github.com/settle/settle/internal/hetzner/provider/balancers"
	"github.com/settle/settle/internal/hetzner/provider/certificates"
	"github.com/settle/settle/internal/hetzner/provider/dns"
	"github.com/settle/settle/internal/hetzner/provider/firewalls"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/hetzner/provider/networks"
	"github.com/settle/settle/internal/hetzner/provider/storageboxes"
	"github.com/settle/settle/internal/hetzner/provider/volumes"
	"github.com/settle/settle/internal/tfkit"
)

// An import id that is parsed with no request either fails plainly or gives an id that parses to the same.
func FuzzImportIDs(f *testing.F) {
	for _, id := range []string{
		"", "1", "1-2", "1-10.0.0.5/24", "s-1-2001:DB8::1", "1__80", "1__label_selector__a__b", "z.org/@/TXT/a/b",
		"1/2", "-1--1",
	} {
		f.Add(id)
	}
	parsers := []kit.Resource{
		networks.SubnetResource(), networks.RouteResource(), networks.ServerPlaceResource(), addresses.RDNSResource(),
		firewalls.AttachmentResource(), volumes.AttachmentResource(),
		addresses.AssignmentResource(), networks.BalancerPlaceResource(), balancers.ServiceResource(),
		balancers.TargetResource(), dns.RRSetResource(), dns.RecordResource(), storageboxes.SubaccountResource(),
	}
	f.Fuzz(func(t *testing.T, id string) {
		for _, r := range parsers {
			identity, err := r.Import(context.Background(), nil, id)
			if err != nil {
				continue
			}
			for name := range identity {
				if _, known := r.Schema[name]; !known {
					t.Errorf("%s: %q gives the unknown attribute %s", r.Name, id, name)
				}
			}
			if canonical, isText := identity["id"].(string); isText && r.Name != "load_balancer_target" {
				if again, err := r.Import(context.Background(), nil, canonical); err != nil ||
					again["id"] != canonical {
					t.Errorf("%s: %q gives %q, which gives %v, %v", r.Name, id, canonical, again, err)
				}
			}
		}
	})
}

func TestCertificateTimesOfVersion0(t *testing.T) {
	state := tfkit.Object{
		"created": "2021-03-04 05:06:07 +0000 UTC", "not_valid_before": "2021-03-04T00:00:00Z", "not_valid_after": nil,
	}
	certificates.ManagedResource().Upgrade(0, state)
	if state["created"] != "2021-03-04T05:06:07Z" || state["not_valid_before"] != "2021-03-04T00:00:00Z" ||
		state["not_valid_after"] != nil {
		t.Errorf("upgraded to %v", state)
	}
}
