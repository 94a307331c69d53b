package cloud

import (
	"context"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"
)

// Zone is a DNS zone as wanted.
type Zone struct {
	Named
	Mode        string
	TTL         int64
	Nameservers []schema.ZonePrimaryNameserver
	Protected   bool
}

// SaveZone creates or updates a zone.
func (c *Client) SaveZone(ctx context.Context, want Zone) (*schema.Zone, error) {
	ttl, primary := fields{"ttl": want.TTL}, want.Mode == "primary"
	body := fields{"mode": want.Mode, "ttl": want.TTL}
	servers := make([]fields, len(want.Nameservers))
	for i, server := range want.Nameservers {
		servers[i] = fields{"address": server.Address, "port": server.Port}.
			with("tsig_algorithm", server.TSIGAlgorithm).with("tsig_key", server.TSIGKey)
	}
	if !primary {
		body["primary_nameservers"] = servers
	}
	return c.Zones.save(ctx, want.ID, creation[schema.Zone]{
		name: want.Name, labels: want.Labels, body: body, shows: fields{"mode": want.Mode}, settle: c.Zones.settle,
	},
		when(want.ID == 0, c.Zones.waitTo("be set up", func(live *schema.Zone) bool {
			return live.Status != "updating"
		})),
		put[schema.Zone](fields{"labels": want.Labels}),
		setting[schema.Zone]("change_ttl", ttl, ttl),
		when(!primary, setting[schema.Zone]("change_primary_nameservers", fields{"primary_nameservers": servers},
			fields{"primary_nameservers": want.Nameservers})),
		protect[schema.Zone](want.Protected),
	)
}
