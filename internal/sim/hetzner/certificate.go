package hetzner

import (
	"cmp"
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/hex"
	"encoding/pem"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
	"github.com/settle/settle/internal/sim/kernel"
)

type certificate struct {
	base
	Type        string    `json:"type"`
	Domains     []string  `json:"domains"`
	PEM         string    `json:"pem,omitempty"`
	Fingerprint string    `json:"fingerprint,omitempty"`
	NotBefore   time.Time `json:"not_before,omitzero"`
	NotAfter    time.Time `json:"not_after,omitzero"`
	// Failure is why a managed certificate was not issued.
	Failure *refuse.Error `json:"failure,omitempty"`
}

var certificates = kind[*certificate]{
	noun: "certificate", plural: "certificates", table: func(w *world) *table[*certificate] { return &w.Certificates },
	duplicate: "certificate already exists", conflicts: true,
	filters: map[string]func(*call, *certificate) string{
		"type": func(_ *call, cert *certificate) string { return cert.Type },
	},
}

func certificateRoutes(r router) {
	certificates.actionRoutes(r)
	certificates.routes(r)
	onCreate(r, certificates, createCertificate)
	onUpdate(r, certificates, certificates.update)
	onDelete(r, certificates, func(c *call, cert *certificate) (reply, error) {
		if len(cert.users(c)) > 0 {
			return failed(refuse.ServiceError("certificate still in use")) // [report]
		}
		c.Certificates.remove(cert.ID)
		return noContent()
	})
	onAction(r, certificates, "retry", func(c *call, cert *certificate, _ none) (reply, error) {
		if cert.Failure == nil {
			return failed(refuse.Unprocessable("unsupported_error", "certificate not retryable")) // [tests]
		}
		return c.accept(cert.issuance("issue_certificate", false))
	})
}

func (cert *certificate) users(c *call) []ref {
	users := lists.Where(c.Balancers.all(), func(b *balancer) bool {
		return slices.Contains(b.certificates(), cert.ID)
	})
	return lists.Each(users, func(b *balancer) ref { return b.ref() })
}

func (cert *certificate) progress() (issuance, renewal string) {
	switch {
	case cert.PEM != "":
		return "completed", "scheduled"
	case cert.Failure != nil:
		return "failed", "unavailable"
	default:
		return "pending", "unavailable"
	}
}

// render never holds the private key [spec], which the simulator does not keep.
func (cert *certificate) render(c *call) obj {
	var from, until, status any
	if cert.PEM != "" {
		from, until = kernel.Stamp(cert.NotBefore), kernel.Stamp(cert.NotAfter)
	}
	if cert.Type == "managed" {
		issuance, renewal := cert.progress()
		status = obj{"issuance": issuance, "renewal": renewal, "error": cert.Failure}
	}
	return cert.with(obj{
		"type": cert.Type, "certificate": orNull(cert.PEM), "status": status,
		"fingerprint":  orNull(strings.ToUpper(cert.Fingerprint)), // Unlike an SSH key's [tests].
		"domain_names": append([]string{}, cert.Domains...), "not_valid_before": from,
		"not_valid_after": until, "used_by": cert.users(c),
	})
}

func (cert *certificate) fill(text string, der []byte, leaf *x509.Certificate) {
	sum := sha256.Sum256(der)
	cert.PEM, cert.Fingerprint, cert.NotBefore, cert.NotAfter = text, colonHex(sum[:]), leaf.NotBefore, leaf.NotAfter
}

type certificateBody struct {
	Name    string    `json:"name"`
	Labels  label.Set `json:"labels"`
	Type    string    `json:"type"`
	PEM     string    `json:"certificate"`
	Key     string    `json:"private_key"`
	Domains []string  `json:"domain_names"`
}

func createCertificate(c *call, body certificateBody) (reply, error) {
	cert := &certificate{Type: cmp.Or(body.Type, "uploaded"), Domains: body.Domains}
	err := checkDomains(body.Domains)
	if cert.Type == "uploaded" {
		err = cert.upload(c, body)
	}
	if err := cmp.Or(
		validate.OneOf("type", cert.Type, "uploaded", "managed"), err, certificates.admit(c, body.Name),
	); err != nil {
		return failed(err)
	}
	cert.base = c.newBase(body.Name, body.Labels)
	c.Certificates.add(cert)
	if cert.Type == "uploaded" {
		return created(obj{"certificate": cert, "action": nil}) // [spec]
	}
	return created(obj{"certificate": cert, "action": c.start(cert.issuance("create_certificate", true))})
}

