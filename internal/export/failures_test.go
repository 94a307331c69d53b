package export_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/settle/settle/internal/export"
	"github.com/settle/settle/internal/testbed"
)

type transport func(*http.Request) (*http.Response, error)

func (send transport) RoundTrip(request *http.Request) (*http.Response, error) { return send(request) }

// exportAnswering exports an IONOS contract whose API gives one answer for all paths that match.
func exportAnswering(b *testbed.Bed, pattern string, status int, body string) (*export.Result, error) {
	environment := b.Environment()
	simulator := environment.Transport
	environment.Transport = transport(func(request *http.Request) (*http.Response, error) {
		if !regexp.MustCompile(pattern).MatchString(request.URL.Path) {
			return simulator.RoundTrip(request)
		}
		answer := io.NopCloser(strings.NewReader(body))
		return &http.Response{StatusCode: status, Header: http.Header{}, Body: answer}, nil
	})
	return export.Run(b.T.Context(), export.Options{Environment: environment, Cloud: "ionoscloud"})
}

const refusal = `{"messages": [{"errorCode": "315", "message": "Not for you"}]}`

func TestAProductWithNoAccessIsNamedAndStopsNothing(t *testing.T) {
	onProject(t, "ionoscloud", classroom("ann"), func(b *testbed.Bed) {
		result, err := exportAnswering(b, "/um/", http.StatusForbidden, refusal)
		if err != nil || len(result.Resources) != 4 {
			t.Fatalf("%+v, %v", result, err)
		}
		wantText(t, result.Summary(""), "for want of access", "ionoscloud_group", "Not for you")
	})
}

func TestALocationWithNoAccessHidesNoOther(t *testing.T) {
	onProject(t, "ionoscloud", managedSamples(t, "ionoscloud_nfs_share.it"), func(b *testbed.Bed) {
		for _, status := range []int{http.StatusUnauthorized, http.StatusForbidden} {
			result, err := exportAnswering(b, `nfs\.us-las|/dns\.`, status, refusal)
			if err != nil {
				t.Fatal(err)
			}
			wantAddresses(t, result, "ionoscloud_datacenter.services", "ionoscloud_lan.services",
				"ionoscloud_nfs_cluster.archive", "ionoscloud_nfs_share.scans")
			wantText(t, result.Summary(""), "ionoscloud_nfs_cluster, ionoscloud_nfs_share", "nfs.us-las",
				"ionoscloud_dns_zone")
		}
	})
}

func TestAPasswordReachesOnlySomeProducts(t *testing.T) {
	onProject(t, "ionoscloud", "", func(b *testbed.Bed) {
		b.Env = map[string]string{
			"IONOS_TOKEN": "", "IONOS_USERNAME": testbed.Token, "IONOS_PASSWORD": testbed.Token,
			"IONOS_S3_ACCESS_KEY": "", "IONOS_S3_SECRET_KEY": "", "HOME": t.TempDir(),
		}
		wantText(t, b.Export(export.Options{}).Summary(""), "ionoscloud_dns_zone", "takes no username and password",
			"ionoscloud_s3_bucket", "no credentials for object storage")
	})
}

func TestAnyOtherFailureEndsTheExport(t *testing.T) {
	onProject(t, "ionoscloud", classroom("ann"), func(b *testbed.Bed) {
		for _, failure := range []struct {
			path   string
			status int
			want   string
		}{
			{"/lans$", http.StatusInternalServerError, "HTTP 500"},
			{"/labels$", http.StatusBadRequest, "reading ionoscloud_server"},
			{"", http.StatusUnauthorized, "Check the token"},
			{"", http.StatusForbidden, "Not for you"},
		} {
			_, err := exportAnswering(b, failure.path, failure.status, refusal)
			wantText(t, fmt.Sprint(err), failure.want)
		}
	})
}

func TestOnlyCloudsWithCredentialsAreRead(t *testing.T) {
	onProject(t, "hcloud", hetznerProject, func(b *testbed.Bed) {
		b.Env = map[string]string{
			"IONOS_TOKEN": "", "IONOS_S3_ACCESS_KEY": "", "IONOS_S3_SECRET_KEY": "", "HOME": t.TempDir(),
		}
		result, err := export.Run(b.T.Context(), export.Options{Environment: b.Environment()})
		if err != nil || strings.Contains(string(result.Files["versions.tf"]), "ionos") {
			t.Fatalf("%+v, %v", result, err)
		}
		b.Env["HCLOUD_TOKEN"] = ""
		_, err = export.Run(b.T.Context(), export.Options{Environment: b.Environment()})
		wantText(t, fmt.Sprint(err), "HCLOUD_TOKEN", "IONOS_TOKEN")
	})
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	root := t.TempDir()
	result := export.Result{Files: map[string][]byte{"a.tf": nil, "no/such.tf": nil}}
	for _, dir := range []string{root, filepath.Join(root, "new", "deeper")} {
		err := result.Write(dir)
		if left, _ := os.ReadDir(root); err == nil || len(left) > 0 {
			t.Errorf("writing to %s gave %v, and left %v", dir, err, left)
		}
	}
}
