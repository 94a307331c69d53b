package madeup

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"math/big"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
)

// These keys follow from their seeds, so they protect nothing. Encoding an Ed25519 key cannot fail.

func (w Wish) key() ed25519.PrivateKey {
	seed := w.digest()
	return ed25519.NewKeyFromSeed(seed[:])
}

func (w Wish) publicKey() string {
	key, _ := ssh.NewPublicKey(w.key().Public())
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))) + " stand-in"
}

// KeyPair is an SSH key pair, as the contents of its two files.
func KeyPair(seed string) (private, public string) {
	w := Wish{Seed: seed}
	return pemOf(w.key()), w.publicKey() + "\n"
}

func pemOf(key ed25519.PrivateKey) string {
	der, _ := x509.MarshalPKCS8PrivateKey(key)
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}

// privateKeyPEM is one key for all, so that any made-up key fits any made-up certificate.
func privateKeyPEM() string { return pemOf(Wish{}.key()) }

func certificatePEM() string {
	key := Wish{}.key()
	certificate := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "example.com"}, DNSNames: []string{"example.com"},
		NotBefore: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC), NotAfter: time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC),
	}
	der, _ := x509.CreateCertificate(rand.Reader, certificate, certificate, key.Public(), key)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}
