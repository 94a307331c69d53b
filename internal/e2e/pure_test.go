//go:build unix

package e2e

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// computing uses every pure provider. Its ok_ outputs hold for any right
// implementation, and "same" has no chance in it.
const computing = `
resource "random_integer" "n" {
  min = 7
  max = 8
}
resource "random_password" "p" {
  length           = 12
  min_numeric      = 11
  min_special      = 1
  override_special = "_"
}
resource "random_id" "i" {
  byte_length = 4
  prefix      = "p-"
}
resource "random_shuffle" "s" { input = ["a", "b", "c"] }
resource "null_resource" "n" { triggers = { n = random_integer.n.result } }
resource "time_offset" "o" {
  base_rfc3339 = "2026-01-31T10:00:00Z"
  offset_days  = 1
}
resource "time_rotating" "r" {
  rfc3339        = "2090-01-01T00:00:00Z"
  rotation_hours = 36
}
resource "tls_private_key" "k" { algorithm = "ED25519" }
data "tls_public_key" "k" { private_key_openssh = tls_private_key.k.private_key_openssh }
resource "tls_self_signed_cert" "ca" {
  private_key_pem       = tls_private_key.k.private_key_pem
  is_ca_certificate     = true
  validity_period_hours = 24
  allowed_uses          = ["cert_signing"]
  subject { common_name = "ca" }
}
resource "tls_cert_request" "r" {
  private_key_pem = tls_private_key.k.private_key_pem
  subject { common_name = "leaf" }
}
resource "tls_locally_signed_cert" "leaf" {
  cert_request_pem      = tls_cert_request.r.cert_request_pem
  ca_cert_pem           = tls_self_signed_cert.ca.cert_pem
  ca_private_key_pem    = tls_private_key.k.private_key_pem
  validity_period_hours = 1
  allowed_uses          = ["server_auth"]
}
data "tls_certificate" "leaf" { content = tls_locally_signed_cert.leaf.cert_pem }
data "cloudinit_config" "c" {
  gzip          = false
  base64_encode = false
  part { content = "a" }
  part {
    content    = "b"
    filename   = "b.cfg"
    merge_type = "list(append)"
  }
}
output "ok_random" {
  value = alltrue([
    contains([7, 8], random_integer.n.result), can(regex("^p-[0-9a-f]{8}$", random_id.i.hex)),
    nonsensitive(length(regexall("[0-9]", random_password.p.result)) == 11), join("", sort(random_shuffle.s.result)) == "abc",
  ])
}
output "ok_tls" {
  value = alltrue([
    data.tls_public_key.k.public_key_openssh == tls_private_key.k.public_key_openssh,
    data.tls_certificate.leaf.certificates[0].issuer == "CN=ca", data.tls_certificate.leaf.certificates[0].subject == "CN=leaf",
  ])
}
output "same" { value = [data.cloudinit_config.c.rendered, time_offset.o, time_rotating.r] }
`

func TestPureProvidersNeedNoRegistry(t *testing.T) {
	u := newUser(t)
	u.write("main.tf", computing)
	u.check("--no-stand-ins", ".").exits(0, `passed in [\d.]+s\n`)
}

func TestPureProvidersEqualTheOfficialOnes(t *testing.T) {
	u := newUser(t)
	u.installsFrom(realProviders(t))
	u.write("main.tf", computing)
	const own, official = "--sim", "--sim --allow-side-effects"
	ask := func(flags string) (schemas tfjson.ProviderSchemas, same string) {
		u.run(flags, "apply", "-auto-approve", "-replace=time_offset.o", "-replace=time_rotating.r").exits(0)
		must(t, json.Unmarshal([]byte(u.run(flags, "providers", "schema", "-json").exits(0).stdout.String()), &schemas))
		return schemas, u.run(flags, "output", "-json", "same").exits(0).stdout.String()
	}
	wantSchemas, wantSame := ask(official)
	u.run(own, "plan", "-detailed-exitcode").exits(0) // The official providers' state plans empty.
	gotSchemas, gotSame := ask(own)
	diff := cmp.Diff(
		wantSchemas,
		gotSchemas,
		cmp.Comparer(func(a, b cty.Type) bool { return a.GoString() == b.GoString() }),
		cmpopts.IgnoreFields(tfjson.ProviderSchema{}, "ConfigSchema", "Functions"),
		cmpopts.EquateEmpty(),
		cmpopts.IgnoreFields(tfjson.SchemaBlock{}, "Description", "DescriptionKind", "Deprecated"),
		cmpopts.IgnoreFields(tfjson.SchemaAttribute{}, "Description", "DescriptionKind", "Deprecated"),
	)
	if diff += cmp.Diff(wantSame, gotSame); diff != "" {
		t.Error(diff)
	}
}
