package pure

import (
	"cmp"
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/crypto/ssh"

	"github.com/settle/settle/internal/engine/standin/plugin"
)

func tlsProvider() plugin.Provider {
	public := attributes{
		"id": text, "public_key_pem": text, "public_key_openssh": text,
		"public_key_fingerprint_md5": text, "public_key_fingerprint_sha256": text,
	}
	privateKey := computation{version: 1, compute: newPrivateKey, attributes: public.with(attributes{
		"algorithm": required(cty.String), "rsa_bits": byDefault(2048), "ecdsa_curve": byDefault("P224"),
		"private_key_pem": secret, "private_key_pem_pkcs8": secret, "private_key_openssh": secret,
	})}
	publicKey := computation{compute: readPublicKey, attributes: public.with(attributes{
		"algorithm": text, "private_key_pem": optionalText.sensitive(), "private_key_openssh": optionalText.sensitive(),
	})}
	resources := certificateResources()
	resources["tls_private_key"] = privateKey.resource()
	return plugin.Provider{
		Resources: resources,
		DataSources: map[string]plugin.Source{
			"tls_public_key":  publicKey.source(),
			"tls_certificate": certificateSource(),
		},
		Ephemerals: map[string]plugin.Source{
			"tls_private_key": privateKey.source("id"),
			"tls_public_key":  publicKey.source(),
		},
	}
}

func pemOf(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

func generateKey(o object) (crypto.Signer, error) {
	curves := map[string]elliptic.Curve{
		"P224": elliptic.P224(), "P256": elliptic.P256(), "P384": elliptic.P384(), "P521": elliptic.P521(),
	}
	switch algorithm, curve := o.text("algorithm"), curves[o.text("ecdsa_curve")]; {
	case algorithm == "RSA":
		return rsa.GenerateKey(rand.Reader, o.number("rsa_bits"))
	case algorithm == "ECDSA" && curve != nil:
		return ecdsa.GenerateKey(curve, rand.Reader)
	case algorithm == "ED25519":
		_, key, err := ed25519.GenerateKey(rand.Reader)
		return key, err
	}
	return nil, errors.New("algorithm must be RSA, ECDSA or ED25519, and ecdsa_curve P224, P256, P384 or P521")
}

func newPrivateKey(_ context.Context, o object) (results, error) {
	key, err := generateKey(o)
	if err != nil {
		return nil, err
	}
	// A key that was just made can be encoded.
	pkcs8, _ := x509.MarshalPKCS8PrivateKey(key)
	computed := publicForms(key)
	computed["private_key_pem_pkcs8"], computed["private_key_pem"] = pemOf("PRIVATE KEY", pkcs8), pemOf("PRIVATE KEY",
		pkcs8)
	switch key := key.(type) {
	case *rsa.PrivateKey:
		computed["private_key_pem"] = pemOf("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key))
	case *ecdsa.PrivateKey:
		der, _ := x509.MarshalECPrivateKey(key)
		computed["private_key_pem"] = pemOf("EC PRIVATE KEY", der)
	}
	computed["private_key_openssh"] = ""
	if block, err := ssh.MarshalPrivateKey(key, ""); err == nil {
		computed["private_key_openssh"] = string(pem.EncodeToMemory(block))
	}
	return computed, nil
}

// publicForms has empty SSH forms for the curve P224, which SSH lacks.
func publicForms(key crypto.Signer) results {
	der, _ := x509.MarshalPKIXPublicKey(key.Public()) // All three algorithms have this form.
	forms := results{
		"id": fmt.Sprintf("%x",
			sha1.Sum(der)),
		"algorithm":                     algorithmOf(key.Public()),
		"public_key_pem":                pemOf("PUBLIC KEY", der),
		"public_key_openssh":            "",
		"public_key_fingerprint_md5":    "",
		"public_key_fingerprint_sha256": "",
	}
	if public, err := ssh.NewPublicKey(key.Public()); err == nil {
		forms["public_key_openssh"] = string(ssh.MarshalAuthorizedKey(public))
		forms["public_key_fingerprint_md5"] = ssh.FingerprintLegacyMD5(public)
		forms["public_key_fingerprint_sha256"] = ssh.FingerprintSHA256(public)
	}
	return forms
}

func algorithmOf(public crypto.PublicKey) string {
	switch public.(type) {
	case *rsa.PublicKey:
		return "RSA"
	case *ecdsa.PublicKey:
		return "ECDSA"
	}
	return "ED25519"
}

func parseKey(encoded string) (crypto.Signer, error) {
	key, err := ssh.ParseRawPrivateKey([]byte(encoded))
	signer, signs := key.(crypto.Signer)
	if !signs {
		return nil, fmt.Errorf("reading the private key: %w", cmp.Or(err, errors.New("its algorithm is not supported")))
	}
	return signer, nil
}

func readPublicKey(_ context.Context, o object) (results, error) {
	key, err := parseKey(o.text("private_key_pem") + o.text("private_key_openssh"))
	if err != nil {
		return nil, err
	}
	return publicForms(key), nil
}
