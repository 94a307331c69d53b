// Package certificates declares the TLS certificates of load balancers, uploaded and managed.
package certificates

import (
	"context"
	"strings"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// certificateSchema is what both kinds have.
var certificateSchema = tfkit.Schema{
	"id": kit.TextID, "name": kit.UniqueName, "labels": kit.Labels,
	"type": tfkit.String("`uploaded` or `managed`."), "certificate": tfkit.String("The chain, in PEM."),
	"domain_names":     tfkit.List("The names that it covers.", tfkit.String("")).Unordered(),
	"fingerprint":      tfkit.String("Its SHA-256 fingerprint."),
	"created":          tfkit.String("When it was added."),
	"not_valid_before": tfkit.String("When it becomes valid."),
	"not_valid_after":  tfkit.String("When it expires."),
}

const renewal = " A change makes a new certificate with a new id, switches the services that use the old one over, " +
	"and deletes that."

var certificates = kit.Kind[schema.Certificate]{
	Collection: func(c *cloud.Client) *cloud.Collection[schema.Certificate] { return c.Certificates },
	Attributes: certificateAttributes,
}

func certificateAttributes(cert *schema.Certificate) tfkit.Object {
	return tfkit.Object{
		"type":         cert.Type,
		"certificate":  cert.Certificate,
		"domain_names": cert.DomainNames,
		"fingerprint":  cert.Fingerprint,
		"created":      cert.Created, "not_valid_before": cert.NotValidBefore, "not_valid_after": cert.NotValidAfter,
	}
}

// save creates, updates or exchanges a certificate whose content is in one argument.
func save(
	ctx context.Context, c *cloud.Client, change *tfkit.Change, content string, want cloud.Certificate,
) (tfkit.Object, error) {
	want.Named = kit.Named(change.Object)
	want.Equal = func(live *schema.Certificate) bool { return change.Matches(certificates.Show(live), content) }
	if want.ID = change.Prior.Int("id"); want.ID != 0 && change.Changed(content) {
		return certificates.Shown(c.RenewCertificate(ctx, want))
	}
	return certificates.Shown(c.SaveCertificate(ctx, want))
}

func deleteCertificate(ctx context.Context, c *cloud.Client, state *tfkit.State) error {
	return c.DeleteCertificate(ctx, state.Int("id"))
}

// planExchange warns that new content makes a new certificate.
func planExchange(change *tfkit.Change, content string) {
	if !change.Creating() && change.Changed(content) {
		change.Recompute(
			"id", "certificate", "domain_names", "fingerprint", "created", "not_valid_before", "not_valid_after")
		change.Warn(content, "The certificate will be exchanged", "%s", strings.TrimSpace(renewal))
	}
}

func listOfType(ctx context.Context, c *cloud.Client, certificateType string) ([]tfkit.Object, error) {
	all, err := certificates.List(ctx, c)
	return lists.Where(all, func(live tfkit.Object) bool { return live.String("type") == certificateType }), err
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

// Sources declares hcloud_certificate and hcloud_certificates.
func Sources() []kit.DataSource {
	return kit.Lookups[schema.Certificate]{
		Kind: certificates, Name: "certificate", Plural: "certificates", Item: certificateSchema, Plain: true,
	}.DataSources()
}
