package certificates

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"slices"
	"strings"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

// UploadedResource declares hcloud_uploaded_certificate.
func UploadedResource() kit.Resource {
	return kit.Resource{
		Name:     "uploaded_certificate",
		Doc:      "A TLS certificate with its key, for load balancers.",
		Schema:   uploadedSchema,
		Read:     certificates.Read,
		Create:   saveUploaded,
		Update:   saveUploaded,
		Delete:   deleteCertificate,
		Plan:     planUploaded,
		Import:   certificates.Import,
		ImportID: tfkit.IDForm("$id"),
		List:     listUploaded,
		Orphans:  certificates.Orphans,
		Version:  1,
		Upgrade:  upgradeCertificateTimes,
	}
}

// OlderResource declares hcloud_certificate, the older name of hcloud_uploaded_certificate.
func OlderResource() kit.Resource {
	r := UploadedResource()
	r.Name, r.ExportedAs = "certificate", "hcloud_uploaded_certificate"
	return r
}

var uploadedSchema = certificateSchema.With(tfkit.Schema{
	"certificate": pemText("The chain, in PEM." + renewal),
	"private_key": pemText("The key, in PEM.").Sensitive().Unreadable(),
})

func pemText(doc string) tfkit.Attr {
	return tfkit.String(doc).Required().Same(samePEM).Check(tfkit.Text(func(text string) error {
		if len(pemBlocks(text)) == 0 {
			return errors.New("must be in PEM form, from a -----BEGIN line to an -----END line")
		}
		return nil
	}))
}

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

func saveUploaded(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	return save(ctx, c, change, "certificate", cloud.Certificate{
		Chain: cleanPEM(change.String("certificate")),
		Key:   cleanPEM(change.String("private_key")),
	})
}

func planUploaded(_ context.Context, _ *cloud.Client, change *tfkit.Change) error {
	if change.Changed("certificate", "private_key") && change.Known("certificate", "private_key") {
		chain, key := cleanPEM(change.String("certificate")), cleanPEM(change.String("private_key"))
		_, err := tls.X509KeyPair([]byte(chain), []byte(key))
		if err != nil && strings.Contains(err.Error(), "does not match") {
			change.Fail("private_key", "The key does not fit the certificate",
				"private_key must be the key of the chain's first certificate.")
		}
	}
	planExchange(change, "certificate")
	return nil
}

func listUploaded(ctx context.Context, c *cloud.Client) ([]tfkit.Object, error) {
	return listOfType(ctx, c, "uploaded")
}
