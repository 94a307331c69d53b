package pure

import (
	"context"
	"crypto"
	"crypto/rand"
	"crypto/sha1"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/settle/settle/internal/engine/standin/madeup"
	"github.com/settle/settle/internal/engine/standin/plugin"
	"github.com/settle/settle/internal/lists"
)

func certificateResources() map[string]plugin.Resource {
	subject := attributes{"street_address": optional(texts)}
	for _, name := range []string{
		"common_name", "country", "email_address", "locality", "organization", "organizational_unit", "postal_code",
		"province", "serial_number",
	} {
		subject[name] = optionalText
	}
	blocks := map[string]attributes{"subject": subject}
	request := attributes{
		"id": text, "private_key_pem": required(cty.String).sensitive(), "key_algorithm": text,
		"dns_names": optional(texts), "ip_addresses": optional(texts), "uris": optional(texts),
	}
	issued := attributes{
		"id": text, "allowed_uses": required(texts), "validity_period_hours": required(cty.Number),
		"early_renewal_hours": byDefault(0).updates(), "is_ca_certificate": byDefault(false),
		"set_subject_key_id": byDefault(false), "max_path_length": number.settable(),
		"cert_pem": text, "ready_for_renewal": result(cty.Bool), "validity_start_time": text, "validity_end_time": text,
	}
	return map[string]plugin.Resource{
		"tls_cert_request": computation{
			attributes: request.with(attributes{"cert_request_pem": text}), blocks: blocks, compute: requestCertificate,
		}.resource(),
		"tls_self_signed_cert": computation{
			attributes: request.with(issued).with(attributes{"set_authority_key_id": byDefault(false)}),
			blocks:     blocks, compute: signOwnCertificate,
		}.resource(),
		"tls_locally_signed_cert": computation{compute: signCertificate, attributes: issued.with(attributes{
			"cert_request_pem": required(cty.String), "ca_cert_pem": required(cty.String),
			"ca_private_key_pem": required(cty.String).sensitive(), "ca_key_algorithm": text,
		})}.resource(),
	}
}

// requestOf reads the subject, the names and the key.
func requestOf(o object) (*x509.CertificateRequest, crypto.Signer, error) {
	key, err := parseKey(o.text("private_key_pem"))
	if err != nil {
		return nil, nil, err
	}
	request := &x509.CertificateRequest{
		PublicKey:   key.Public(),
		DNSNames:    o.texts("dns_names"),
		IPAddresses: lists.Each(o.texts("ip_addresses"), net.ParseIP),
	}
	for _, text := range o.texts("uris") {
		uri, err := url.Parse(text)
		if err != nil {
			return nil, nil, err
		}
		request.URIs = append(request.URIs, uri)
	}
	for _, subject := range o.blocks("subject") {
		part := func(name string) []string { return lists.Without([]string{subject.text(name)}, "") }
		request.Subject = pkix.Name{
			CommonName: subject.text("common_name"), SerialNumber: subject.text("serial_number"),
			Country: part("country"), Province: part("province"), Locality: part("locality"),
			PostalCode: part("postal_code"), StreetAddress: subject.texts("street_address"),
			Organization: part("organization"), OrganizationalUnit: part("organizational_unit"),
		}
		request.EmailAddresses = part("email_address")
	}
	return request, key, nil
}

func requestCertificate(_ context.Context, o object) (results, error) {
	request, key, err := requestOf(o)
	if err != nil {
		return nil, err
	}
	der, err := x509.CreateCertificateRequest(rand.Reader, request, key)
	return results{
		"id": fmt.Sprintf("%x", sha1.Sum(der)), "key_algorithm": algorithmOf(key.Public()),
		"cert_request_pem": pemOf("CERTIFICATE REQUEST", der),
	}, err
}

func signOwnCertificate(_ context.Context, o object) (results, error) {
	request, key, err := requestOf(o)
	if err != nil {
		return nil, err
	}
	return issue(o, request, nil, key)
}

func derOf(text string) []byte {
	if block, _ := pem.Decode([]byte(text)); block != nil {
		return block.Bytes
	}
	return nil
}

