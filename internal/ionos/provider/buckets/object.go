package buckets

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/storage"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/tfkit"
)

func objectResource() kit.Resource {
	r := storedResource()
	r.Name, r.Doc, r.Schema = "s3_object", "An object in a bucket. Deleting it deletes all its versions.", objectSchema
	r.Read, r.Create, r.Update = withClient(readObject), withClient(saveObject), withClient(saveObject)
	r.Plan, r.Adopt, r.List = planning(planObject), adoptObject, listing(storage.ContractRegions, listObjects)
	return r
}

var objectSchema = storedSchema.With(tfkit.Schema{
	"content":                        text("The contents, as text.").Exact().Secret(),
	"source":                         text("A file of at most 5 GiB. Only a new path uploads it again."),
	"server_side_encryption":         aes256.OptionalComputed(),
	"server_side_encryption_context": text("The encryption context, as JSON in Base64.").Sensitive().Unreadable(),
	"request_payer":                  text("`requester`, if you pay for the upload.").Local().Unreadable(),
	"mfa":                            text("A device and its code, for a delete.").Secret().Local().Unreadable(),
})

const largestUpload = 5 << 30

// withBody hands on the contents that an object's arguments give. With neither argument, they are empty.
func withBody(o tfkit.Object, use func(*io.SectionReader) error) error {
	if !o.Has("source") {
		content := o.String("content")
		return use(io.NewSectionReader(strings.NewReader(content), 0, int64(len(content))))
	}
	path := o.String("source")
	if rest, inHome := strings.CutPrefix(filepath.ToSlash(path), "~/"); inHome {
		home, _ := os.UserHomeDir() // With none, the file is not found.
		path = filepath.Join(home, rest)
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("reading the source: %w", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestUpload {
		return cmp.Or(err, fmt.Errorf("the source %s must be a file of at most 5 GiB", path))
	}
	return use(io.NewSectionReader(file, 0, info.Size()))
}

// gives reports whether an object's arguments give the contents that have an ETag.
func gives(o tfkit.Object, etag string) (same bool) {
	_ = withBody(o, func(body *io.SectionReader) error { // What cannot be read is not the same.
		own, err := storage.ETagOf(body)
		same = err == nil && own == etag
		return nil
	})
	return same
}

func readObject(ctx context.Context, c *storage.Client, state *tfkit.State) (tfkit.Object, error) {
	live, attributes, err := readStored(ctx, c, state, lockArguments)
	// Somebody else has written it. The plan then shows the contents as new.
	if err == nil && state.Has("etag") && live.ETag != state.String("etag") && !gives(state.Object, live.ETag) {
		attributes["content"], attributes["source"] = nil, nil
	}
	return attributes, err
}

func hasBody(o tfkit.Object) bool { return !o.Null("content") || o.Has("source") }

func rewrites(change *tfkit.Change) bool {
	return change.Creating() || change.Changed(headerArguments...) ||
		change.Changed("server_side_encryption_context") ||
		hasBody(change.Object) && change.Changed("content", "source")
}

func saveObject(ctx context.Context, c *storage.Client, change *tfkit.Change) (attributes tfkit.Object, err error) {
	upload := uploadOf(change.Object)
	upload.ContentType = cmp.Or(upload.ContentType, "text/plain") // As with the official provider.
	upload.EncryptionContext = change.String("server_side_encryption_context")
	upload.RequestPayer = change.String("request_payer")
	save := func(upload *storage.Upload) error {
		_, attributes, err = saveStored(ctx, c, change, upload, lockArguments)
		return err
	}
	switch {
	case !rewrites(change):
		err = save(nil)
	case !change.Creating() && !hasBody(change.Object): // Its contents are not the configuration's, so they stay.
		source := (&url.URL{Path: upload.Bucket + "/" + upload.Key}).EscapedPath()
		upload.Copy = &storage.Copy{
			Source: source, CustomerKey: placeOf(change.Prior).CustomerKey, MetadataDirective: "REPLACE",
		}
		err = save(&upload)
	default:
		err = withBody(change.Object, func(body *io.SectionReader) error { upload.Body = body; return save(&upload) })
	}
	return attributes, err
}

func planObject(change *tfkit.Change) {
	if planStored(change); tfkit.Given(change.Config.Get("source")) && tfkit.Given(change.Config.Get("content")) {
		change.Fail("source", "An object has two contents", "Set source or content, not both.")
	}
	if rewrites(change) {
		change.Recompute("etag", "version_id", "server_side_encryption")
		if !change.Has("content_type") {
			change.Recompute("content_type")
		}
	}
}

// adoptObject takes the configuration's contents for the object's only if the ETag proves it.
func adoptObject(imported, config tfkit.Object) tfkit.Object {
	adopted := adoptStored(imported, config, lockArguments)
	if config.Known("content", "source") && gives(config, imported.String("etag")) {
		adopted["content"], adopted["source"] = config.Get("content"), config.Get("source")
	}
	return adopted
}

func listObjects(ctx context.Context, c *storage.Client, b storage.Bucket) ([]tfkit.Object, error) {
	found, err := c.Objects(ctx, &s3.ListObjectsV2Input{Bucket: &b.Name}, math.MaxInt)
	if err != nil {
		return nil, converge.UnlessGone(err)
	}
	return lists.Each(found.Keys, func(key string) tfkit.Object {
		return tfkit.Object{"bucket": b.Name, "key": key}
	}), nil
}
