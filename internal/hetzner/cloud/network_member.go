package cloud

import (
	"context"
	"net/url"
	"slices"
)

// NetworkMember is a server or a load balancer in a network. Its id is unique only within
// its type, so the field has another name than the one by which a [Collection] tells objects apart.
type NetworkMember struct {
	MemberID                 int64 `json:"id"`
	Type, Status, IP, Subnet string
	AliasIPs                 []string `json:"alias_ips"`
}

// NetworkMembers lists the members of a network that pass the API's filters.
func (c *Client) NetworkMembers(ctx context.Context, network int64, filter url.Values) ([]*NetworkMember, error) {
	members := within[NetworkMember](c, "network member", "member", c.Networks.at(network)+"/members")
	all, err := members.List(ctx, filter)
	// An attachment between two pages shifts one member onto both.
	same := func(a, b *NetworkMember) bool { return a.Type == b.Type && a.MemberID == b.MemberID }
	return slices.CompactFunc(all, same), err
}
