package certificates

import (
	"context"
	"slices"
	"strings"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// ManagedResource declares hcloud_managed_certificate.
func ManagedResource() kit.Resource {
	return kit.Resource{
		Name:     "managed_certificate",
		Doc:      "A TLS certificate that Hetzner issues and renews, for names in its DNS.",
		Schema:   managedSchema,
		Read:     certificates.Read,
		Create:   saveManaged,
		Update:   saveManaged,
		Delete:   deleteCertificate,
		Plan:     planManaged,
		Import:   certificates.Import,
		ImportID: tfkit.IDForm("$id"),
		List:     listManaged,
		Orphans:  certificates.Orphans,
		Export:   followZones,
		Version:  1,
		Upgrade:  upgradeCertificateTimes,
	}
}

var managedSchema = certificateSchema.With(tfkit.Schema{
	"domain_names": tfkit.Set("The names to cover."+renewal, domainName).Required().Items(1, 0),
})

var domainName = tfkit.String("").Same(strings.EqualFold).Check(tfkit.NotBlank)

// followZones puts a certificate after each zone that one of its names may lie in.
func followZones(_ context.Context, _ *cloud.Client, draft *tfkit.Draft) error {
	for _, name := range draft.Strings("domain_names") {
		for ; name != ""; _, name, _ = strings.Cut(name, ".") {
			draft.Follow(name, "hcloud_zone")
		}
	}
	return nil
}

func saveManaged(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	domains := lists.Each(change.Strings("domain_names"), strings.ToLower)
	return save(ctx, c, change, "domain_names", cloud.Certificate{Domains: slices.Sorted(slices.Values(domains))})
}

func planManaged(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	planExchange(change, "domain_names")
	return nil
}

func listManaged(ctx context.Context, c *cloud.Client) ([]tfkit.Object, error) {
	return listOfType(ctx, c, "managed")
}
