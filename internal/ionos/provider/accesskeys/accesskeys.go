// Package accesskeys declares the keys and regions of object storage, which have an API of their own.
package accesskeys

import (
	"context"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/tfkit"
)

// Resource declares ionoscloud_object_storage_accesskey.
func Resource() kit.Resource { return keys.Resource() }

// Sources declares the data sources.
func Sources() []kit.DataSource {
	return []kit.DataSource{
		keys.Source(product.Search{
			Noun: "access key", By: []string{"accesskey", "description"}, Combines: true, Hide: []string{"secretkey"},
		}),
		{
			Name: "object_storage_region", Doc: "Describes a region of object storage.",
			Schema: regionFields.Schema().Computed().With(tfkit.Schema{
				"id": tfkit.String("The region, such as `eu-central-3`.").Required(),
			}),
			Read: readRegion,
		},
	}
}

var keys = &product.Kind{
	Name:     "object_storage_accesskey",
	Doc:      "A key pair for object storage.",
	Service:  managed.AccessKeys,
	Path:     "/accesskeys",
	API:      managed.Collection{Noun: "access key", Reissue: managed.ByRenewal},
	Key:      "description",
	Identity: []string{"id"},
	Fields: kit.Fields{
		"description":       kit.Text("What it is for.").CloudChosen(),
		"accesskey":         product.Shown("The key's public part.", "accessKey"),
		"secretkey":         kit.Aside(product.Once("Its secret part.")),
		"canonical_user_id": kit.Output(tfkit.String("Its user's id in object storage.")),
		"contract_user_id":  kit.Output(tfkit.String("Its user's id in the contract.")),
	},
	Amend: func(change *tfkit.Change, p cloud.Props) error {
		p["description"] = change.String("description") // The API needs the property, even if it is empty.
		return nil
	},
	Issued: func(answer cloud.Props) tfkit.Object {
		return tfkit.Object{"accesskey": answer.String("accessKey"), "secretkey": answer.String("secretKey")}
	},
}

var regionFields = kit.Texts(map[string]string{
	"endpoint": "Its host.", "website": "The host of its websites.", "location": "Where it is.",
}).With(kit.Fields{
	"version":         kit.Output(tfkit.Int("The version of this description.")),
	"storage_classes": kit.Output(tfkit.List("The classes of storage that it has.", kit.AnyText)),
	"capability": kit.Object("What it can do.", kit.Fields{
		"iam":      kit.Output(tfkit.Bool("Whether it has IAM policies.")),
		"s3select": kit.Output(tfkit.Bool("Whether it has S3 Select.")),
	}),
})

func readRegion(ctx context.Context, account *access.Account, config tfkit.Object) (tfkit.Object, error) {
	region, err := product.Get(ctx, account, managed.AccessKeys, config, "/regions/$id")
	return regionFields.Decode(region.Properties, nil), err
}
