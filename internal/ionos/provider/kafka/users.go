package kafka

import (
	"context"

	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/tfkit"
)

// users come with their cluster, and can only be read.
var users = &product.Kind{
	Service:  managed.Kafka,
	Parent:   clusters,
	ParentID: "cluster_id",
	Path:     "/users",
	API:      managed.Collection{Noun: "Kafka user", Paging: managed.Unpaged},
	Key:      "username",
	Fields:   kit.Fields{"username": product.Shown("The user's name.", "name")},
}

// timeouts is an attribute here, where other data sources have a block.
func timeouts(operation string) tfkit.Attr {
	return tfkit.Nested("Has no effect: a lookup waits for no work.", tfkit.Schema{operation: kit.AnyText.Optional()}).
		Optional()
}

func usersSource() kit.DataSource {
	return product.Listing{
		Name: "kafka_users", Doc: "Lists the users of a Kafka cluster.", Service: managed.Kafka,
		Path: "/clusters/$cluster_id/users", API: users.API, Attribute: "users", Item: users.Fields, Nested: true,
		Arguments: tfkit.Schema{"timeouts": timeouts("read")},
	}.Source()
}

// Credentials declares the ephemeral resource ionoscloud_kafka_user_credentials.
func Credentials() kit.DataSource { return credentialsSource("open") }

var credentialFields = users.Fields.With(kit.Fields{
	"certificate":           product.Shown("The user's certificate.", "metadata.certificate"),
	"private_key":           product.Shown("Its private key.", "metadata.privateKey").With(tfkit.Attr.Secret),
	"certificate_authority": product.Shown("The brokers' CA certificate.", "metadata.certificateAuthority"),
})

func credentialsSource(operation string) kit.DataSource {
	return kit.DataSource{
		Name: "kafka_user_credentials",
		Doc: "Reads the certificate and key of a Kafka user, by id or username. " +
			"The data source stores them in the state, and the ephemeral resource does not.",
		Schema: credentialFields.Schema().Searchable("username").With(tfkit.Schema{
			"id":         kit.IDAttr.OptionalComputed(),
			"cluster_id": clusters.Reference("cluster_id").Required(),
			"location":   product.WhereToAsk,
			"timeouts":   timeouts(operation),
		}),
		Read: readCredentials,
	}
}

func readCredentials(ctx context.Context, account *access.Account, config tfkit.Object) (tfkit.Object, error) {
	search := product.Search{Noun: "Kafka user", By: []string{"username"}, Unaddressed: true}
	user, err := users.Find(ctx, account, search, config)
	if err != nil {
		return nil, err
	}
	config = config.With(tfkit.Object{"id": user.ID})
	granted, err := product.Get(ctx, account, managed.Kafka, config, "/clusters/$cluster_id/users/$id/access")
	return credentialFields.Entity(granted).With(users.Fields.Entity(user)), err
}
