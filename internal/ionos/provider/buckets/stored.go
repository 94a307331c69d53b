package buckets

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/provider/access"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/storage"
	"github.com/settle/settle/internal/tfkit"
)

// This file holds what an uploaded object and a copied one have in common.

var aes256 = text("`AES256`.", tfkit.OneOf("AES256"))

func storedResource() kit.Resource {
	// IDForm would drop the slashes at the end of a key.
	id := func(attribute func(string) string) string { return attribute("bucket") + "/" + attribute("key") }
	return kit.Resource{
		Delete:   deleting(deleteObject),
		Link:     &tfkit.Link{Key: func(o tfkit.Object) string { return id(o.String) }},
		Import:   importObject,
		ImportID: id,
		Orphans:  orphanAt(id, "bucket", "key"),
		Content:  true,
	}
}

var storedSchema = tfkit.Schema{
	"bucket":              inBucket,
	"key":                 tfkit.String("The object's name.").Required().Replaces().Check(tfkit.Length(1, 1024)),
	"etag":                tfkit.String("A digest of the contents."),
	"version_id":          tfkit.String("Empty unless the bucket has versioning."),
	"cache_control":       text("The header of that name."),
	"content_disposition": text("The header of that name."),
	"content_encoding":    text("The header of that name."),
	"content_language":    text("The header of that name."),
	"content_type":        tfkit.String("The header of that name.").OptionalComputed(),
	"expires":             moment("Until when it may be cached."),
	"website_redirect":    text("Where a web site sends those who ask for it."),
	"metadata":            tfkit.Map("Further headers, less their `x-amz-meta-`.", tfkit.String("")).Optional(),
	"storage_class":       tfkit.String("`STANDARD`.").Default("STANDARD").Check(tfkit.OneOf("STANDARD")),
	"tags":                tags,

	"server_side_encryption":                    aes256,
	"server_side_encryption_customer_algorithm": aes256.Unreadable(),
	"server_side_encryption_customer_key":       text("A key of your own, in Base64.").Secret().Unreadable(),
	"server_side_encryption_customer_key_md5":   text("The MD5 of that key, in Base64.").Unreadable(),

	"object_lock_mode":              lockMode,
	"object_lock_retain_until_date": moment("Until when the version cannot be deleted."),
	"object_lock_legal_hold": text("`ON` keeps the version from being deleted, and `OFF` does not.",
		tfkit.OneOf("ON", "OFF")).Same(func(a, b string) bool { return (a == "ON") == (b == "ON") }),
	"force_destroy": tfkit.Bool("Lets a delete lift a legal hold and bypass governance retention.").
		Default(false).Local().Unreadable(),
}

var (
	// metadataArguments are those that a copy takes from its source.
	metadataArguments = []string{
		"cache_control", "content_disposition", "content_encoding", "content_language", "expires", "metadata",
	}
	// headerArguments can change only by writing the object again.
	headerArguments = append([]string{
		"content_type", "website_redirect", "storage_class", "server_side_encryption",
		"server_side_encryption_customer_algorithm", "server_side_encryption_customer_key",
		"server_side_encryption_customer_key_md5",
	}, metadataArguments...)
	// lockArguments may also be set by the bucket's default or by hand, and must not be lifted for that.
	lockArguments = []string{"object_lock_mode", "object_lock_retain_until_date", "object_lock_legal_hold"}
)

func placeOf(o tfkit.Object) storage.Place {
	return storage.Place{Bucket: o.String("bucket"), Key: o.String("key"), CustomerKey: storage.CustomerKey{
		Algorithm: o.String("server_side_encryption_customer_algorithm"),
		Key:       o.String("server_side_encryption_customer_key"),
		MD5:       o.String("server_side_encryption_customer_key_md5"),
	}}
}

func uploadOf(o tfkit.Object) storage.Upload {
	return storage.Upload{
		Place: placeOf(o), Tags: o.StringMap("tags"),
		Headers: storage.Headers{
			CacheControl: o.String("cache_control"), ContentDisposition: o.String("content_disposition"),
			ContentEncoding: o.String("content_encoding"), ContentLanguage: o.String("content_language"),
			ContentType: o.String("content_type"), Expires: o.String("expires"), Metadata: o.StringMap("metadata"),
			WebsiteRedirect: o.String("website_redirect"), StorageClass: o.String("storage_class"),
			Encryption: o.String("server_side_encryption"),
		},
		Lock: storage.Lock{
			Mode: o.String("object_lock_mode"), Until: parseTime(o.String("object_lock_retain_until_date")),
			LegalHold: o.String("object_lock_legal_hold"),
		},
	}
}

// metadataAs spells the keys as own does, since the API makes them lower case.
func metadataAs(own tfkit.Object, live map[string]string) map[string]string {
	metadata := map[string]string{}
	for key, value := range live {
		for written := range own.StringMap("metadata") {
			if strings.EqualFold(written, key) {
				key = written
			}
		}
		metadata[key] = value
	}
	return metadata
}

