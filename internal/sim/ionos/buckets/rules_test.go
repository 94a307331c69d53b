package buckets_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/settle/settle/internal/sim/ionos"
	"github.com/settle/settle/internal/sim/kernel"
)

const (
	near = "/s3.eu-central-3.ionoscloud.com"
	far  = "/s3.eu-central-4.ionoscloud.com"
	old  = "/s3.eu-central-1.ionoscloud.com"
)

// rig talks to a simulator with no socket. AWS's own signer signs its requests.
type rig struct {
	*testing.T
	sim  *kernel.Sim
	keys aws.Credentials
}

func withRig(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		sim, err := kernel.New(kernel.Options{Seed: 1}, ionos.Cloud{})
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = sim.Close() }()
		test(&rig{t, sim, aws.Credentials{AccessKeyID: "test", SecretAccessKey: "test"}})
	})
}

// want sends "METHOD PATH", and matches a pattern against the answer's status and body. Headers come in pairs.
func (r *rig) want(pattern, request, body string, headers ...string) []string {
	r.Helper()
	method, path, _ := strings.Cut(request, " ")
	req, _ := http.NewRequest(method, "http://127.0.0.1"+path, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(body)))
	if err := v4.NewSigner().SignHTTP(r.Context(), r.keys, req, digest, "s3", "any", time.Now()); err != nil {
		r.Fatal(err)
	}
	response, err := r.sim.RoundTrip(req)
	if err != nil {
		r.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	got := fmt.Sprintf("%d %s", response.StatusCode, answer)
	found := regexp.MustCompile("(?s)^" + pattern).FindStringSubmatch(got)
	if found == nil {
		r.Fatalf("%s: %s, want %s", request, got, pattern)
	}
	return found
}

func TestOnlyAPlainDeleteTakesAnEmptyBucket(t *testing.T) {
	withRig(t, func(r *rig) {
		r.want("200", "PUT "+near+"/site", "")
		r.want("409.*BucketAlreadyOwnedByYou", "PUT "+far+"/site", "")
		r.want("204", "DELETE "+near+"/site?cors", "")
		r.want("501.*NotImplemented", "DELETE "+near+"/site?replication", "")
		r.want("200", "PUT "+near+"/site/page", "text")
		r.want("409.*BucketNotEmpty", "DELETE "+near+"/site", "")
		r.want("204", "DELETE "+near+"/site/page", "")
		r.want("204", "DELETE "+near+"/site", "")
		r.want("404.*NoSuchBucket", "GET "+near+"/site?location", "")
	})
}

func TestKeysAndRegionsAreChecked(t *testing.T) {
	withRig(t, func(r *rig) {
		r.want("200", "PUT "+far+"/site", "")
		r.want("200.*eu-central-4", "GET "+near+"/site?location", "")
		r.want("403.*AccessDenied", "GET "+near+"/site?tagging", "")
		r.want("404.*NoSuchBucket", "GET "+old+"/site?location", "")
		r.keys.SecretAccessKey = "wrong"
		r.want("403.*InvalidAccessKeyId", "GET "+far+"/site?location", "")
		r.keys.AccessKeyID = "wrong" // That is another project.
		r.want("404.*NoSuchBucket", "GET "+far+"/site?location", "")
	})
}

func TestLocksKeepAVersion(t *testing.T) {
	const lock = "X-Amz-Object-Lock-"
	bypass := []string{"X-Amz-Bypass-Governance-Retention", "true"}
	withRig(t, func(r *rig) {
		r.want("200", "PUT "+near+"/site", "", "X-Amz-Bucket-Object-Lock-Enabled", "true")
		until := time.Now().Add(time.Hour).UTC().Format(time.RFC3339)
		stored := func(key string, headers ...string) (deletion string) {
			r.want("200", "PUT "+near+"/site/"+key, "text", headers...)
			id := r.want(`200.*<VersionId>(\w+)`, "GET "+near+"/site?versions&prefix="+key, "")[1]
			return "DELETE " + near + "/site/" + key + "?versionId=" + id
		}
		governed := stored("a", lock+"Mode", "GOVERNANCE", lock+"Retain-Until-Date", until)
		r.want("403", governed, "")
		r.want("204", governed, "", bypass...)
		r.want("403", stored("b", lock+"Legal-Hold", "ON"), "", bypass...)
		complying := stored("c", lock+"Mode", "COMPLIANCE", lock+"Retain-Until-Date", until)
		r.want("403", complying, "", bypass...)
		time.Sleep(time.Hour)
		r.want("204", complying, "")
	})
}

func TestListingsGoOnWhereTheyStopped(t *testing.T) {
	withRig(t, func(r *rig) {
		r.want("200", "PUT "+near+"/site", "")
		for _, key := range []string{"a", "b/1", "b/2", "c"} {
			r.want("200", "PUT "+near+"/site/"+key, "")
		}
		const list = "GET " + near + "/site?list-type=2&delimiter=/&max-keys=2"
		token := r.want(`200.*<Key>a<.*<Prefix>b/<.*<NextContinuationToken>(\w+)`, list, "")[1]
		r.want(`200.*<Key>c<.*<IsTruncated>false<.*<KeyCount>1<`, list+"&continuation-token="+token, "")
	})
}

func TestAUsersBucketTakesTagsWithNoTagSet(t *testing.T) {
	withRig(t, func(r *rig) {
		const tag = "<Tag><Key>a</Key><Value>b</Value></Tag>"
		r.want("200", "PUT "+old+"/own", "")
		r.want("200", "PUT "+old+"/own?tagging", "<Tagging>"+tag+"</Tagging>")
		r.want("200.*<TagSet>"+tag, "GET "+old+"/own?tagging", "")
	})
}
