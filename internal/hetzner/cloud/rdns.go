package cloud

import (
	"context"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/converge"
)

// Pointers is the reverse DNS of one kind of object.
type Pointers interface {
	// Read returns the name of an object's address, or [converge.ErrNotFound].
	Read(ctx context.Context, id int64, ip netip.Addr) (string, error)
	// Set gives an address its name, as the resource with the given id.
	Set(ctx context.Context, id int64, ip netip.Addr, name, resourceID string) (string, error)
	// Reset takes the name away, or restores the default one.
	Reset(ctx context.Context, id int64, ip netip.Addr, name string) error
	// List returns every address of the kind that has a name.
	List(ctx context.Context) ([]Pointer, error)
}

// Pointer is the name of one address.
type Pointer struct {
	Owner int64
	IP    netip.Addr
	Name  string
}

// IsDefaultPointer reports whether a name is one that the API gives an address by itself.
func IsDefaultPointer(name string) bool {
	return strings.HasPrefix(name, "static.") && strings.HasSuffix(name, ".your-server.de")
}

// PointersOf returns the reverse DNS of "server", "primary_ip", "floating_ip" or "load_balancer".
func (c *Client) PointersOf(kind string) Pointers {
	switch kind {
	case "server":
		return pointers[schema.Server]{c.Servers, func(server *schema.Server) map[string]string {
			names := map[string]string{server.PublicNet.IPv4.IP: server.PublicNet.IPv4.DNSPtr}
			for _, entry := range server.PublicNet.IPv6.DNSPtr {
				names[entry.IP] = entry.DNSPtr
			}
			return names
		}}
	case "primary_ip":
		return pointers[schema.PrimaryIP]{c.PrimaryIPs, func(ip *schema.PrimaryIP) map[string]string {
			names := map[string]string{}
			for _, entry := range ip.DNSPtr {
				names[entry.IP] = entry.DNSPtr
			}
			return names
		}}
	case "floating_ip":
		return pointers[schema.FloatingIP]{c.FloatingIPs, func(ip *schema.FloatingIP) map[string]string {
			names := map[string]string{}
			for _, entry := range ip.DNSPtr {
				names[entry.IP] = entry.DNSPtr
			}
			return names
		}}
	default:
		return pointers[schema.LoadBalancer]{c.LoadBalancers, func(balancer *schema.LoadBalancer) map[string]string {
			public := balancer.PublicNet
			return map[string]string{public.IPv4.IP: public.IPv4.DNSPtr, public.IPv6.IP: public.IPv6.DNSPtr}
		}}
	}
}

type pointers[T any] struct {
	owners *Collection[T]
	names  func(*T) map[string]string
}

func (p pointers[T]) name(owner *T, ip netip.Addr) string {
	for address, name := range p.names(owner) {
		if parsed, err := netip.ParseAddr(address); err == nil && parsed == ip {
			return name
		}
	}
	return ""
}

func (p pointers[T]) Read(ctx context.Context, id int64, ip netip.Addr) (string, error) {
	owner, err := p.owners.Find(ctx, id)
	if err != nil {
		return "", err
	}
	if name := p.name(owner, ip); name != "" {
		return name, nil
	}
	return "", fmt.Errorf("the reverse DNS of %s on %s: %w", ip, p.owners.label(id), converge.ErrNotFound)
}

func (p pointers[T]) List(ctx context.Context) (all []Pointer, err error) {
	owners, err := p.owners.Catalogue(ctx, nil)
	for _, owner := range owners {
		names := p.names(owner)
		for _, address := range slices.Sorted(maps.Keys(names)) {
			if ip, err := netip.ParseAddr(address); err == nil && names[address] != "" {
				all = append(all, Pointer{HeaderOf(owner).ID, ip, names[address]})
			}
		}
	}
	return all, err
}

func (p pointers[T]) Set(
	ctx context.Context, id int64, ip netip.Addr, name, resourceID string,
) (got string, err error) {
	err = p.owners.hold(ctx, id, func(ctx context.Context) error {
		owner, err := p.owners.claim(ctx, id, resourceID, action[T]{
			name: "change_dns_ptr", body: fields{"ip": ip, "dns_ptr": name}, mayDiffer: true,
			done: func(owner *T) bool { return strings.EqualFold(p.name(owner, ip), name) },
		})
		if missing(err) {
			return fmt.Errorf("%s is not an address of %s: %w", ip, p.owners.Describe(ctx, id), err)
		} else if err == nil {
			got = p.name(owner, ip)
		}
		return err
	})
	return got, converge.Needed(err)
}

func (p pointers[T]) Reset(ctx context.Context, id int64, ip netip.Addr, name string) error {
	_, err := p.owners.change(ctx, id, action[T]{
		name: "change_dns_ptr", body: fields{"ip": ip, "dns_ptr": nil},
		done: func(owner *T) bool {
			// An IPv4 address always has a name, and the user may have chosen the default one.
			now := p.name(owner, ip)
			return !strings.EqualFold(now, name) || IsDefaultPointer(now)
		},
	})
	return err
}
