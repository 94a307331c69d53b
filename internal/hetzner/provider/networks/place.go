package networks

import (
	"context"
	"errors"
	"net/netip"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// placeSchema is a place in a network, for a server or a load balancer.
var placeSchema = tfkit.Schema{
	"network_id": tfkit.Int("The network's id. With no `subnet_id` or `ip`, the API picks the last subnet.").
		OptionalComputed().RefersTo("hcloud_network"),
	"subnet_id": tfkit.String("The id of the subnet that the address must come from.").
		Optional().RefersTo("hcloud_network_subnet").Same(sameSubnet).
		Check(tfkit.OrEmpty(tfkit.Text(func(id string) error {
			if _, _, err := parsePartID(id); err != nil {
				return errors.New("must be a subnet's id, such as 123-10.0.1.0/24")
			}
			return nil
		}))),
	"ip": kit.Address.Doc("The address. Default: the lowest free one.").OptionalComputed(),
}

// ServerPlaceSchema is a server's place, in its network block or in hcloud_server_network.
var ServerPlaceSchema = placeSchema.With(tfkit.Schema{
	"alias_ips": tfkit.Set("Further addresses. Left alone unless set, so that a cluster can move them.", kit.Address).
		Link().Items(0, 5),
	"mac_address": tfkit.String("The interface's MAC address."),
})

// ShowLink maps a server's place.
func ShowLink(link schema.ServerPrivateNet) tfkit.Object {
	return tfkit.Object{
		"network_id": link.Network, "ip": link.IP, "alias_ips": link.AliasIPs, "mac_address": link.MACAddress,
	}
}

func sameSubnet(a, b string) bool {
	networkA, rangeA, errA := parsePartID(a)
	networkB, rangeB, errB := parsePartID(b)
	return errA == nil && errB == nil && networkA == networkB && rangeA == rangeB
}

// Attachment reads a place, as far as it is known.
func Attachment(place tfkit.Object) cloud.Attachment {
	want := cloud.Attachment{Network: place.Int("network_id"), IP: place.String("ip")}
	if network, subnet, err := parsePartID(place.String("subnet_id")); err == nil {
		want.Network, want.Subnet = network, subnet
	}
	if aliases, has := place["alias_ips"]; has && aliases != nil && aliases != tfkit.Unknown {
		want.Aliases = place.Strings("alias_ips")
	}
	return want
}

// PlanPlace checks a place and amends its plan. It reports whether the address changes.
func PlanPlace(
	ctx context.Context, c *cloud.Client, change *tfkit.Change, at string, prior, config, planned tfkit.Object,
) (moves bool) {
	want := Attachment(config)
	switch {
	case !config.Has("network_id") && !config.Has("subnet_id"):
		change.Fail(at, "Invalid attribute combination", "One of network_id and subnet_id must be set.")
	case config.Int("network_id") != 0 && config.Int("network_id") != want.Network:
		change.Fail(at, "Invalid attribute combination",
			"subnet_id %q does not belong to network_id %d. One of the two is enough.", config.String("subnet_id"),
			config.Int("network_id"))
	case want.IP != "" && want.Subnet.IsValid() && !cloud.Contains(want.Subnet, want.IP):
		change.Fail(at, "The address is not in the subnet", "ip %s lies outside %s.", want.IP, want.Subnet)
	}
	if want.IP != "" || len(want.Aliases) > 0 {
		network := networkRange(ctx, c, want.Network)
		for _, ip := range append(want.Aliases, want.IP) {
			checkAddress(change, at, network, want.Subnet, ip)
		}
		warnIfTaken(ctx, c, change, at, prior, want)
	}
	if config.Null("network_id") {
		if planned["network_id"] = want.Network; want.Network == 0 {
			planned["network_id"] = tfkit.Unknown
		}
	}
	if prior == nil ||
		config.Known("network_id", "subnet_id", "ip") && want.Network == Attachment(prior).Network &&
			want.Accepts(prior.String("ip")) {
		if config.Null("subnet_id") && Attachment(prior).Accepts(prior.String("ip")) {
			planned["subnet_id"] = prior.Get("subnet_id") // To stop naming the subnet changes nothing.
		}
		return false
	}
	for _, name := range []string{"ip", "mac_address", "alias_ips"} {
		if value, has := config[name]; has && value == nil {
			planned[name] = tfkit.Unknown
		}
	}
	return true
}

// checkAddress fails the plan for an address that the API keeps for itself.
func checkAddress(change *tfkit.Change, at string, network, subnet netip.Prefix, ip string) {
	const publicGateway = "172.31.1.1"
	address, err := netip.ParseAddr(ip)
	switch {
	case err != nil:
	case ip == publicGateway, network.IsValid() && address == network.Addr().Next():
		change.Fail(at, "The address is a gateway's",
			"%s is reserved for Hetzner's gateway, as is the first address of every network. Choose another, "+
				"such as %s.", ip, address.Next())
	case subnet.Contains(address) && (address == subnet.Addr() || !subnet.Contains(address.Next())):
		change.Fail(at, "The address is reserved",
			"%s is the first or last address of %s, and neither can be used.", ip, subnet)
	case !address.IsPrivate() || !address.Is4():
		change.Fail(at, "The address is not in the network", "%s is no private IPv4 address.", ip)
	case network.IsValid() && !network.Contains(address):
		change.Warn(at, "The address is not in the network",
			"The network's range is %s now. Unless this plan extends it, the API will refuse %s.", network, ip)
	}
}

// AdoptSubnet takes the configured subnet as that of an imported place whose address lies in it.
func AdoptSubnet(imported, config tfkit.Object) tfkit.Object {
	if want := Attachment(config); want.Subnet.IsValid() && want.Network == imported.Int("network_id") &&
		cloud.Contains(want.Subnet, imported.String("ip")) {
		return imported.With(tfkit.Object{"subnet_id": config.String("subnet_id")})
	}
	return imported
}

// restOfPlace lets a new resource take over a place only if it would accept it as it is.
func restOfPlace(old, next tfkit.Object) tfkit.Object {
	was, want := Attachment(old), Attachment(next)
	aliasesAgree := want.Aliases == nil || len(was.Aliases) == 0 || lists.SameMembers(was.Aliases, want.Aliases)
	if want.Accepts(was.IP) && aliasesAgree {
		return nil
	}
	return old
}

// exportPlace puts a place after its subnet. The official provider does not import subnet_id.
func exportPlace(ctx context.Context, c *cloud.Client, draft *tfkit.Draft) error {
	network, err := c.Networks.Find(ctx, draft.Int("network_id"))
	if err != nil {
		return err
	}
	for _, subnet := range network.Subnets {
		if prefix, _ := tfkit.ParseRange(subnet.IPRange); cloud.Contains(prefix, draft.String("ip")) {
			draft.Follow(cloud.PartID(network.ID, subnet.IPRange), "hcloud_network_subnet")
		}
	}
	return nil
}
