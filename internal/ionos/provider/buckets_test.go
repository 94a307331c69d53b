package provider_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

const inBucket = "bucket = @s3_bucket.b.name;"

func bucket(body string) string { return declare("s3_bucket.b", `name = "site";`+body) }

func object(label, body string) string {
	return declare("s3_object."+label, inBucket+`key = "`+label+`";`+body)
}

func TestBucketsNeedOnlyTheirOwnKeys(t *testing.T) {
	testbed.Run(t, name, kernel.Options{}, func(b *testbed.Bed) {
		config := bucket("") + object("page", `content = "text"`)
		b.Env = map[string]string{"IONOS_S3_SECRET_KEY": ""}
		b.Plan(config).Fails("no credentials for object storage.*IONOS_S3_SECRET_KEY").Sends(0, "")
		b.Env = map[string]string{"IONOS_S3_SECRET_KEY": "wrong"}
		b.Apply(config).Fails("Check s3_access_key and s3_secret_key")

		b.Env = map[string]string{"IONOS_TOKEN": ""}
		b.Converge(config)
		b.Apply(config+datacenter).Fails("no credentials: set the provider's token").Sends(0, testbed.Writes)

		withConfigFile(b, "currentProfile: mine\nprofiles:\n  - {name: mine, credentials: "+
			"{s3AccessKey: "+testbed.Token+", s3SecretKey: "+testbed.Token+"}}")
		delete(b.Env, "IONOS_API_URL")
		b.Env["IONOS_TOKEN"], b.Env["IONOS_S3_ACCESS_KEY"], b.Env["IONOS_S3_SECRET_KEY"] = "", "", ""
		b.Settled(config)
		b.Destroy()
	})
}

func TestAWrongEndpointDropsNoBucket(t *testing.T) {
	testbed.Run(t, name, kernel.Options{}, func(b *testbed.Bed) {
		b.Converge(bucket(""))
		b.Env = map[string]string{"IONOS_API_URL_OBJECT_STORAGE": "http://127.0.0.1/elsewhere"}
		b.Plan(bucket("")).Fails("check the provider's endpoint")
	})
}

func TestEachBucketIsServedInItsRegion(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		config := bucket(`region = "us-central-1"`) + object("page", `content = "text"`) +
			declare("s3_bucket.near", `name = "near"`) +
			declare("s3_object_copy.c", `bucket = @s3_bucket.near.name; key = "copy"; source = "near/own"
				depends_on = [@s3_object.own]`) +
			declare("s3_object.own", `bucket = @s3_bucket.near.name; key = "own"; content = ""`)
		b.Settings = `s3_region = "eu-central-4"`
		b.Converge(config)
		b.Forget(name + "_s3_bucket.b")
		b.Import(name+"_s3_bucket.b", "site").Succeeds()
		b.Expect(name+"_s3_bucket.b.region", "us-central-1")
		b.Converge(config).Sends(0, testbed.Writes)
		b.Plan(declare("s3_bucket.old", `name = "old"; region = "de"`)).Fails("user_object_storage_bucket")
		b.Destroy()
	})
}

func TestOnlyForceEmptiesABucketAndThePlanSaysSo(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		locked, forced := "object_lock_enabled = true;", "force_destroy = true;"
		b.Converge(bucket(locked) + object("held", `content = "text"; object_lock_legal_hold = "ON"`))
		b.Forget(name + "_s3_object.held")
		if refused := b.Apply("").Fails(`"held".*force_destroy = true`); len(refused.Warnings) > 0 {
			b.T.Errorf("a delete that empties nothing warns: %q", refused.Warnings)
		}
		wantObjects(b, "s3_object", 1)

		b.Converge(bucket(locked+forced)).Sends(0, testbed.Writes)
		b.Plan(bucket(forced)).Does(name+"_s3_bucket.b", "replace").Warns("every object and version in it is deleted")
		b.Destroy().Warns("every object and version in it is deleted")
	})
}

func TestARuleThatComesToCoverTheWholeBucketWarns(t *testing.T) {
	testbed.Run(t, name, kernel.Options{}, func(b *testbed.Bed) {
		rule := func(body string) string {
			return bucket("") +
				declare("s3_bucket_lifecycle_configuration.l", inBucket+`rule { status = "Enabled";`+body+"}")
		}
		quiet := func(applied testbed.Outcome) {
			if len(applied.Warnings) > 0 {
				t.Errorf("the plan warns: %q", applied.Warnings)
			}
		}
		quiet(b.Converge(rule(`filter { prefix = "logs/" }; expiration { days = 7 }`)))
		b.Converge(rule(`expiration { days = 7 }`)).Warns("every object in the bucket will expire")
		quiet(b.Converge(rule(`expiration { days = 8 }`)))
	})
}

