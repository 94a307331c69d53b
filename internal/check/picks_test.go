package check

import (
	"testing"

	"github.com/settle/settle/internal/sim/kernel"
)

func TestPicksAreMaskedWhateverStandsAroundThem(t *testing.T) {
	const uuid = "0e4d57f9-cd78-11e9-b88c-525400f64d8d"
	picked := picksOf([]kernel.Object{
		{ID: "400000054", Addresses: []string{"198.18.0.1", "2001:db8:3::/64", "10.0.0.0/16"}},
		{ID: uuid, Addresses: []string{"2001:db8:c000:100:1::1"}},
		{ID: "80"},
	})
	for text, want := range map[string]string{
		"2001:db8:3::1":                           "*::1",
		"2001:DB8:3:0:0:0:0:2":                    "*::2",
		"in 2001:db8:3::/64":                      "in *::/64",
		"https://[2001:db8:3::1]:6443":            "https://[*::1]:6443",
		"v=spf1 ip4:198.18.0.1 ip6:2001:db8:3::1": "v=spf1 ip4:* ip6:*::1",
		"https://198.18.0.1:6443":                 "https://*:6443",
		"app.198.18.0.1.nip.io":                   "app.*.nip.io",
		"2001:db8:c000:100:1::1/128":              "*/128",
		"srv400000054, for-" + uuid:               "srv*, for-*",

		"2001:db8:4::1 198.18.0.10 10.0.0.0/16 80 1400000054": "2001:db8:4::1 198.18.0.10 10.0.0.0/16 80 1400000054",
	} {
		if got := picked.mask(text); got != want {
			t.Errorf("%q is masked as %q, want %q", text, got, want)
		}
	}
}
