package provider

import (
	"context"
	"errors"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"
	"golang.org/x/crypto/ssh"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/tfkit"
)

var sshKeys = kind[schema.SSHKey]{
	of: func(c *cloud.Client) *cloud.Collection[schema.SSHKey] { return c.SSHKeys },
	more: func(key *schema.SSHKey) object {
		return object{"public_key": key.PublicKey, "fingerprint": strings.ToLower(key.Fingerprint)}
	},
}

var sshKeySchema = tfkit.Schema{
	"id": textID, "name": uniqueName, "labels": labels,
	"public_key": tfkit.String("The public key, in OpenSSH's format. White space and the comment do not count as a change.").
		Required().Replaces().Same(sameKey).Check(tfkit.Text(validKey)),
	"fingerprint": tfkit.String("The key's MD5 fingerprint."),
}

func sameKey(a, b string) bool {
	x, y := strings.Fields(tfkit.Clean(a)), strings.Fields(tfkit.Clean(b))
	return len(x) > 1 && len(y) > 1 && x[0] == y[0] && x[1] == y[1]
}

func validKey(key string) error {
	if strings.Contains(key, "PRIVATE KEY") {
		return errors.New("is a private key; give the public one, from the .pub file")
	}
	if _, _, _, _, err := ssh.ParseAuthorizedKey([]byte(tfkit.Clean(key))); err != nil {
		// The API may know a format that this parser does not.
		return tfkit.Advice("does not look like an OpenSSH public key")
	}
	return nil
}

func sshKeyResource() resource {
	return sshKeys.resource(resource{Name: "ssh_key", Doc: "A public key that new servers can be given.", Schema: sshKeySchema},
		func(ctx context.Context, c *cloud.Client, change *tfkit.Change) (*schema.SSHKey, error) {
			// The API refuses stray characters only at the start. The end goes as written, or
			// the official provider would see another key, and replace it and its servers.
			return c.SaveSSHKey(ctx, named(change.Object), strings.TrimLeft(change.String("public_key"), "\ufeff \t\r\n"))
		})
}

func sshKeySources() []dataSource {
	return lookups[schema.SSHKey]{
		kind: sshKeys, name: "ssh_key", plural: "ssh_keys", item: sshKeySchema, keys: []string{"fingerprint"},
		one:    tfkit.Schema{"selector": oldSelector},
		extend: func(all []*schema.SSHKey) object { return object{"id": strings.Join(idsOf(all), "-")} },
	}.sources()
}
