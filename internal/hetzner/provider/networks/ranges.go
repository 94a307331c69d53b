package networks

import (
	"context"
	"errors"
	"fmt"
	"net/netip"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

func isPrivate(prefix netip.Prefix) bool {
	for _, block := range []string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"} {
		if encloses(netip.MustParsePrefix(block), prefix) {
			return true
		}
	}
	return false
}

func encloses(outer, inner netip.Prefix) bool {
	return outer.Bits() <= inner.Bits() && outer.Overlaps(inner)
}

func privateRange(longest int) tfkit.Check {
	return tfkit.Text(func(text string) error {
		prefix, valid := tfkit.ParseRange(text)
		switch {
		case valid && !isPrivate(prefix):
			return errors.New("must lie in 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16")
		case valid && prefix.Bits() > longest:
			return fmt.Errorf("must be a /%d or larger", longest)
		default:
			return nil
		}
	})
}

// networkRange returns a network's range for a check, or the zero range if it cannot be had.
func networkRange(ctx context.Context, c *cloud.Client, id int64) (prefix netip.Prefix) {
	if id != 0 {
		if network, err := c.Networks.Recall(ctx, id); err == nil {
			prefix, _ = tfkit.ParseRange(network.IPRange)
		}
	}
	return prefix
}
