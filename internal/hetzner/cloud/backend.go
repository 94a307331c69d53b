package cloud

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"strconv"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// Backend is a load balancer's target.
type Backend struct {
	// Type is "server", "label_selector" or "ip", and Value the id, selector or address.
	Type, Value string
	Private     bool
}

// BackendOf reads a target.
func BackendOf(target schema.LoadBalancerTarget) Backend {
	value := Value(target.LabelSelector).Selector + Value(target.IP).IP
	if target.Server != nil {
		value = text(target.Server.ID)
	}
	return Backend{Type: target.Type, Value: value, Private: target.UsePrivateIP}
}

// In returns the target of a balancer that this one stands for, or nil.
func (b Backend) In(balancer *schema.LoadBalancer) *schema.LoadBalancerTarget {
	address, _ := netip.ParseAddr(b.Value) // Only an ip target is one.
	return first(balancer.Targets, func(target schema.LoadBalancerTarget) bool {
		live := BackendOf(target)
		return live.Type == b.Type && (live.Value == b.Value || b.Type == "ip" && live.Value == address.String())
	})
}

// ID is the target's id in the state, as the official provider forms it.
func (b Backend) ID(balancer int64) string {
	switch digest := sha256.Sum256([]byte(b.Value)); b.Type {
	case "server":
		return fmt.Sprintf("lb-srv-tgt-%s-%d", b.Value, balancer)
	case "ip":
		return fmt.Sprintf("lb-ip-tgt-%x-%d", digest, balancer)
	default:
		return fmt.Sprintf("lb-label-selector-tgt-%x-%d", digest, balancer)
	}
}

// ImportID is the id by which the target is imported.
func (b Backend) ImportID(balancer int64) string {
	return fmt.Sprintf("%d__%s__%s", balancer, b.Type, b.Value)
}

func (b Backend) body() fields {
	switch b.Type {
	case "server":
		return fields{"type": b.Type, b.Type: fields{"id": idOrName(b.Value)}}
	case "ip":
		return fields{"type": b.Type, b.Type: fields{"ip": b.Value}}
	default:
		return fields{"type": b.Type, b.Type: fields{"selector": b.Value}}
	}
}

func (b Backend) add() action[schema.LoadBalancer] {
	return action[schema.LoadBalancer]{
		name: "add_target", body: b.body().with("use_private_ip", b.Private),
		done: func(live *schema.LoadBalancer) bool { return b.In(live) != nil },
	}
}

func (b Backend) remove() action[schema.LoadBalancer] {
	return action[schema.LoadBalancer]{
		name: "remove_target", body: b.body(), done: func(live *schema.LoadBalancer) bool { return b.In(live) == nil },
	}
}

// What a target may have to wait for, since the same run can make it.
const (
	noNetwork     = "a load balancer that is in no network yet"
	serverOutside = "a server that is not in the load balancer's network yet"
	notPublic     = "the load balancer's disabled public interface"
)

// unattached lets a target wait for the attachments that the same run makes. They
// need the balancer's lock, so the wait is outside it.
func unattached(_ context.Context, err error) string {
	switch {
	case refused(err, "load_balancer_not_attached_to_network"):
		return noNetwork
	case refused(err, "resolve_cloud_private_targets_error", "server_not_attached_to_network"),
		says(err, "not attached"):
		return serverOutside
	case refused(err, "network_has_no_vswitch_subnet", "ip_not_in_vswitch_subnet"):
		return "the lack of a vSwitch subnet for the address"
	case refused(err, "load_balancer_public_interface_disabled"):
		return notPublic
	default:
		return ""
	}
}

// server is the id of a target's server, or 0 for another type.
func (b Backend) server() (id int64) {
	if b.Type == "server" {
		id, _ = strconv.ParseInt(b.Value, 10, 64)
	}
	return id
}

// watchRoute watches all that lies between a balancer and a target.
func (c *Client) watchRoute(ctx context.Context, id int64, to Backend) {
	c.LoadBalancers.watch(ctx, id)
	c.Servers.watch(ctx, to.server())
	live, _ := c.LoadBalancers.seen.Peek(id)
	for _, link := range Value(live).PrivateNet {
		c.Networks.watch(ctx, link.Network)
	}
}

// AddBackend adds a target.
func (c *Client) AddBackend(ctx context.Context, id int64, want Backend) (live *schema.LoadBalancer, err error) {
	err = c.patiently(ctx, unattached, func(ctx context.Context) error {
		live, err = c.LoadBalancers.add(ctx, id, piece{want.ID(id), want.ImportID(id), "the target " + want.Value},
			want.add())
		c.watchRoute(ctx, id, want)
		return err
	})
	return live, err
}

// routeBlockers tells by reading what [unattached] learns from a refusal.
func (c *Client) routeBlockers(ctx context.Context, live *schema.LoadBalancer, to Backend) ([]string, error) {
	switch {
	case !to.Private && !live.PublicNet.Enabled:
		return []string{notPublic}, nil
	case to.Private && len(live.PrivateNet) == 0:
		return []string{noNetwork}, nil
	case !to.Private || to.server() == 0:
		return nil, nil
	}
	server, err := c.Servers.Live(ctx, to.server())
	if err != nil {
		return nil, converge.Needed(err)
	}
	if ServerLink(server, live.PrivateNet[0].Network) == nil {
		return []string{serverOutside}, nil
	}
	// A link shows before its action has ended, and counts only after.
	return nil, c.Servers.settleUnder(ctx, server.ID, c.Networks.path)
}

// RerouteBackend switches a target between its public and private address. The API allows that
// only by removing it, so it keeps serving until the new route is there, and is put back after a refusal.
func (c *Client) RerouteBackend(ctx context.Context, id int64, want Backend) (live *schema.LoadBalancer, err error) {
	was := want
	was.Private = !want.Private
	err = c.api.Unblock(ctx, checkConfiguration, func(ctx context.Context) (blockers []string, err error) {
		err = c.LoadBalancers.hold(ctx, id, func(ctx context.Context) error {
			if live, err = c.LoadBalancers.visible(ctx, id); err != nil {
				return err
			}
			if target := want.In(live); target != nil && target.UsePrivateIP == want.Private {
				return nil
			}
			if blockers, err = c.routeBlockers(ctx, live, want); err != nil || len(blockers) > 0 {
				return err
			}
			if live, err = c.LoadBalancers.ensure(ctx, live, want.remove(), want.add()); err != nil {
				ctx, cancel := converge.Linger(ctx)
				defer cancel()
				_, _ = c.LoadBalancers.edit(ctx, id, was.add()) // The first error is the one to report.
			}
			return err
		})
		c.watchRoute(ctx, id, want)
		return blockers, err
	})
	return live, err
}

// RemoveBackend removes a target.
func (c *Client) RemoveBackend(ctx context.Context, id int64, backend Backend) error {
	_, err := c.LoadBalancers.change(ctx, id, backend.remove())
	return err
}
