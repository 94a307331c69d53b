package kit

import (
	"context"
	"net/netip"
	"strings"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/tfkit"
)

// BucketTypes are the resources that stand for a bucket.
var BucketTypes = []string{"ionoscloud_s3_bucket", "ionoscloud_user_object_storage_bucket"}

// UnlessPicked returns addresses in a LAN, or nil if the cloud picked them all: such an address cannot be asked for
// again. The object holds the LAN's data center.
func UnlessPicked(
	ctx context.Context, account *access.Account, object tfkit.Object, lanID string, addresses []string,
) ([]string, error) {
	c, err := account.Of(object)
	if err != nil {
		return nil, err
	}
	lan, err := c.Find(ctx, DatacenterPath.Ref(object).Below("lans", lanID))
	if err != nil {
		return nil, converge.Needed(err)
	}
	pool, _ := tfkit.ParseRange(lan.Properties.String("ipv4CidrBlock")) // A public LAN has none.
	for _, text := range addresses {
		host, _, _ := strings.Cut(text, "/")
		address, _ := netip.ParseAddr(host) // The API has checked it.
		chosen := address.IsPrivate() && !pool.Contains(address)
		if !address.IsPrivate() {
			if chosen, err = c.IsReserved(ctx, host); err != nil {
				return nil, err
			}
		}
		if chosen {
			return addresses, nil
		}
	}
	return nil, nil
}
