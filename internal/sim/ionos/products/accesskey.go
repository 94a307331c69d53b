package products

import (
	"strings"

	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

func accessKeyAPI() api {
	return api{
		title: "Object Storage management", base: "/s3.ionos.com",
		style:  polled("status", "statusMessage", "PROVISIONING"),
		kinds:  []kind{accessKey(), storageRegions()},
		routes: map[string]route{"PUT /accesskeys/*/renew": renewAccessKey},
	}
}

func accessKey() kind {
	return kind{
		name: "object_storage_accesskey", apiType: "accesskey", segment: "accesskeys", named: "description",
		methods: replaced, put: putMayCreate, takes: childTime, free: true,
		filters: map[string]string{"filter.accesskeyId": "properties.accessKey"},
		fields: append( // [sdk]
			outputs("accessKey", "secretKey", "canonicalUserId", "contractUserId"), text("description").or(""),
		),
		accept: func(c change) {
			if issueSecret(c); c.creating() {
				c.next["accessKey"], c.next["secretKey"] = strings.ToUpper(c.newSecret()), ""
				c.Meta = props{
					"administrative": false, "supportedRegions": wire.List("de", "eu-central-2", "eu-central-3"),
				}
			}
		},
		finish: onceReady(func(_ Scope, key *item) { // The create's answer lacks these. [live]
			key.Props["canonicalUserId"] = kernel.Digest(wire.OwnerID, 16)
			key.Props["contractUserId"] = wire.Text(wire.ContractNumber) + ":" + wire.OwnerID
		}),
		reveal: func(_ call, key *item, answer props) { answer.Child("properties")["secretKey"] = key.Secret },
	}
}

func (s Scope) newSecret() string { return kernel.Digest(s.Cloud.NewID(), 20) }

// issueSecret gives a new item the secret that only the create's answer shows. [sdk]
func issueSecret(c change) {
	if c.creating() {
		c.Secret = c.newSecret()
	}
}

// renewAccessKey replaces the secret, and shows the new one once. [sdk]
func renewAccessKey(c call, named ...*item) (kernel.Response, *refusal) {
	key := named[0]
	c.Aim(key.ref())
	key.Secret, key.Modified = c.newSecret(), c.Now
	answer := c.render(key.kind(), key)
	key.kind().reveal(c, key, answer)
	return ok(answer)
}

// SecretKey is the secret of an access key for object storage.
func (s *Store) SecretKey(accessKey string) (secret string, found bool) {
	for _, key := range s.all("object_storage_accesskey") {
		if key.Props.Str("accessKey") == accessKey {
			return key.Secret, true
		}
	}
	return "", false
}

func storageRegions() kind {
	region := func(id, host, website, location string, version float64) props {
		return props{
			"id": id, "version": version, "endpoint": "s3." + host + ".ionoscloud.com", "website": website,
			"location": location, "storageClasses": []any{"standard"},
			"capability": object{"iam": version == 2, "s3select": false},
		}
	}
	return kind{
		name: "object_storage_region", apiType: "region", segment: "regions", stateless: true,
		fields: outputs("version", "endpoint", "website", "capability", "storageClasses", "location"),
		catalogue: []props{ // The first is known. [tests] The others follow its pattern. [assumed]
			region("de", "eu-central-1", "s3-website.de-central.profitbricks.com", "de/fra", 1),
			region("eu-central-2", "eu-central-2", "s3-website-eu-central-2.ionoscloud.com", "de/txl", 1),
			region("eu-south-2", "eu-south-2", "s3-website-eu-south-2.ionoscloud.com", "es/vit", 1),
			region("eu-central-3", "eu-central-3", "s3-website.eu-central-3.ionoscloud.com", "de/txl", 2),
			region("eu-central-4", "eu-central-4", "s3-website.eu-central-4.ionoscloud.com", "de/fra", 2),
			region("us-central-1", "us-central-1", "s3-website.us-central-1.ionoscloud.com", "us/mci", 2),
		},
	}
}
