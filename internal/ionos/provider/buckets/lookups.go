package buckets

import (
	"context"
	"fmt"
	"maps"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/storage"
	"github.com/settle/settle/internal/tfkit"
)

func objectSource() kit.DataSource {
	described := objectSchema.Without("content", "source", "mfa", "force_destroy").Computed()
	return kit.DataSource{
		Name: "s3_object",
		Doc:  "Reads an object.",
		Schema: described.Searchable("version_id").With(tfkit.Schema{
			"bucket": bucketName, "key": tfkit.String("The object's name.").Required().Check(tfkit.Length(1, 1024)),
			"range":          text("The part to read, such as `bytes=0-99`."),
			"body":           tfkit.String("The contents, up to 256 MiB, if their type is one of text."),
			"content_length": tfkit.Int("The size of the whole object, in bytes."),

			"server_side_encryption_customer_key": described["server_side_encryption_customer_key"].Sensitive(),
		}),
		Read: withClient(lookUpObject),
	}
}

const textTypes = `(?i)^(text/.+|application/(atom\+xml|json|ld\+json|x-csh|x-httpd-php|x-sh|xhtml\+xml|xml)\s*(;.*)?)$`

func lookUpObject(ctx context.Context, c *storage.Client, config tfkit.Object) (tfkit.Object, error) {
	at := storage.Place{
		Bucket: config.String("bucket"), Key: config.String("key"), Version: config.String("version_id"),
	}
	live, err := c.Object(ctx, at)
	if err != nil {
		return nil, err
	}
	if live.Sealed {
		return nil, fmt.Errorf("%s is encrypted with a customer's key, which a data source cannot be given", at)
	}
	attributes := objectAttributes(live, config)
	// What an object lacks is null, as with the official provider.
	maps.DeleteFunc(attributes, func(name string, value any) bool {
		entries, isMap := value.(map[string]string)
		return isMap && len(entries) == 0 || !isMap && (value == "" || value == time.Time{}) && name != "version_id"
	})
	if attributes["content_length"] = live.Size; at.Version != "" {
		attributes["version_id"] = at.Version
	}
	if isText, _ := regexp.MatchString(textTypes, live.ContentType); !isText { // The pattern is valid.
		return attributes, nil
	}
	body, err := c.Download(ctx, at, config.String("range"))
	attributes["body"] = strings.ToValidUTF8(string(body), "\uFFFD")
	return attributes, err
}

const usualKeys = 1000

func objectsSource() kit.DataSource {
	return kit.DataSource{
		Name: "s3_objects",
		Doc:  "Lists the keys in a bucket.",
		Schema: tfkit.Schema{
			"bucket":        bucketName,
			"prefix":        text("What the keys begin with.", tfkit.Length(0, 1024)),
			"delimiter":     text("Groups the keys that have it after the prefix, such as `/`."),
			"start_after":   text("Leaves out the keys up to this one."),
			"encoding_type": text("`url` escapes the keys."),
			"fetch_owner":   tfkit.Bool("Fills in `owners`.").Optional(),
			"max_keys": tfkit.Int("How many keys and groups to list. Default: 1000.").Optional().
				Check(tfkit.Between(0, math.MaxInt32)),
			"keys":            tfkit.List("The keys, in order.", tfkit.String("")),
			"owners":          tfkit.List("The owner of each.", tfkit.String("")),
			"common_prefixes": tfkit.List("The groups.", tfkit.String("")),
		},
		Read: withClient(lookUpObjects),
	}
}

func lookUpObjects(ctx context.Context, c *storage.Client, config tfkit.Object) (tfkit.Object, error) {
	query := &s3.ListObjectsV2Input{
		Bucket: textOf(config, "bucket"), Prefix: textOf(config, "prefix"), Delimiter: textOf(config, "delimiter"),
		StartAfter: textOf(config, "start_after"), EncodingType: types.EncodingType(config.String("encoding_type")),
	}
	most := usualKeys
	if !config.Null("max_keys") {
		most = int(config.Int("max_keys"))
	}
	if config.Bool("fetch_owner") {
		query.FetchOwner = new(true)
	}
	found, err := c.Objects(ctx, query, most)
	if err != nil {
		return nil, err
	}
	return tfkit.Object{"keys": found.Keys, "owners": found.Owners, "common_prefixes": found.CommonPrefixes}, nil
}
