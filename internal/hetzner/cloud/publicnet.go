package cloud

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/lists"
)

// automaticName starts the name of a primary IP that was made for one server.
const automaticName = "primary_ip-"

// Family is a server's public address of one IP version, as declared.
type Family struct {
	Enabled bool
	// IP is a primary IP's id, or 0 for one that comes and goes with the server.
	IP int64
}

// PublicNet is a server's IPv4 and IPv6, in that order.
type PublicNet [2]Family

// Families are the API's names for the members of a [PublicNet].
var Families = [2]string{"ipv4", "ipv6"}

// PublicIPs returns the ids of a server's primary IPs, 0 where it has none.
func PublicIPs(server *schema.Server) [2]int64 {
	return [2]int64{server.PublicNet.IPv4.ID, server.PublicNet.IPv6.ID}
}

func (p PublicNet) named() []int64 { return lists.Without([]int64{p[0].IP, p[1].IP}, 0) }

// Moves reports whether going from one declaration to another changes the
// address of a server that holds the given primary IP.
func (want Family) Moves(was Family, held int64) bool {
	switch {
	case want == was:
		return false
	case !want.Enabled:
		return held != 0
	case want.IP != 0:
		return held != want.IP
	default:
		return held == 0 || held == was.IP
	}
}

func isAutomatic(ip *schema.PrimaryIP) bool {
	return ip.AutoDelete && strings.HasPrefix(ip.Name, automaticName)
}

// UnnameAutomatic drops the addresses that were made for a server. An import cannot tell them from named ones.
func (c *Client) UnnameAutomatic(ctx context.Context, public *PublicNet) error {
	for i, family := range public {
		if family.IP == 0 {
			continue
		}
		ip, err := c.PrimaryIPs.Live(ctx, family.IP)
		if converge.UnlessGone(err) != nil {
			return err
		}
		if err == nil && isAutomatic(ip) {
			public[i].IP = 0
		}
	}
	return nil
}

// movePublicIP changes one family of a stopped server.
func (c *Client) movePublicIP(
	ctx context.Context, live *schema.Server, family int, was, want Family,
) (*schema.Server, error) {
	// An address between two holders belongs to no resource, so this outlasts an interrupt.
	ctx, cancel := converge.Linger(ctx)
	defer cancel()
	if held := PublicIPs(live)[family]; held != 0 {
		if err := c.releasePublicIP(ctx, held, was.Enabled && was.IP == 0); converge.UnlessGone(err) != nil {
			return nil, err
		}
	}
	var err error
	switch {
	case want.Enabled && want.IP != 0:
		err = c.assignPrimaryIP(ctx, want.IP, live.ID)
	case want.Enabled:
		err = c.addPublicIP(ctx, live, family)
	}
	if err != nil {
		return nil, err
	}
	return c.Servers.until(ctx, live.ID, "show its new address", func(live *schema.Server) bool {
		held := PublicIPs(live)[family]
		return (held != 0) == want.Enabled && (want.IP == 0 || !want.Enabled || held == want.IP)
	})
}

// releasePublicIP unassigns an address, and deletes it only if it was made for the server.
func (c *Client) releasePublicIP(ctx context.Context, id int64, unnamed bool) error {
	live, err := c.PrimaryIPs.Live(ctx, id)
	if err == nil {
		err = c.unassignPrimaryIP(ctx, id)
	}
	switch {
	case err != nil || !live.AutoDelete:
		return err
	case unnamed && isAutomatic(live):
		return c.PrimaryIPs.remove(ctx, id)
	default:
		return c.restoreAutoDelete(ctx, id) // The unassign has switched it off.
	}
}

func (c *Client) addPublicIP(ctx context.Context, server *schema.Server, family int) error {
	// The receipt is the server's, and must not learn or lose an id here.
	ctx, _ = converge.WithReceipt(ctx)
	made, err := c.PrimaryIPs.create(ctx, creation[schema.PrimaryIP]{
		name: automaticName + strings.ToLower(rand.Text()),
		body: fields{
			"type": Families[family], "assignee_id": server.ID, "assignee_type": "server", "auto_delete": true,
		},
		settle: c.PrimaryIPs.settle,
	})
	if err != nil {
		return err
	}
	if !heldBy(server.ID)(made) {
		if err := c.assignPrimaryIP(ctx, made.ID, server.ID); err != nil {
			_ = c.PrimaryIPs.remove(ctx, made.ID) // The first error is the one to report.
			return err
		}
	}
	// The random name was for recognising it. This is the one that the API gives a new server's.
	_, err = c.PrimaryIPs.ensure(ctx, made, put[schema.PrimaryIP](fields{"name": automaticName + text(made.ID)}))
	return err
}
