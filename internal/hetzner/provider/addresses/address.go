package addresses

import (
	"net/netip"
	"strings"

	"github.com/settle/settle/internal/tfkit"
)

// addressSchema is what primary and floating IPs share.
var addressSchema = tfkit.Schema{
	"type":       tfkit.String("`ipv4` or `ipv6`.").Required().Replaces().Check(tfkit.OneOf("ipv4", "ipv6")),
	"ip_address": tfkit.String("The address.").Assigned(),
	"ip_network": tfkit.String("The /64, for IPv6.").Assigned(),
}

// showAddress maps the API's ip, which for IPv6 is a range.
func showAddress(ip string) tfkit.Object {
	if prefix, err := netip.ParsePrefix(ip); err == nil {
		return tfkit.Object{"ip_address": prefix.Addr(), "ip_network": prefix}
	}
	return tfkit.Object{"ip_address": ip, "ip_network": nil}
}

func sameAddress(ip, value string) bool {
	head, _, _ := strings.Cut(ip, "/")
	return tfkit.SameIP(head, value) || tfkit.SameRange(ip, value)
}