func signCertificate(_ context.Context, o object) (results, error) {
	request, requestErr := x509.ParseCertificateRequest(derOf(o.text("cert_request_pem")))
	authority, authorityErr := x509.ParseCertificate(derOf(o.text("ca_cert_pem")))
	key, keyErr := parseKey(o.text("ca_private_key_pem"))
	if err := errors.Join(requestErr, authorityErr, keyErr); err != nil {
		return nil, err
	}
	return issue(o, request, authority, key)
}

// The uses that clouds and clients look at. Others are accepted, and left out of the certificate.
var (
	keyUsages = map[string]x509.KeyUsage{
		"digital_signature": x509.KeyUsageDigitalSignature, "key_encipherment": x509.KeyUsageKeyEncipherment,
		"data_encipherment": x509.KeyUsageDataEncipherment, "key_agreement": x509.KeyUsageKeyAgreement,
		"cert_signing": x509.KeyUsageCertSign, "crl_signing": x509.KeyUsageCRLSign,
	}
	extendedUsages = map[string]x509.ExtKeyUsage{
		"any_extended": x509.ExtKeyUsageAny,
		"server_auth":  x509.ExtKeyUsageServerAuth,
		"client_auth":  x509.ExtKeyUsageClientAuth,
	}
)

// issue signs a certificate. With no authority it is its own.
func issue(
	o object, request *x509.CertificateRequest, authority *x509.Certificate, key crypto.Signer,
) (results, error) {
	now := time.Now().UTC()
	template := &x509.Certificate{
		Subject: request.Subject, DNSNames: request.DNSNames, IPAddresses: request.IPAddresses, URIs: request.URIs,
		NotBefore: now, NotAfter: now.Add(time.Duration(o.number("validity_period_hours")) * time.Hour),
		BasicConstraintsValid: true, IsCA: o.flag("is_ca_certificate"),
	}
	for _, use := range o.texts("allowed_uses") {
		template.KeyUsage |= keyUsages[use]
		if extended, is := extendedUsages[use]; is {
			template.ExtKeyUsage = append(template.ExtKeyUsage, extended)
		}
	}
	if authority == nil {
		authority = template
	}
	der, err := x509.CreateCertificate(rand.Reader, template, authority, request.PublicKey, key)
	if err != nil {
		return nil, err
	}
	signed, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, err
	}
	return results{
		"id":                signed.SerialNumber.String(),
		"cert_pem":          pemOf("CERTIFICATE", der),
		"ready_for_renewal": false,
		"key_algorithm": algorithmOf(
			key.Public()),
		"ca_key_algorithm":    algorithmOf(key.Public()),
		"max_path_length":     -1,
		"validity_start_time": stamp(template.NotBefore),
		"validity_end_time":   stamp(template.NotAfter),
	}, nil
}

// certificateSource never opens its url: it then describes a made-up certificate.
func certificateSource() plugin.Source {
	return computation{
		attributes: attributes{
			"id": text, "url": optionalText, "content": optionalText, "verify_chain": optional(cty.Bool),
			"certificates": result(cty.List(describeCertificate(&x509.Certificate{}).Type())),
		},
		compute: func(_ context.Context, o object) (results, error) {
			content := o.text("content")
			if o.has("url") {
				content = madeup.Wish{Name: "certificate"}.Value(cty.String).AsString()
			}
			certificate, err := x509.ParseCertificate(derOf(content))
			if err != nil {
				return nil, err
			}
			described := cty.ListVal([]cty.Value{describeCertificate(certificate)})
			return results{"id": fmt.Sprintf("%x", sha1.Sum(certificate.Raw)), "certificates": described}, nil
		},
	}.source()
}

func describeCertificate(c *x509.Certificate) cty.Value {
	return results{
		"cert_pem": pemOf("CERTIFICATE", c.Raw), "sha1_fingerprint": fmt.Sprintf("%x", sha1.Sum(c.Raw)),
		"subject": c.Subject.String(), "issuer": c.Issuer.String(), "serial_number": c.SerialNumber.String(),
		"not_before": stamp(c.NotBefore), "not_after": stamp(c.NotAfter), "version": c.Version,
		"is_ca": c.IsCA, "max_path_length": c.MaxPathLen,
		"public_key_algorithm": c.PublicKeyAlgorithm.String(), "signature_algorithm": c.SignatureAlgorithm.String(),
	}.value()
}
