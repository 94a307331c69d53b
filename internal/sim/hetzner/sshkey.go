package hetzner

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
)

type sshKey struct {
	base
	PublicKey   string `json:"public_key"`
	Fingerprint string `json:"fingerprint"`
}

var sshKeys = kind[*sshKey]{
	noun: "ssh_key", plural: "ssh_keys", table: func(w *world) *table[*sshKey] { return &w.SSHKeys },
	missing: "SSH key not found", duplicate: "SSH key not unique",
	filters: map[string]func(*call, *sshKey) string{"fingerprint": func(_ *call, k *sshKey) string {
		return k.Fingerprint
	}},
}

func sshKeyRoutes(r router) {
	sshKeys.routes(r)
	onCreate(r, sshKeys, createSSHKey)
	onUpdate(r, sshKeys, sshKeys.update)
	onDelete(r, sshKeys, func(c *call, k *sshKey) (reply, error) {
		c.SSHKeys.remove(k.ID)
		return noContent()
	})
}

func (k *sshKey) render(*call) obj {
	return k.with(obj{"public_key": k.PublicKey, "fingerprint": k.Fingerprint})
}

// fingerprint is the key's MD5 with colons. Leading white space is refused [live].
func fingerprint(field, text string) (string, error) {
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(text))
	if err != nil || strings.TrimLeft(text, " \t\r\n") != text {
		return "", refuse.InvalidField("SSH key is invalid", field)
	}
	return ssh.FingerprintLegacyMD5(key), nil
}

func createSSHKey(c *call, body struct {
	Name      string    `json:"name"`
	PublicKey string    `json:"public_key"`
	Labels    label.Set `json:"labels"`
}) (reply, error) {
	text := body.PublicKey // It is kept byte for byte [live].
	if c.env.Strict(strictTrimKeys) {
		text = strings.TrimSpace(text) // [report]
	}
	sum, err := fingerprint("public_key", text)
	if err := cmp.Or(err, sshKeys.admit(c, body.Name)); err != nil {
		return failed(err)
	}
	if slices.ContainsFunc(c.SSHKeys.rows, func(k *sshKey) bool { return k.Fingerprint == sum }) {
		return failed(refuse.NotUnique("public_key", sshKeys.duplicate)) // [live]
	}
	k := &sshKey{c.newBase(body.Name, body.Labels), text, sum}
	c.SSHKeys.add(k)
	return created(obj{"ssh_key": k})
}
