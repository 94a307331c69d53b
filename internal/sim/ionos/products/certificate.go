package products

import (
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

func certificateAPI() api {
	return api{
		title: "Certificate Manager", base: "/certificate-manager.*.ionos.com", regions: frankfurt,
		style: polled("state", "message", "PROVISIONING"),
		kinds: []kind{certificate(), acmeProvider(), autoCertificate()},
	}
}

// parseCertificate is nil for what is no certificate in PEM.
func parseCertificate(text string) *x509.Certificate {
	block, _ := pem.Decode([]byte(strings.TrimSpace(text)))
	if block == nil {
		return nil
	}
	parsed, _ := x509.ParseCertificate(block.Bytes) // Nil tells of the error.
	return parsed
}

func certificate() kind {
	key := valid("privateKey", "a private key in PEM", func(text string) bool {
		return strings.Contains(text, "PRIVATE KEY")
	})
	return kind{
		name: "certificate", apiType: "certificate", segment: "certificates", methods: patched, takes: childTime,
		free: true,
		filters: map[string]string{
			"filter.commonName": "metadata.commonName", "filter.autoCertificate": "metadata.autoCertificate",
		},
		fields: []field{ // Only the name can change. [sdk]
			title("name"), text("certificateChain").with(fixed).or(""), key.with(required | fixed | secret),
			valid("certificate", "a certificate in PEM", func(text string) bool {
				return parseCertificate(text) != nil
			}).with(required | fixed),
		},
		decorate: describeCertificate, loaded: builtInIf(func(it *item) bool { return it.Meta.Has("autoCertificate") }),
		release: func(s Scope, it *item) *refusal {
			if s.Cloud.UsesCertificate(it.ID) || s.isNamedBy("cdn_distribution", "certificateId", it) { // [assumed]
				return conflict("The certificate is in use")
			}
			return nil
		},
	}
}

func (s *Store) isNamedBy(kind, property string, it *item) bool {
	return slices.ContainsFunc(s.all(kind), func(user *item) bool { return user.Props.Str(property) == it.ID })
}

func describeCertificate(c call, it *item, answer props) { // [sdk]
	if parsed := parseCertificate(it.Props.Str("certificate")); parsed != nil {
		answer["metadata"] = object(answer.Child("metadata").With(props{
			"commonName": parsed.Subject.CommonName, "subjectAlternativeNames": wire.List(parsed.DNSNames...),
			"notBefore": kernel.Stamp(parsed.NotBefore), "notAfter": kernel.Stamp(parsed.NotAfter),
			"expired": c.Now.After(parsed.NotAfter), "serialNumber": parsed.SerialNumber.Text(16),
		}))
	}
}

func acmeProvider() kind {
	return kind{
		name: "auto_certificate_provider", apiType: "provider", segment: "providers", methods: patched,
		takes: childTime,
		free:  true,
		fields: []field{ // [sdk]
			title("name"), matching("email", ".+@.+").with(required | fixed),
			matching("server", "https?://.+").with(required | fixed),
			record("externalAccountBinding", text("keyId"), text("keySecret").with(secret)).with(fixed),
		},
		release: func(s Scope, it *item) *refusal {
			if s.isNamedBy("auto_certificate", "provider", it) { // [assumed]
				return conflict("The provider is in use")
			}
			return nil
		},
	}
}

func autoCertificate() kind {
	return kind{
		name: "auto_certificate", apiType: "auto-certificate", segment: "auto-certificates", methods: patched,
		takes: pipelineTime, free: true, filters: map[string]string{"filter.commonName": "properties.commonName"},
		fields: []field{ // [sdk]
			title("name"), title("provider").with(fixed), domain("commonName").with(required | fixed),
			choice("keyAlgorithm", "rsa2048", "rsa3072", "rsa4096").with(required | fixed | growing),
			listOf(domain("subjectAlternativeNames"), 0, many).with(fixed).or([]any{}),
		},
		check: checkAutoCertificate,
		finish: onceReady(func(s Scope, it *item) { // Until then it names no certificate. [live]
			text, _ := selfSigned(it.ID, s.Now, namesToCertify(it.Props)...)
			issued := s.spawn("certificate", nil, props{
				"name": it.name(), "certificate": text, "certificateChain": text,
			})
			issued.Region, issued.Meta["autoCertificate"] = it.Region, it.ID
			it.Meta["lastIssuedCertificate"] = issued.ID
		}),
		removed: func(s Scope, it *item) { // [assumed]
			if issued := s.find("certificate", it.Meta.Str("lastIssuedCertificate")); issued != nil {
				s.remove(issued)
			}
		},
	}
}

func namesToCertify(p props) []string {
	return append([]string{p.Str("commonName")}, p.Strs("subjectAlternativeNames")...)
}

func checkAutoCertificate(c change) *refusal {
	if !c.creating() {
		return nil
	}
	if c.find("auto_certificate_provider", c.next.Str("provider")) == nil { // [assumed]
		return invalid("provider", "The provider %s does not exist", c.next.Str("provider"))
	}
	for _, name := range namesToCertify(c.next) {
		if !c.inZone(name) { // [sdk]
			return invalid("commonName", "The name %s lies in no zone of IONOS Cloud DNS", name)
		}
	}
	return nil
}

// selfSigned makes a certificate and its key in PEM. They follow from the seed, and protect nothing.
func selfSigned(seed string, from time.Time, names ...string) (certificate, key string) {
	sum := sha256.Sum256([]byte(seed))
	private := ed25519.NewKeyFromSeed(sum[:])
	template := &x509.Certificate{
		SerialNumber: new(big.Int).SetBytes(sum[:16]), Subject: pkix.Name{CommonName: names[0]}, DNSNames: names,
		NotBefore: from, NotAfter: from.AddDate(0, 0, 90),
	}
	// Neither fails for ASCII names and an Ed25519 key, which needs no randomness.
	signed, _ := x509.CreateCertificate(nil, template, template, private.Public(), private)
	encoded, _ := x509.MarshalPKCS8PrivateKey(private)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})),
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
}