func TestAnObjectIsFoundInAUsersBucket(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		own := declare("user_object_storage_bucket.b", `name = "own"; region = "eu-south-2"`)
		for _, content := range []string{"first", "second"} {
			b.Converge(own + declare("s3_object.o",
				`bucket = @user_object_storage_bucket.b.id; key = "k"; content = "`+content+`"`))
		}
		b.Destroy()
	})
}

func TestDeletingAnObjectSparesThoseThatBeginWithItsKey(t *testing.T) {
	onBothAPIs(t, func(b *testbed.Bed) {
		rest := bucket("object_lock_enabled = true") + object("page2", `content = "other"`)
		b.Converge(rest + object("page", `content = "first"`))
		b.Converge(rest + object("page", `content = "second"`))
		b.Converge(rest)
		if left := wantObjects(b, "s3_object", 1)[0]; left.ID != "site/page2" {
			b.T.Errorf("%s is left", left.ID)
		}
	})
}

func TestALostUploadLeavesOneVersion(t *testing.T) {
	testbed.Run(t, name, kernel.Options{}, func(b *testbed.Bed) {
		versioned := bucket("object_lock_enabled = true")
		b.Converge(versioned)
		for _, content := range []string{"first", "second"} {
			config := versioned + object("page", `content = "`+content+`"`)
			faulted(b, "/page", kernel.LoseAnswer, 1).Converge(config).Sends(1, "^PUT .*/page")
			b.Converge(config)
		}
	})
}

func TestAnObjectWrittenByOthersShowsAsDrift(t *testing.T) {
	testbed.Run(t, name, kernel.Options{}, func(b *testbed.Bed) {
		path := filepath.Join(t.TempDir(), "page.html")
		if err := os.WriteFile(path, []byte("ours"), 0o600); err != nil {
			t.Fatal(err)
		}
		config := bucket("") + object("page", "source = "+strconv.Quote(path))
		b.Converge(config)
		other := b.OtherUser()
		other.Forget(name + "_s3_object.page")
		other.Apply(bucket("") + object("page", `content = "theirs"`)).Succeeds().Warns("overwritten")

		reader := `data "ionoscloud_s3_object" "page" {
			bucket = "site"
			key    = "page"
		}`
		b.Converge(config).Does(name+"_s3_object.page", "update")
		b.Converge(config + reader)
		b.Expect("data.ionoscloud_s3_object.page.body", "ours")
		b.Apply(bucket("") + object("page", "source = "+strconv.Quote(path+".gone"))).Fails("reading the source")
	})
}

func TestACopyTakesTheKeyOfItsSource(t *testing.T) {
	testbed.Run(t, name, kernel.Options{}, func(b *testbed.Bed) {
		const key = `X_customer_algorithm = "AES256"; X_customer_key = "MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY="
			X_customer_key_md5 = "hRasmdxgYDKV3nvbahU1MA==";`
		sealed := bucket("") +
			object("page", `content = "text";`+strings.ReplaceAll(key, "X_", "server_side_encryption_"))
		const copying = inBucket + `key = "copy"; source = "site/page";`
		b.Converge(sealed)
		b.Apply(sealed + declare("s3_object_copy.c", copying)).Fails("customer's key")
		b.Converge(sealed + declare("s3_object_copy.c", copying+strings.ReplaceAll(key, "X_", "source_")))
		b.Expect(name+"_s3_object_copy.c.etag", b.Value(name+"_s3_object.page.etag"))
	})
}

func TestARefreshAsksOnlyForAnObjectsFirstByte(t *testing.T) {
	testbed.Run(t, name, kernel.Options{}, func(b *testbed.Bed) {
		config, reads := bucket("")+object("page", `content = "text"`), 0
		b.Converge(config)
		b.Before = func(r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/page") && !r.URL.Query().Has("tagging") {
				if reads++; r.Header.Get("Range") != "bytes=0-0" {
					t.Errorf("%s %s has the range %q", r.Method, r.URL, r.Header.Get("Range"))
				}
			}
		}
		if b.Settled(config); reads != 1 {
			t.Errorf("the object was read %d times", reads)
		}
	})
}

func TestAnOlderBucketOfTheSameNameIsNotAdopted(t *testing.T) {
	testbed.Run(t, name, kernel.Options{}, func(b *testbed.Bed) {
		b.OtherUser().Converge(bucket(`region = "eu-central-4"`))
		time.Sleep(time.Minute)
		b.Apply(bucket("")).Fails(`import \{.*eu-central-4:site`).Sends(0, testbed.Writes)
	})
}
