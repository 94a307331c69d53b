package provider

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

var certificates = kind[schema.Certificate]{
	of: func(c *cloud.Client) *cloud.Collection[schema.Certificate] { return c.Certificates },
	more: func(cert *schema.Certificate) object {
		return object{
			"type": cert.Type, "certificate": cert.Certificate, "domain_names": cert.DomainNames, "fingerprint": cert.Fingerprint,
			"created": cert.Created, "not_valid_before": cert.NotValidBefore, "not_valid_after": cert.NotValidAfter,
		}
	},
}

var certificateSchema = tfkit.Schema{
	"id": textID, "name": uniqueName, "labels": labels,
	"type": tfkit.String("`uploaded` or `managed`."), "certificate": tfkit.String("The chain, in PEM."),
	"domain_names": tfkit.List("The names that it covers.", tfkit.String("")).Unordered(), "fingerprint": tfkit.String("Its SHA-256 fingerprint."),
	"created": tfkit.String("When it was added."), "not_valid_before": tfkit.String("When it becomes valid."), "not_valid_after": tfkit.String("When it expires."),
}

const renewal = " A change makes a new certificate with a new id, switches the services that use the old one over, and deletes that."

// pemBlocks returns the content of PEM text, however its lines were saved.
func pemBlocks(text string) (blocks [][]byte) {
	for block, rest := pem.Decode([]byte(cleanPEM(text))); block != nil; block, rest = pem.Decode(rest) {
		blocks = append(blocks, block.Bytes)
	}
	return blocks
}

func cleanPEM(text string) string {
	return strings.Join(lists.Each(strings.Split(tfkit.Clean(text), "\n"), strings.TrimSpace), "\n") + "\n"
}

func samePEM(a, b string) bool {
	blocks := pemBlocks(a)
	return len(blocks) > 0 && slices.EqualFunc(blocks, pemBlocks(b), bytes.Equal)
}

func pemText(doc string) tfkit.Attr {
	return tfkit.String(doc).Required().Same(samePEM).Check(tfkit.Text(func(text string) error {
		if len(pemBlocks(text)) == 0 {
			return errors.New("must be in PEM form, from a -----BEGIN line to an -----END line")
		}
		return nil
	}))
}

func uploadedCertificateResource(name string) resource {
	return certificateResource(name, "A TLS certificate with its key, for load balancers.", "certificate", tfkit.Schema{
		"certificate": pemText("The chain, in PEM." + renewal),
		"private_key": pemText("The key, in PEM.").Sensitive().Unreadable(),
	}, func(planned object, want *cloud.Certificate) {
		want.Chain, want.Key = cleanPEM(planned.String("certificate")), cleanPEM(planned.String("private_key"))
	})
}

func managedCertificateResource() resource {
	return certificateResource("managed_certificate", "A TLS certificate that Hetzner issues and renews, for names in its DNS.", "domain_names", tfkit.Schema{
		"domain_names": tfkit.Set("The names to cover."+renewal, tfkit.String("").Same(strings.EqualFold).Check(tfkit.NotBlank)).Required().Items(1, 0),
	}, func(planned object, want *cloud.Certificate) {
		want.Domains = slices.Sorted(slices.Values(lists.Each(planned.Strings("domain_names"), strings.ToLower)))
	})
}

// certificateResource builds a kind of certificate whose content is in one argument.
func certificateResource(name, doc, content string, arguments tfkit.Schema, fill func(object, *cloud.Certificate)) resource {
	return certificates.resource(resource{
		Name: name, Doc: doc, Schema: certificateSchema.With(arguments), Version: 1, Upgrade: upgradeCertificateTimes,
		Plan: func(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
			if content == "certificate" && change.Changed("certificate", "private_key") && change.Known("certificate", "private_key") {
				_, err := tls.X509KeyPair([]byte(cleanPEM(change.String("certificate"))), []byte(cleanPEM(change.String("private_key"))))
				if err != nil && strings.Contains(err.Error(), "does not match") {
					change.Fail("private_key", "The key does not fit the certificate", "private_key must be the key of the chain's first certificate.")
				}
			}
			if !change.Creating() && change.Changed(content) {
				change.Recompute("id", "certificate", "domain_names", "fingerprint", "created", "not_valid_before", "not_valid_after")
				change.Warn(content, "The certificate will be exchanged", "%s", strings.TrimSpace(renewal))
			}
			return nil
		},
		Delete: func(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
			return c.DeleteCertificate(ctx, state.Int("id"))
		},
	}, func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (*schema.Certificate, error) {
		want := cloud.Certificate{Named: named(change.Object), Equal: func(live *schema.Certificate) bool { return change.Matches(certificates.show(live), content) }}
		fill(change.Object, &want)
		if want.ID = change.Prior.Int("id"); want.ID != 0 && change.Changed(content) {
			return c.RenewCertificate(ctx, want)
		}
		return c.SaveCertificate(ctx, want)
	})
}

// upgradeCertificateTimes rewrites the times of version 0, which were in Go's default format.
func upgradeCertificateTimes(_ int64, state map[string]any) {
	for _, name := range []string{"created", "not_valid_before", "not_valid_after"} {
		stored, _ := state[name].(string)
		if moment, err := time.Parse("2006-01-02 15:04:05.999999999 -0700 MST", stored); err == nil {
			state[name] = moment.Format(time.RFC3339)
		}
	}
}

func certificateSources() []dataSource {
	return lookups[schema.Certificate]{kind: certificates, name: "certificate", plural: "certificates", item: certificateSchema, plain: true}.sources()
}
