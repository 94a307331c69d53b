package networks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// What a plan says and prepares when members, addresses and subnets leave a network.

// Topics of the run's notes.
const (
	// serverGoes has the server_id of each server that is deleted or replaced.
	serverGoes = "a server goes"
	// serverLeaves has the server_id, network_id and ip of each network block that is given up in place.
	serverLeaves = "a server leaves its place"
	// subnetGoes has each subnet whose deletion is planned already, and so cannot take more servers off.
	subnetGoes = "a subnet goes"
)

func addressFreed(network int64, ip string) string { return fmt.Sprint("freed ", network, " ", ip) }

// warnIfTaken only warns, since a resource that is planned later may free the address.
func warnIfTaken(
	ctx context.Context, c *cloud.Client, change *tfkit.Change, at string, prior tfkit.Object, want cloud.Attachment,
) {
	had := Attachment(prior)
	if want.Aliases = lists.Without(want.Aliases, had.Aliases...); want.IP == had.IP {
		want.IP = ""
	}
	if want.Network == 0 || want.IP == "" && len(want.Aliases) == 0 || !change.Run.Refreshed() {
		return
	}
	holder := c.HolderOf(ctx, want)
	if holder == nil || isOwn(change.Object, holder) || change.Run.Noted(addressFreed(want.Network, holder.IP)) {
		return
	}
	change.Warn(at, "The address is taken", "%s belongs to %s now. Unless this plan frees it, the apply will fail.",
		holder.IP, holder)
}

// isOwn reports whether a holder is the planned server, the one that it replaces, or the member of a planned link.
func isOwn(planned tfkit.Object, holder *cloud.Holder) bool {
	if _, isServer := planned["server_type"]; isServer {
		return holder.Noun == "server" && (planned.String("name") == holder.Name || planned.Int("id") == holder.ID)
	}
	return planned[strings.ReplaceAll(holder.Noun, " ", "_")+"_id"] == holder.ID
}

// PlanServerRemoval notes that a server goes, and its addresses with it.
func PlanServerRemoval(_ context.Context, _ *cloud.Client, removal *tfkit.Removal) {
	removal.Run.Note(serverGoes, tfkit.Object{"server_id": removal.Prior.Int("id")})
	for _, place := range removal.Prior.Objects("network") {
		removal.Run.Note(addressFreed(Attachment(place).Network, place.String("ip")), nil)
	}
}

// PlanLeaving notes that a server's update gives up the place of one of its network blocks.
func PlanLeaving(ctx context.Context, c *cloud.Client, change *tfkit.Change, place tfkit.Object) {
	server, network, ip := change.Prior.Int("id"), Attachment(place).Network, place.String("ip")
	change.Run.Note(serverLeaves, tfkit.Object{"server_id": server, "network_id": network, "ip": ip})
	change.Run.Note(addressFreed(network, ip), nil)
	warnOfLostTargets(ctx, c, change.Run, change.Report, network, server)
	for _, subnet := range change.Run.Notes(subnetGoes) {
		if !holds(subnet, network, ip) {
			continue
		}
		// With no subnet_id the server may not depend on the subnet, and then both go ahead at once.
		say := change.Warn
		if subnet.Bool("deleted_first") && place.Has("subnet_id") {
			say = change.Fail
		}
		say("network", "A subnet would be deleted before its server has left",
			"The engine deletes the subnet %s before it updates server %q, which cannot work unless the subnet has "+
				"lifecycle { create_before_destroy = true }. Apply that first, "+
				"or keep the subnet until the server has moved.",
			subnet.String("ip_range"), change.Prior.String("name"))
	}
}

func holds(subnet tfkit.Object, network int64, ip string) bool {
	return subnet.Int("network_id") == network && cloud.Contains(kit.RangeOf(subnet, "ip_range"), ip)
}

// warnOfLostTargets warns of the private targets that go when a server leaves a network.
func warnOfLostTargets(
	ctx context.Context, c *cloud.Client, run *tfkit.Run, report tfkit.Report, network, server int64,
) {
	goes := slices.ContainsFunc(run.Notes(serverGoes), func(note tfkit.Object) bool {
		return note.Int("server_id") == server
	})
	if goes || !run.Refreshed() {
		return
	}
	live, _ := c.Servers.Find(ctx, server) // One that cannot be read gets no warning.
	for _, balancer := range cloud.Value(live).LoadBalancers {
		warnOfLostBackends(ctx, c, report, balancer, network, server)
	}
}

// warnOfLostBackends names a load balancer's private targets in a network: one server's, or all for 0.
func warnOfLostBackends(ctx context.Context, c *cloud.Client, report tfkit.Report, id, network, server int64) {
	balancer, err := c.LoadBalancers.Find(ctx, id)
	if err != nil || cloud.BalancerLink(balancer, network) == nil {
		return
	}
	var lost []string
	for _, target := range balancer.Targets {
		if target.UsePrivateIP && (server == 0 || cloud.Value(target.Server).ID == server) {
			backend := cloud.BackendOf(target)
			lost = append(lost, backend.Type+" "+backend.Value)
		}
	}
	if len(lost) > 0 {
		report.Warn("", "A load balancer will lose private targets",
			"The API drops these targets of load balancer %q with the link: %s. Any that this plan does not delete or "+
				"replace come back only with the next apply, unless they have replace_triggered_by on the link. "+
				"To rename a link, use a moved block.", balancer.Name, strings.Join(lost, ", "))
	}
}
