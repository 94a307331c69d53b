package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hetznercloud/hcloud-go/v2/hcloud/exp/zoneutil"
	"golang.org/x/net/idna"

	"github.com/settle/settle/internal/tfkit"
)

func functions() []func() function.Function {
	return []func() function.Function{
		tfkit.TextFunction("idna", "domain", "Spells a domain in ASCII, with Punycode.", idna.ToASCII),
		tfkit.TextFunction("txt_record", "record",
			"Quotes a TXT value, in strings of at most 255 characters.", func(value string) (string, error) {
				return zoneutil.FormatTXTRecord(value), nil
			}),
	}
}
