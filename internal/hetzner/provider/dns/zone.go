// Package dns declares zones, their RRSets and single records.
package dns

import (
	"context"
	"math"
	"net/netip"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// ZoneResource declares hcloud_zone.
func ZoneResource() kit.Resource {
	return kit.Resource{
		Name:       "zone",
		Doc:        "A DNS zone.",
		Schema:     zoneSchema,
		Read:       zones.Read,
		Create:     saveZone,
		Update:     saveZone,
		Delete:     zones.Delete,
		Plan:       planZone,
		Import:     zones.Import,
		ImportID:   tfkit.IDForm("$id"),
		List:       zones.List,
		Orphans:    zones.Orphans,
		Protection: "delete_protection",
	}
}

var zoneSchema = tfkit.Schema{
	"id": kit.NumberID, "labels": kit.Labels, "delete_protection": kit.Protection,
	"name": tfkit.String("The domain.").Required().Replaces().Check(tfkit.Length(1, 255),
		tfkit.Matching(`^[a-z0-9-]+(\.[a-z0-9-]+)+$`,
			"must be a domain in lower case with no final dot; provider::hcloud::idna converts other letters")),
	"mode": tfkit.String("`primary` or `secondary`.").Required().Replaces().Check(tfkit.OneOf("primary", "secondary")),
	"ttl":  tfkit.Int("The TTL in seconds of RRSets that have none.").Default(3600).Check(isTTL),
	"primary_nameservers": tfkit.List("Where a secondary zone is transferred from.", tfkit.Nested("", tfkit.Schema{
		"address": kit.Address.Doc("The server's public address.").Required(),
		"port":    tfkit.Int("Its port.").Default(53).Check(kit.IsPort),
		"tsig_algorithm": tfkit.String("The algorithm that signs transfers.").
			Optional().Check(tfkit.OneOf("hmac-md5", "hmac-sha1", "hmac-sha256")),
		"tsig_key": tfkit.String("Its key.").Optional().Secret(),
	})).OptionalComputed().Unordered().Items(1, 0),
	"authoritative_nameservers": tfkit.Nested("Hetzner's name servers.", tfkit.Schema{
		"assigned": tfkit.List("Those to delegate the domain to.", tfkit.String("")).Unordered(),
	}),
	"registrar": tfkit.String("Where the domain is registered."),
}

var isTTL = tfkit.Between(60, math.MaxInt32)

var zones = kit.Kind[schema.Zone]{
	Collection: func(c *cloud.Client) *cloud.Collection[schema.Zone] { return c.Zones },
	Attributes: zoneAttributes,
}

func zoneAttributes(zone *schema.Zone) tfkit.Object {
	return tfkit.Object{
		"mode": zone.Mode, "ttl": zone.TTL, "delete_protection": zone.Protection.Delete, "registrar": zone.Registrar,
		"authoritative_nameservers": tfkit.Object{"assigned": zone.AuthoritativeNameservers.Assigned},
		"primary_nameservers": lists.Each(zone.PrimaryNameservers,
			func(server schema.ZonePrimaryNameserver) tfkit.Object {
				return tfkit.Object{
					"address":        server.Address,
					"port":           server.Port,
					"tsig_algorithm": kit.OrNull(server.TSIGAlgorithm),
					"tsig_key":       kit.OrNull(server.TSIGKey),
				}
			}),
	}
}

func saveZone(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	return zones.Shown(c.SaveZone(ctx, cloud.Zone{
		Named:     kit.Named(change.Object),
		Mode:      change.String("mode"),
		TTL:       change.Int("ttl"),
		Protected: change.Bool("delete_protection"),
		Nameservers: lists.Each(change.Objects("primary_nameservers"),
			func(server tfkit.Object) schema.ZonePrimaryNameserver {
				ip, _ := netip.ParseAddr(server.String("address")) // The schema has checked it.
				return schema.ZonePrimaryNameserver{
					Address:       ip.String(),
					Port:          int(server.Int("port")),
					TSIGAlgorithm: server.String("tsig_algorithm"),
					TSIGKey:       server.String("tsig_key"),
				}
			}),
	}))
}

func planZone(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	mode, servers := change.String("mode"), change.Config.Get("primary_nameservers")
	switch {
	case mode == "primary" && servers != nil && servers != tfkit.Unknown:
		change.Fail("primary_nameservers", "Invalid attribute combination",
			"primary_nameservers is only for the mode secondary.")
	case mode == "secondary" && servers == nil:
		change.Fail("primary_nameservers", "Invalid attribute combination",
			"The mode secondary needs primary_nameservers.")
	case mode == "secondary" && !change.Creating() && !change.Replacing() && change.Changed("ttl"):
		change.Warn("ttl", "The API may refuse to change a secondary zone's TTL",
			"It allowed that in August 2026, and refused it in November. If the apply fails, keep ttl = %d.",
			change.Prior.Int("ttl"))
	}
	return nil
}

// ZoneSources declares hcloud_zone and hcloud_zones.
func ZoneSources() []kit.DataSource {
	return kit.Lookups[schema.Zone]{Kind: zones, Name: "zone", Plural: "zones", Item: zoneSchema}.DataSources()
}
