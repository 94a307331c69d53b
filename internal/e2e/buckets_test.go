//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/rehearse"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/web"
)

const (
	siteBucket = `provider "ionoscloud" { s3_region = "eu-central-4" }
resource "ionoscloud_s3_bucket" "site" { name = "site" }
resource "ionoscloud_s3_object" "page" {
  bucket       = ionoscloud_s3_bucket.site.name
  key          = "a page.html"
  source       = "../page.html"
  content_type = "text/html"
  tags         = { team = "web" }
}
`
	blockedSite = `resource "ionoscloud_s3_bucket_public_access_block" "site" {
  bucket            = ionoscloud_s3_bucket.site.name
  block_public_acls = true
}
`
	publicSite = `resource "ionoscloud_s3_bucket_policy" "site" {
  bucket = ionoscloud_s3_bucket.site.name
  policy = jsonencode({ Statement = [
    { Effect = "Allow", Principal = "*", Action = "s3:GetObject", Resource = "arn:aws:s3:::site/*" }
  ] })
}
`
	backupBucket = `resource "ionoscloud_s3_bucket" "backups" {
  name          = "backups"
  region        = "eu-central-4"
  force_destroy = true
}
resource "ionoscloud_s3_object" "dump" {
  count   = 2
  bucket  = ionoscloud_s3_bucket.backups.name
  key     = "dump-${count.index}"
  content = "rows"
}
`
)

func TestBucketsAreRehearsedWithOnlyTheirKeys(t *testing.T) {
	const contents = "what only the bucket and a file hold"
	p := newUser(t).produces()
	p.write("main.tf", ionosHeader+siteBucket+blockedSite+backupBucket, "../page.html", contents)
	p.apply()
	_, err := p.session.Output(t.Context(), "state", "rm", "ionoscloud_s3_object.dump")
	must(t, err)
	must(t, p.server.Sim.SetAccess(kernel.ProjectID(web.Token), kernel.AccessRead))
	p.env = engine.Without(p.env, "IONOS_TOKEN")
	p.write("main.tf", ionosHeader+siteBucket+publicSite)

	requests := p.server.Sim.Requests()
	report := p.rehearse("--json", "--save", "../twin").exits(0).report()
	got := lists.Each(report.Effects, func(e rehearse.Effect) string {
		return fmt.Sprintf("%s %s %s by %s", e.Kind, e.Object, e.Detail, e.Address)
	})
	want := []string{
		`data-loss s3 bucket "backups" is deleted, with its data by ionoscloud_s3_bucket.backups`,
		`exposure s3 bucket "site" allows anyone s3:GetObject on arn:aws:s3:::site/* ` +
			`by ionoscloud_s3_bucket_policy.site`,
		`exposure s3 bucket "site" loses its protection BlockPublicAcls ` +
			`by ionoscloud_s3_bucket_public_access_block.site`,
	}
	if diff := cmp.Diff(want, got); diff != "" || len(report.Changes) != 3 {
		t.Errorf("%s\nthe changes are %v", diff, report.Changes)
	}
	for _, request := range p.server.Sim.Trace(requests) {
		if request.Method != http.MethodGet || strings.Contains(request.Path, "dump") {
			t.Errorf("production got %s %s", request.Method, request.Path)
		}
	}
	saved, err := os.ReadFile(filepath.Join(p.dir, "../twin"))
	if must(t, err); strings.Contains(string(saved), `"body"`) || strings.Contains(string(saved), web.Token) {
		t.Errorf("the saved twin has an object's contents or the secret key:\n%s", saved)
	}

	p.env = append(engine.Without(p.env, "IONOS_S3_"), "IONOS_TOKEN="+web.Token)
	p.rehearse().exits(2, `the state has buckets: set IONOS_S3_ACCESS_KEY`)
}
