package volumes

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

const needsCredentials = "either 'image_password' or 'ssh_key_path'/'ssh_keys' must be provided"

var (
	validPassword   = regexp.MustCompile(`^[a-zA-Z0-9]{8,50}$`)
	CredentialNames = []string{"image_password", "ssh_keys", "ssh_key_path"}

	ImageNameAttr = tfkit.String("What to make the volume from: " +
		"the id or name of an image or snapshot, or an alias such as `ubuntu:latest`.").
		Replaces().Unreadable().Same(strings.EqualFold).RefersTo("ionoscloud_snapshot")
)

// CredentialFields are the password and keys that go into a volume made from a public image.
func CredentialFields() kit.Fields {
	keys := kit.Aside(tfkit.List("Public SSH keys for a public Linux image: "+
		"each the key itself, or a file that holds it.",
		tfkit.String("").Same(tfkit.SameWords).Check(tfkit.NotBlank)).Optional().Unreadable())
	return kit.Fields{
		"image_password": kit.Aside(tfkit.String("The administrator's password for a public image.").
			Optional().Secret().Unreadable()),
		"ssh_keys": keys, "ssh_key_path": keys,
	}
}

func isBase64(value any) error {
	text, _ := value.(string)
	bare := strings.TrimRight(strings.Join(strings.Fields(text), ""), "=")
	if _, err := base64.RawStdEncoding.DecodeString(bare); err != nil {
		return errors.New("must be in base64: wrap it in base64encode()")
	}
	return nil
}

// CheckImage fails the plan of a new volume that the API is sure to refuse. The
// holders are the configured objects that may have a password or keys.
func CheckImage(
	ctx context.Context, c *cloud.Client, change *tfkit.Change, image any, volume tfkit.Object, holders ...tfkit.Object,
) {
	name, _ := image.(string)
	for _, holder := range holders { // Not a rule of the attribute, whose message would show the password.
		if password := kit.TextAt(holder, "image_password"); password != "" && !validPassword.MatchString(password) {
			change.Fail("image_password", "Invalid value for image_password",
				"The password must be 8 to 50 letters and digits.")
		}
	}
	licenceUnknown := slices.ContainsFunc(holders, func(o tfkit.Object) bool {
		return o["licence_type"] == tfkit.Unknown
	})
	switch {
	case image == tfkit.Unknown:
	case name == "" && !tfkit.Given(volume["licence_type"]) && !licenceUnknown:
		change.Fail("", "A volume needs an image or a licence type",
			"Set image_name, or set licence_type for an empty disk.")
	case cloud.IsAlias(name): // Any other name may be of a snapshot that is yet to come.
		if c.LacksAlias(ctx, name) {
			change.Fail("image_name", "Unknown image alias",
				"No location has a disk image with the alias %q. "+
					"The ionoscloud_location data source lists the aliases.", name)
		} else if !slices.ContainsFunc(holders, hasCredentials) {
			change.Fail("image_name", "For a public image, "+needsCredentials,
				"Nobody could log in to a system made from %q.", name)
		}
	}
}

func hasCredentials(o tfkit.Object) bool {
	return slices.ContainsFunc(CredentialNames, func(name string) bool {
		return o[name] == tfkit.Unknown || tfkit.Given(o[name])
	})
}

// WarnOfLateCredentials says that a new password or key does not reach an existing volume.
func WarnOfLateCredentials(change *tfkit.Change) {
	for _, name := range kit.ChangedAmong(change, CredentialNames...) {
		change.Warn(name, "The existing volume keeps its "+name,
			"The API takes a password and keys only when a volume is made. The new value is stored for the next one.")
	}
}

// AddImage puts the image, password and keys into a new volume's properties.
func AddImage(ctx context.Context, here kit.Place, volume cloud.Props, name string, holders ...tfkit.Object) error {
	if name == "" {
		return nil
	}
	image, err := here.ResolveImage(ctx, cloud.Ref{Path: cloud.DatacenterOf(here.Path)}, name)
	if err != nil {
		return err
	}
	volume[image.Property] = image.Value
	var password string
	var keys []string
	for _, holder := range holders {
		password = cmp.Or(password, kit.TextAt(holder, "image_password"))
		for _, attribute := range []string{"ssh_keys", "ssh_key_path"} {
			for i, entry := range tfkit.Strings(holder[attribute]) {
				key, err := PublicKey(entry)
				if err != nil {
					return fmt.Errorf("entry %d of %s %w", i+1, attribute, err)
				}
				if !slices.Contains(keys, key) {
					keys = append(keys, key)
				}
			}
		}
	}
	switch {
	case image.Public && password == "" && len(keys) == 0:
		return kit.Headed(needsCredentials, "Nobody could log in to a system made from the public image %q", name)
	case !image.Public && (password != "" || len(keys) > 0):
		return fmt.Errorf("%q is a snapshot or a private image, into which the API cannot put a password or keys: "+
			"remove them", name)
	}
	if password != "" {
		volume["imagePassword"] = password
	}
	if len(keys) > 0 {
		volume["sshKeys"] = keys
	}
	return nil
}

// PublicKey reads a key, or the file that holds one. The error never shows the
// entry, which may be a private key given by mistake.
func PublicKey(entry string) (string, error) {
	const mostBytes = 1 << 16
	if info, err := os.Stat(entry); err == nil && info.Mode().IsRegular() && info.Size() <= mostBytes {
		content, err := os.ReadFile(entry)
		if err != nil {
			return "", fmt.Errorf("cannot be read: %w", err)
		}
		entry = string(content)
	}
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(tfkit.Clean(entry)))
	if err != nil {
		return "", errors.New(`is neither a public SSH key ("ssh-ed25519 AAAA...") ` +
			`nor a file of at most 64 KiB that holds one`)
	}
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))), nil
}
