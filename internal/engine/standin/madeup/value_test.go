package madeup_test

import (
	"crypto/tls"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"golang.org/x/crypto/ssh"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
	"github.com/settle/settle/internal/engine/standin/madeup"
	"github.com/settle/settle/internal/engine/standin/usage"
)

const child = `
variable "in" { type = object({ size = number, tags = list(string) }) }
variable "any" {}
output "out" { value = var.any }`

// madeFor returns, as JSON, what is made up for data.x.y in a root with this text and a module "m".
func madeFor(t *testing.T, file, root string) string {
	modules := map[string]*config.Module{}
	for key, files := range map[string]map[string]string{
		"": {file: root, "x.tf": `data "x" "y" {}`, "t.tpl": "${node.name}"}, "m": {"main.tf": child},
	} {
		dir := t.TempDir()
		for name, content := range files {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		var err error
		if modules[key], err = config.Load(dir, dir, engine.OpenTofu); err != nil {
			t.Fatal(err)
		}
	}
	calls := config.Calls(modules)
	sites := usage.Sites(calls)
	var site *usage.Site
	for _, candidate := range sites {
		if candidate.Address == "data.x.y" {
			site, candidate.MadeUp = candidate, true
		}
	}
	usage.Trace(calls, sites)
	value := madeup.Wish{Seed: "seed", Shape: site.Shape}.Value(cty.DynamicPseudoType)
	encoded, err := ctyjson.Marshal(value, value.Type())
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

func TestValuesSuitTheirUses(t *testing.T) {
	local := func(expression string) string { return "locals {\n a = " + expression + "\n}\n" }
	for _, c := range []struct{ root, want string }{
		{local(`"${chomp(data.x.y.body)}/32"`), `{"body":"192\.0\.2\.\d+"}`},
		{local(`"${data.x.y.body}/128"`), `{"body":"2001:db8:`},
		{local(`cidrsubnet(data.x.y.a, 8, 1)`), `{"a":"10\.\d+\.0\.0/16"}`},
		{local(`jsondecode(data.x.y.body).tag_name`), `{"body":"{\\"tag_name\\":\\"1.0.0\\"}"}`},
		{local(`yamldecode(base64decode(data.x.y.a))["k"] + 1`), `{"a":"ImsiOiAxCg=="}`},
		{local(`split(":", data.x.y.a)[1]`), `{"a":"[^:]+:[^:]+"}`},
		{local(`[for n in data.x.y.nodes : n.ip if n.up]`), `{"nodes":\[{"ip":"192\.0\.2\.\d+","up":true}\]}`},
		{local(`data.x.y.nodes[*].port`), `{"nodes":\[{"port":443}\]}`},
		{local(`data.x.y.status == "active"`), `{"status":"active"}`},
		{local(`data.x.y.a[2]`), `{"a":\["[^"]+","[^"]+","[^"]+"\]}`},
		{local(`lookup(data.x.y.tags, "env", "")`), `{"tags":{"env":`},
		{local(`templatefile("${path.module}/t.tpl", {node = data.x.y})`), `{"name":`},
		{local(`merge({ k = data.x.y }, {})`) + "locals {\n b = local.a.k.url\n}", `{"url":"https://`},
		{"module \"m\" {\n in = data.x.y.a\n}", `{"a":{"size":1,"tags":\["`},
		{"module \"m\" {\n any = data.x.y\n}\n" + local("module.m.out.email"), `{"email":"[^"]+@example.com"}`},
		{"resource \"r\" \"s\" {\n for_each = data.x.y.a\n b = each.value.id\n}", `{"a":{"stand-in":{"id":"\d+"}}}`},
		{
			"resource \"terraform_data\" \"d\" {\n input = data.x.y.a\n}\n" + local("terraform_data.d.output.id"),
			`{"a":{"id":`,
		},
		{"locals {\n a = local.b\n b = [local.a, data.x.y.id]\n}", `{"id":"\d+"}`},
	} {
		if got := madeFor(t, "main.tf", c.root); !regexp.MustCompile("^" + c.want).MatchString(got) {
			t.Errorf("%s\ngot %s, want %s", c.root, got, c.want)
		}
	}
	if got := madeFor(t, "main.tf.json", `{"locals": {"a": ["${data.x.y.on ? 1 : 2}"]}}`); got != `{"on":true}` {
		t.Errorf("from JSON: got %s", got)
	}
}

func TestKeysAndCertificatesAreValidAndSteady(t *testing.T) {
	text := func(seed, name string) []byte {
		return []byte(madeup.Wish{Seed: seed, Name: name}.Value(cty.String).AsString())
	}
	if _, err := tls.X509KeyPair(text("a", "certificate_pem"), text("b", "private_key_pem")); err != nil {
		t.Error(err)
	}
	if _, _, _, _, err := ssh.ParseAuthorizedKey(text("a", "public_key")); err != nil {
		t.Error(err)
	}
	first := string(text("a", "public_key"))
	if again, other := string(text("a", "public_key")), string(
		text("b", "public_key")); first != again ||
		first == other {
		t.Error("a key must follow from its seed")
	}
}