// upload reads names and validity from the PEM, which need name no host [tests].
func (cert *certificate) upload(c *call, body certificateBody) error {
	pair, err := tls.X509KeyPair([]byte(body.PEM), []byte(body.Key))
	if err != nil {
		return refuse.InvalidField( // [spec]
			"Must be a certificate and its private key, both in PEM format.", "certificate", "private_key",
		)
	}
	cert.fill(body.PEM, pair.Leaf.Raw, pair.Leaf)
	if cert.Domains = pair.Leaf.DNSNames; len(cert.Domains) == 0 {
		cert.Domains = lists.Without([]string{pair.Leaf.Subject.CommonName}, "")
	}
	if slices.ContainsFunc(c.Certificates.rows, func(other *certificate) bool {
		return other.Fingerprint == cert.Fingerprint
	}) {
		return refuse.NotUnique("certificate", certificates.duplicate) // By content as well as by name [assumed].
	}
	return nil
}

func checkDomains(domains []string) error {
	if len(domains) == 0 ||
		slices.ContainsFunc(domains, func(d string) bool { return !validate.IsHostName(strings.TrimPrefix(d, "*.")) }) {
		return refuse.InvalidField("Must be a list of domain names.", "domain_names") // [spec]
	}
	return nil
}

func (cert *certificate) issuance(command string, isNew bool) task {
	return task{ // [assumed]
		command: command, on: []ref{certificates.ref(cert.ID)},
		takes: span{30, 120}, effect: &issueCertificate{cert.ID, isNew},
	}
}

type issueCertificate struct {
	ID  int64 `json:"id"`
	New bool  `json:"new,omitempty"`
}

// issuanceObstacle is why a domain cannot be validated. It needs a primary zone [spec],
// in the same project [assumed].
func (c *call) issuanceObstacle(domain string) *refuse.Error {
	z := lists.First(c.Zones.all(), func(z *zone) bool {
		return strings.HasSuffix("."+strings.ToLower(domain), "."+z.Name)
	})
	switch {
	case z == nil:
		return &refuse.Error{Code: "dns_zone_not_found", Message: "DNS zone not found"}
	case z.Mode != "primary":
		return &refuse.Error{Code: "dns_zone_is_secondary_zone", Message: "DNS zone is a secondary zone"}
	}
	return nil
}

// apply reports a failure in the action, and leaves the certificate to be retried [assumed].
func (e *issueCertificate) apply(c *call) error {
	cert := c.Certificates.get(e.ID)
	if cert == nil {
		return errGone
	}
	if cert.Failure = cmp.Or(lists.Each(cert.Domains, c.issuanceObstacle)...); cert.Failure != nil {
		return cert.Failure
	}
	// The key follows from the id and signs nothing else: the certificate is for show.
	seed := sha256.Sum256([]byte(decimal(cert.ID)))
	key := ed25519.NewKeyFromSeed(seed[:])
	leaf := &x509.Certificate{
		SerialNumber: big.NewInt(cert.ID), Subject: pkix.Name{CommonName: cert.Domains[0]}, DNSNames: cert.Domains,
		NotBefore: c.env.Now, NotAfter: c.env.Now.AddDate(0, 0, 90),
	}
	der, err := x509.CreateCertificate(nil, leaf, leaf, key.Public(), key)
	if err != nil {
		return refuse.Internal()
	}
	cert.fill(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})), der, leaf)
	return nil
}

func (e *issueCertificate) undo(c *call) {
	if cert := c.Certificates.get(e.ID); cert != nil && e.New && cert.Failure == nil {
		c.Certificates.remove(e.ID)
	}
}

func colonHex(sum []byte) string {
	return strings.Join(lists.Each(sum, func(b byte) string { return hex.EncodeToString([]byte{b}) }), ":")
}