func objectAttributes(live *storage.Object, own tfkit.Object) tfkit.Object {
	if live.Sealed {
		return tfkit.Object{}
	}
	return tfkit.Object{
		"etag": live.ETag, "version_id": live.VersionID, "tags": live.Tags, "metadata": metadataAs(own, live.Metadata),
		"cache_control": live.CacheControl, "content_disposition": live.ContentDisposition,
		"content_encoding": live.ContentEncoding, "content_language": live.ContentLanguage,
		"content_type": live.ContentType, "expires": live.Expires, "website_redirect": live.WebsiteRedirect,
		"storage_class": live.StorageClass, "server_side_encryption": live.Encryption,
		"object_lock_mode": live.Mode, "object_lock_retain_until_date": live.Until,
		"object_lock_legal_hold": live.LegalHold,
	}
}

// unset picks the arguments that an object leaves to others. They show no drift.
func unset(o tfkit.Object, arguments []string) []string {
	return slices.DeleteFunc(slices.Clone(arguments), o.Has)
}

// readStored shows the arguments that others may set only if the state has them, or comes from an import.
func readStored(
	ctx context.Context, c *storage.Client, state *tfkit.State, shared []string,
) (*storage.Object, tfkit.Object, error) {
	live, err := c.Object(ctx, placeOf(state.Object))
	if err != nil {
		return nil, nil, err
	}
	attributes := objectAttributes(live, state.Object)
	if !state.Imported() {
		attributes = attributes.Without(unset(state.Object, shared)...)
	}
	return live, attributes, nil
}

// adoptStored respells an imported state, and drops from it what the configuration leaves to others.
func adoptStored(imported, config tfkit.Object, shared []string) tfkit.Object {
	adopted := tfkit.Object{}
	if imported.Has("metadata") && config.Known("metadata") {
		adopted["metadata"] = metadataAs(config, imported.StringMap("metadata"))
	}
	for _, name := range unset(config, shared) {
		adopted[name] = nil
	}
	return adopted
}

// saveStored writes the object if there is an upload, and then makes the changes that need none.
func saveStored(
	ctx context.Context, c *storage.Client, change *tfkit.Change, upload *storage.Upload, shared []string,
) (live *storage.Object, attributes tfkit.Object, err error) {
	shown := func(live *storage.Object) tfkit.Object {
		return objectAttributes(live, change.Object).Without(unset(change.Object, shared)...)
	}
	at := placeOf(change.Object)
	if upload != nil {
		var before *storage.Object
		before, live, err = c.Put(ctx, *upload, func(live *storage.Object) bool {
			return live.CustomerKey.MD5 == at.CustomerKey.MD5 &&
				shows(change, shown(live).Without(lockArguments...).Without("tags"))
		})
		if err != nil {
			return nil, nil, err
		}
		if change.Creating() && before != nil && before.ETag != live.ETag {
			converge.Warn(ctx, "An object was overwritten",
				fmt.Sprintf("There was %s already, with other contents.", at))
		}
	}
	amended, err := c.Amend(ctx, at, live, amendmentOf(change, upload != nil, shared))
	if err != nil && live == nil {
		return nil, nil, err
	} else if err == nil {
		live = amended
	}
	return live, shown(live), err
}

// amendmentOf covers what the plan sets, and what it takes away from a version that stays.
func amendmentOf(change *tfkit.Change, rewritten bool, shared []string) (amendment storage.Amendment) {
	decides := func(name string) bool {
		return !slices.Contains(shared, name) || change.Has(name) || !rewritten && change.Changed(name)
	}
	want := uploadOf(change.Object)
	if decides("tags") {
		amendment.Tags = want.Tags
	}
	if decides("object_lock_mode") {
		amendment.Retention = &want.Lock
	}
	if decides("object_lock_legal_hold") {
		amendment.LegalHold = new(want.LegalHold == "ON")
	}
	return amendment
}

func deleteObject(ctx context.Context, c *storage.Client, state *tfkit.State) error {
	mfa, _ := state.Object["mfa"].(string) // A copy has none.
	return c.DeleteObject(ctx, placeOf(state.Object), storage.Removal{
		Force: state.Bool("force_destroy"), MayHide: !state.Has("object_lock_mode"), MFA: mfa,
	})
}

func planStored(change *tfkit.Change) {
	for _, together := range [][]string{
		{"object_lock_mode", "object_lock_retain_until_date"},
		{
			"server_side_encryption_customer_algorithm", "server_side_encryption_customer_key",
			"server_side_encryption_customer_key_md5",
		},
	} {
		if missing := unset(change.Config, together); len(missing) > 0 && len(missing) < len(together) &&
			change.Config.Known(together...) {
			change.Fail(missing[0], "An argument is missing", "Set all of %s, or none.", strings.Join(together, ", "))
		}
	}
}

func importObject(_ context.Context, _ *access.Account, id string) (tfkit.Object, error) {
	bucket, key, _ := strings.Cut(id, "/")
	if bucket == "" || key == "" {
		return nil, errors.New("the import id must be BUCKET/KEY")
	}
	return tfkit.Object{"bucket": bucket, "key": key}, nil
}
