package servers

import (
	"context"
	"strings"

	"github.com/hetznercloud/hcloud-go/v2/hcloud/schema"

	"github.com/settle/settle/internal/hetzner/cloud"
	"github.com/settle/settle/internal/hetzner/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

// SSHKeyResource declares hcloud_ssh_key.
func SSHKeyResource() kit.Resource {
	return kit.Resource{
		Name:     "ssh_key",
		Doc:      "A public key that new servers can be given.",
		Schema:   sshKeySchema,
		Read:     sshKeys.Read,
		Create:   saveSSHKey,
		Update:   saveSSHKey,
		Delete:   sshKeys.Delete,
		Import:   sshKeys.Import,
		ImportID: tfkit.IDForm("$id"),
		List:     sshKeys.List,
		Orphans:  sshKeys.Orphans,
	}
}

var sshKeySchema = tfkit.Schema{
	"id": kit.TextID, "name": kit.UniqueName, "labels": kit.Labels,
	"public_key": tfkit.String("The public key, in OpenSSH's format. " +
		"White space and the comment do not count as a change.").
		Required().Replaces().Same(kit.SameKey).Check(tfkit.Text(kit.ValidKey)),
	"fingerprint": tfkit.String("The key's MD5 fingerprint."),
}

var sshKeys = kit.Kind[schema.SSHKey]{
	Collection: func(c *cloud.Client) *cloud.Collection[schema.SSHKey] { return c.SSHKeys },
	Attributes: sshKeyAttributes,
}

func sshKeyAttributes(key *schema.SSHKey) tfkit.Object {
	return tfkit.Object{"public_key": key.PublicKey, "fingerprint": strings.ToLower(key.Fingerprint)}
}

func saveSSHKey(ctx context.Context, c *cloud.Client, change *tfkit.Change) (tfkit.Object, error) {
	// The API refuses stray characters only at the start. The end goes as written, or
	// the official provider would see another key, and replace it and its servers.
	key := strings.TrimLeft(change.String("public_key"), "\ufeff \t\r\n")
	return sshKeys.Shown(c.SaveSSHKey(ctx, kit.Named(change.Object), key))
}

// SSHKeySources declares hcloud_ssh_key and hcloud_ssh_keys.
func SSHKeySources() []kit.DataSource {
	return kit.Lookups[schema.SSHKey]{
		Kind: sshKeys, Name: "ssh_key", Plural: "ssh_keys", Item: sshKeySchema, Keys: []string{"fingerprint"},
		One: tfkit.Schema{"selector": kit.OldSelector},
		Extend: func(all []*schema.SSHKey) tfkit.Object {
			return tfkit.Object{"id": strings.Join(kit.IDsOf(all), "-")}
		},
	}.DataSources()
}
