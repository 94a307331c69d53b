package networks

import (
	"context"
	"net/url"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// MemberSources declares hcloud_network_members.
func MemberSources() []kit.DataSource {
	filter := func(doc string, check tfkit.Check) tfkit.Attr {
		return tfkit.Set(doc, tfkit.String("").Check(check)).Optional()
	}
	return []kit.DataSource{{
		Name: "network_members",
		Doc:  "Lists the servers and load balancers in a network.",
		Schema: tfkit.Schema{
			"network_id": tfkit.Int("The network's id.").Required(),
			"with_type":  filter("Only members of these types.", tfkit.OneOf("server", "load_balancer")),
			"with_status": filter("Only members with one of these statuses.",
				tfkit.OneOf("ok", "attaching", "detaching", "updating", "error")),
			"with_subnet": filter("Only members in the subnets with these ranges.", tfkit.IsRange),
			"members": tfkit.List("The members found.", tfkit.Nested("", tfkit.Schema{
				"id":        tfkit.Int("The id of the server or load balancer."),
				"type":      tfkit.String("`server` or `load_balancer`."),
				"status":    tfkit.String("The status of its attachment."),
				"subnet":    tfkit.String("The range of its subnet."),
				"ip":        tfkit.String("Its address in the network."),
				"alias_ips": tfkit.Set("Its further addresses.", tfkit.String("")),
			})),
		},
		Read: readNetworkMembers,
	}}
}

func readNetworkMembers(ctx context.Context, c *cloud.Client, config tfkit.Object) (tfkit.Object, error) {
	query := url.Values{"type": config.Strings("with_type"), "status": config.Strings("with_status")}
	for _, subnet := range config.Strings("with_subnet") {
		ipRange, _ := tfkit.ParseRange(subnet) // Checked by the schema.
		query.Add("subnet", ipRange.Masked().String())
	}
	members, err := c.NetworkMembers(ctx, config.Int("network_id"), query)
	return tfkit.Object{"members": lists.Each(members, func(m *cloud.NetworkMember) tfkit.Object {
		return tfkit.Object{
			"id":        m.MemberID,
			"type":      m.Type,
			"status":    m.Status,
			"subnet":    m.Subnet,
			"ip":        m.IP,
			"alias_ips": m.AliasIPs,
		}
	})}, err
}
