package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/settle/settle/internal/engine"
)

// otherBuild makes a folder for --providers. Its IONOS provider is a script that starts only if every
// connection must go to a proxy on loopback, and then acts as Settle's.
func (u *user) otherBuild() string {
	dir, program := u.t.TempDir(), filepath.Join(u.home, engine.Ionoscloud.Program())
	must(u.t, os.Symlink(binary, program))
	must(u.t, os.WriteFile(filepath.Join(dir, engine.Ionoscloud.Program()), []byte(`#!/bin/sh
case "$HTTPS_PROXY $https_proxy" in "http://127.0.0.1:"*" http://127.0.0.1:"*) ;; *) exit 1 ;; esac
[ -z "$NO_PROXY$no_proxy$IONOS_API_URL$IONOS_API_URL_VPN" ] && [ "$IONOS_S3_SECRET_KEY" != real ] || exit 1
exec '`+program+`' "$@"
`), 0o755))
	return dir
}

const ionosHeader = "terraform {\n required_providers {\n ionoscloud = { source = \"ionos-cloud/ionoscloud\" }\n }\n}\n"

func TestAnotherBuildReachesOnlyTheProxy(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "NO_PROXY=*", "no_proxy=*", "IONOS_API_URL_VPN=http://127.0.0.1:1",
		"IONOS_S3_SECRET_KEY=real")
	u.write("main.tf", ionosHeader+`resource "ionoscloud_datacenter" "main" {
  name     = "main"
  location = "de/fra"
  provisioner "local-exec" { command = "test \"$NO_PROXY\" = '*'" }
}`)
	providers := u.otherBuild()
	u.check("--providers", providers, ".").exits(0)
	// Here the provider has no relay in front of it, and the provisioner shows that the engine has no proxy.
	u.check("--providers", providers, "--allow-side-effects", ".").exits(0)
}
