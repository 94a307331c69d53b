package cloud

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/netip"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"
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

func (b Backend) add() step[schema.LoadBalancer] {
	return step[schema.LoadBalancer]{
		action: "add_target", body: b.body().with("use_private_ip", b.Private),
		done: func(live *schema.LoadBalancer) bool { return b.In(live) != nil },
	}
}

func (b Backend) remove() step[schema.LoadBalancer] {
	return step[schema.LoadBalancer]{action: "remove_target", body: b.body(), done: func(live *schema.LoadBalancer) bool { return b.In(live) == nil }}
}

// unattached lets a target wait for the attachments that the same run makes. They
// need the balancer's line, so the wait is outside it.
func unattached(_ context.Context, err error) string {
	switch {
	case refused(err, "load_balancer_not_attached_to_network"):
		return "a load balancer that is in no network yet"
	case refused(err, "resolve_cloud_private_targets_error", "server_not_attached_to_network"), says(err, "not attached"):
		return "a server that is not in the load balancer's network yet"
	case refused(err, "network_has_no_vswitch_subnet", "ip_not_in_vswitch_subnet"):
		return "the lack of a vSwitch subnet for the address"
	case refused(err, "load_balancer_public_interface_disabled"):
		return "the load balancer's disabled public interface"
	default:
		return ""
	}
}

// AddBackend adds a target.
func (c *Client) AddBackend(ctx context.Context, id int64, want Backend) (live *schema.LoadBalancer, err error) {
	err = c.patiently(ctx, unattached, func(ctx context.Context) error {
		live, err = c.LoadBalancers.add(ctx, id, piece{want.ID(id), want.ImportID(id), "the target " + want.Value}, want.add())
		return err
	})
	return live, err
}

// RerouteBackend switches a target between its public and private address, which the
// API allows only by removing it. If adding it back is refused, it is restored while the wait goes on.
func (c *Client) RerouteBackend(ctx context.Context, id int64, want Backend) (live *schema.LoadBalancer, err error) {
	was := want
	was.Private = !want.Private
	remove := want.remove()
	remove.done = func(live *schema.LoadBalancer) bool {
		return want.In(live) == nil || want.In(live).UsePrivateIP == want.Private
	}
	err = c.patiently(ctx, unattached, func(ctx context.Context) error {
		if live, err = c.LoadBalancers.edit(ctx, id, remove, want.add()); err != nil {
			_, _ = c.LoadBalancers.edit(ctx, id, was.add()) // The first error is the one to report.
		}
		return err
	})
	return live, err
}

// RemoveBackend removes a target.
func (c *Client) RemoveBackend(ctx context.Context, id int64, backend Backend) error {
	_, err := c.LoadBalancers.change(ctx, id, backend.remove())
	return err
}
