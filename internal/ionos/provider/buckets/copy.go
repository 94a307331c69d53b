package buckets

import (
	"context"
	"slices"

	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/storage"
	"github.com/settle/settle/internal/tfkit"
)

func copyResource() kit.Resource {
	r := storedResource()
	r.Name, r.Doc, r.Schema = "s3_object_copy", "A copy of an object. Deleting it deletes all its versions.", copySchema
	r.Read, r.Create, r.Update = withClient(readCopy), withClient(saveCopy), withClient(saveCopy)
	r.Plan = planning(planCopy)
	r.Adopt = func(imported, config tfkit.Object) tfkit.Object { return adoptStored(imported, config, inherited) }
	return r
}

func directive(doc string) tfkit.Attr { return text(doc, tfkit.OneOf("COPY", "REPLACE")).Unreadable() }

var copySchema = storedSchema.With(tfkit.Schema{
	"source": tfkit.String("What to copy, as `BUCKET/KEY`.").Required().Replaces().Unreadable().
		Check(tfkit.Matching(`^/?[^/]+/.`, "must be BUCKET/KEY")),
	"last_modified": tfkit.String("When it was copied."),
	"metadata_directive": directive("`COPY` takes the source's headers and metadata, and `REPLACE` these arguments. " +
		"Default: `REPLACE` if any of them is set."),
	"tagging_directive":         directive("The same for the tags."),
	"copy_if_match":             text("The ETag that the source must have.").Unreadable(),
	"copy_if_none_match":        text("An ETag that the source must not have.").Unreadable(),
	"copy_if_modified_since":    moment("The source must be newer.").Unreadable(),
	"copy_if_unmodified_since":  moment("The source must not be newer.").Unreadable(),
	"source_customer_algorithm": aes256.Unreadable(),
	"source_customer_key":       text("The key that the source is encrypted with, in Base64.").Secret().Unreadable(),
	"source_customer_key_md5":   text("The MD5 of that key, in Base64.").Unreadable(),
})

// inherited are the arguments that, if they are not set, follow from the source or the bucket.
var inherited = slices.Concat(metadataArguments, lockArguments, []string{"tags", "server_side_encryption"})

func readCopy(ctx context.Context, c *storage.Client, state *tfkit.State) (tfkit.Object, error) {
	live, attributes, err := readStored(ctx, c, state, inherited)
	if err == nil && !state.Has("last_modified") {
		attributes["last_modified"] = live.Modified
	}
	return attributes, err
}

func copiesAgain(change *tfkit.Change) bool {
	return change.Creating() || change.Changed(headerArguments...) || change.Changed(
		"metadata_directive", "tagging_directive", "source_customer_algorithm", "source_customer_key",
		"source_customer_key_md5", "copy_if_match", "copy_if_none_match", "copy_if_modified_since",
		"copy_if_unmodified_since")
}

func saveCopy(ctx context.Context, c *storage.Client, change *tfkit.Change) (tfkit.Object, error) {
	var upload *storage.Upload
	if copiesAgain(change) {
		upload = new(uploadOf(change.Object))
		upload.Copy = copyOf(change.Object)
	}
	live, attributes, err := saveStored(ctx, c, change, upload, inherited)
	if upload != nil && live != nil {
		attributes["last_modified"] = live.Modified
	}
	return attributes, err
}

func copyOf(o tfkit.Object) *storage.Copy {
	// The API ignores the arguments unless it is told to replace.
	directiveFor := func(name string, arguments ...string) string {
		if !o.Has(name) && slices.ContainsFunc(arguments, func(name string) bool { return tfkit.Given(o.Get(name)) }) {
			return "REPLACE"
		}
		return o.String(name)
	}
	return &storage.Copy{
		Source: o.String("source"), IfMatch: o.String("copy_if_match"), IfNoneMatch: o.String("copy_if_none_match"),
		IfModifiedSince:   parseTime(o.String("copy_if_modified_since")),
		IfUnmodifiedSince: parseTime(o.String("copy_if_unmodified_since")),
		MetadataDirective: directiveFor("metadata_directive",
			append([]string{"content_type"}, metadataArguments...)...),
		TaggingDirective: directiveFor("tagging_directive", "tags"),
		CustomerKey: storage.CustomerKey{
			Algorithm: o.String("source_customer_algorithm"), Key: o.String("source_customer_key"),
			MD5: o.String("source_customer_key_md5"),
		},
	}
}

func planCopy(change *tfkit.Change) {
	if planStored(change); copiesAgain(change) {
		change.Recompute("etag", "version_id", "last_modified", "content_type")
	}
}
