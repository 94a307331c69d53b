// Package certificates declares uploaded certificates, issued ones, and their issuers.
package certificates

import (
	"context"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/tfkit"
)

// Resources declares them all. Only their names can be updated.
func Resources() []kit.Resource { return product.Resources(uploaded, issuers, issued) }

// Sources declares their data sources.
func Sources() []kit.DataSource {
	return []kit.DataSource{
		uploaded.Source(product.Search{
			Noun: "certificate", Combines: true,
			Ignored: []string{"certificate", "certificate_chain"}, Hide: []string{"private_key"},
		}),
		issuers.Source(product.Search{
			Noun: "auto-certificate provider", Hide: []string{"external_account_binding.key_secret"},
		}),
		issued.Source(product.Search{Noun: "auto-certificate"}),
	}
}

var uploaded = &product.Kind{
	Name:    "certificate",
	Doc:     "A certificate of your own, for a load balancer or a CDN.",
	Service: managed.Certificates,
	Path:    "/certificates",
	API:     managed.Collection{Noun: "certificate", Update: managed.Patch},
	Fields: kit.Fields{
		"name":              kit.NameField,
		"certificate":       product.Needed("The certificate, in PEM form.").Same(samePEM).Once(),
		"certificate_chain": kit.Text("The certificates that signed it.").Same(samePEM).Once(),
		"private_key":       product.Secret("Its private key.").Same(samePEM).Once(),
	},
	Amend: func(change *tfkit.Change, p cloud.Props) error {
		if change.Creating() { // The API needs the property, even if it is empty.
			p["certificateChain"] = change.String("certificate_chain")
		}
		return nil
	},
	BuiltIn: func(certificate cloud.Props) bool { return tfkit.Given(certificate.At("metadata.autoCertificate")) },
}

func samePEM(a, b string) bool {
	bare := func(text string) string { return strings.Join(strings.Fields(tfkit.Clean(text)), "") }
	return strings.EqualFold(bare(a), bare(b))
}

var issuers = &product.Kind{
	Name:    "auto_certificate_provider",
	Doc:     "An account with an ACME issuer of certificates.",
	Service: managed.Certificates,
	Path:    "/providers",
	API:     managed.Collection{Noun: "certificate provider", Update: managed.Patch},
	Fields: kit.Fields{
		"location": product.Location(managed.Certificates),
		"name":     kit.NameField,
		"email":    product.Word("The account's address.").Required().Once(),
		"server":   product.Needed("The URL of the issuer's directory.").Once(),
		"external_account_binding": kit.Block("The key that the issuer gave out, if it needs one.", kit.Fields{
			"key_id":     product.Needed("Its id."),
			"key_secret": product.Secret("Its secret."),
		}).Once(),
	},
}

var issued = &product.Kind{
	Name:    "auto_certificate",
	Doc:     "A certificate that IONOS orders and renews. Its names must lie in a zone of IONOS Cloud DNS.",
	Service: managed.Certificates,
	Path:    "/auto-certificates",
	API:     managed.Collection{Noun: "auto-certificate", Update: managed.Patch, Rationed: true},
	Fields: kit.Fields{
		"location":                  product.Location(managed.Certificates),
		"name":                      kit.NameField,
		"provider_id":               kit.Fixed(issuers.Reference("provider_id").Required()).As("provider"),
		"common_name":               product.Word("The first name that it is for.").Required().Once(),
		"subject_alternative_names": product.List("Further names.", kit.AnyText.Same(strings.EqualFold)).Once(),
		"key_algorithm":             product.Word("`rsa2048`, `rsa3072` or `rsa4096`.").Required().Once(),
		"last_issued_certificate_id": product.Shown("The current certificate.", "metadata.lastIssuedCertificate").
			With(tfkit.Attr.Owns),
	},
	Export: followZones,
}

// followZones puts a certificate after each zone that one of its names may lie in.
func followZones(_ context.Context, _ product.Place, draft *tfkit.Draft) error {
	for _, name := range append(draft.Strings("subject_alternative_names"), draft.String("common_name")) {
		for ; name != ""; _, name, _ = strings.Cut(name, ".") {
			draft.Follow(name, "ionoscloud_dns_zone")
		}
	}
	return nil
}
