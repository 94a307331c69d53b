package storage

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/settle/settle/internal/converge"
)

// Upload is what to write to a place: either a body, or a copy of another object.
type Upload struct {
	Place
	Headers
	Lock
	Tags map[string]string

	Body                            *io.SectionReader
	EncryptionContext, RequestPayer string

	Copy *Copy
}

// Copy is the source of an object.
type Copy struct {
	// Source is BUCKET/KEY.
	Source                             string
	CustomerKey                        CustomerKey
	IfMatch, IfNoneMatch               string
	IfModifiedSince, IfUnmodifiedSince time.Time
	// The directives are COPY or REPLACE.
	MetadataDirective, TaggingDirective string
}

// ETagOf is the ETag of an object that was uploaded in one piece.
func ETagOf(body *io.SectionReader) (string, error) {
	sum, err := md5Of(io.NewSectionReader(body, 0, body.Size()))
	return hex.EncodeToString(sum), err
}

// Put writes an object, unless the place holds the same contents and shows passes them. It returns what
// was there before, if anything, and what reads back. If that read fails, it warns and returns what it knows.
func (c *Client) Put(ctx context.Context, want Upload, shows func(*Object) bool) (before, after *Object, err error) {
	r, err := c.home(ctx, want.Bucket)
	if err != nil {
		return nil, nil, converge.Needed(err)
	}
	etag := ""
	if want.Body != nil {
		if etag, err = ETagOf(want.Body); err != nil {
			return nil, nil, err
		}
	}
	if before, err = r.occupant(ctx, want.Place); err != nil {
		return nil, nil, err
	}
	if before != nil && etag != "" && before.ETag == etag && shows(before) {
		return before, before, nil
	}
	written := &Object{Headers: want.Headers, Lock: want.Lock, Tags: want.Tags}
	err = r.runtime.Write(ctx, converge.Write{
		Send: func(ctx context.Context) error {
			if want.Copy != nil {
				return r.copy(ctx, want, written)
			}
			return r.upload(ctx, want, etag, written)
		},
		// Where a bucket keeps versions, a second write would leave two.
		Look: func(ctx context.Context) (bool, error) {
			now, err := r.occupant(ctx, want.Place)
			if err != nil || now == nil || cmp.Or(etag, now.ETag) != now.ETag || now.Sealed || !shows(now) {
				return false, err
			}
			*written = *now
			return before == nil || now.VersionID != before.VersionID || now.ETag != before.ETag || !shows(before), nil
		},
	})
	if err != nil {
		return before, nil, converge.Needed(err)
	}
	return before, r.readBack(ctx, want.Place, written), nil
}

// occupant is nil for a free place. An object that is encrypted with another key counts as sealed.
func (r *region) occupant(ctx context.Context, at Place) (*Object, error) {
	object, err := r.object(ctx, at)
	switch {
	case hasStatus(err, http.StatusBadRequest, http.StatusForbidden): // If it is the access key, the write will tell.
		return &Object{Sealed: true}, nil
	case hasCode(err, "NoSuchBucket"):
		return nil, converge.Needed(err)
	}
	return object, converge.UnlessGone(err)
}

func (r *region) readBack(ctx context.Context, at Place, written *Object) *Object {
	ctx, cancel := converge.Linger(ctx)
	defer cancel()
	var live *Object
	goal := at.String() + " to show"
	err := r.runtime.Until(ctx, goal, converge.VisibleLimit, func(ctx context.Context) (_ bool, err error) {
		live, err = r.object(ctx, at)
		return err == nil && live.ETag == cmp.Or(written.ETag, live.ETag), converge.UnlessGone(err)
	})
	if err != nil {
		warnUnread(ctx, at.String(), err)
		return written
	}
	return live
}

// uploadKey leads to the body of an upload, which is read anew for each try.
type uploadKey struct{}

func (r *region) upload(ctx context.Context, want Upload, etag string, written *Object) error {
	sum, _ := hex.DecodeString(etag) // It was encoded here.
	output, err := plain(r.s3.PutObject(context.WithValue(ctx, uploadKey{}, want.Body), &s3.PutObjectInput{
		Bucket: &want.Bucket, Key: &want.Key, ContentMD5: inBase64(sum),
		Body: io.NewSectionReader(want.Body, 0, want.Body.Size()), ContentLength: new(want.Body.Size()),
		Metadata: want.Metadata, SSEKMSEncryptionContext: optional(want.EncryptionContext),
		RequestPayer: types.RequestPayer(want.RequestPayer),
	}, want.headers))
	if err == nil {
		written.ETag, written.VersionID = unquoted(output.ETag), aws.ToString(output.VersionId)
	}
	return err
}

func (r *region) copy(ctx context.Context, want Upload, written *Object) error {
	from := want.Copy
	output, err := plain(r.s3.CopyObject(ctx, &s3.CopyObjectInput{
		Bucket: &want.Bucket, Key: &want.Key, CopySource: new(escapeSource(from.Source)), Metadata: want.Metadata,
		MetadataDirective: types.MetadataDirective(from.MetadataDirective),
		TaggingDirective:  types.TaggingDirective(from.TaggingDirective),
		CopySourceIfMatch: optional(from.IfMatch), CopySourceIfModifiedSince: optional(from.IfModifiedSince),
		CopySourceIfNoneMatch:          optional(from.IfNoneMatch),
		CopySourceIfUnmodifiedSince:    optional(from.IfUnmodifiedSince),
		CopySourceSSECustomerAlgorithm: optional(from.CustomerKey.Algorithm),
		CopySourceSSECustomerKey:       optional(from.CustomerKey.Key),
		CopySourceSSECustomerKeyMD5:    optional(from.CustomerKey.MD5),
	}, want.headers))
	if err != nil {
		return fmt.Errorf("copying %q: %w", from.Source, err)
	}
	result := valueOf(output.CopyObjectResult)
	written.ETag, written.Modified = unquoted(result.ETag), aws.ToTime(result.LastModified)
	written.VersionID = aws.ToString(output.VersionId)
	return nil
}

// escapeSource takes a source as it is or escaped already, with or without a version.
func escapeSource(source string) string {
	path, version, versioned := strings.Cut(source, "?versionId=")
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	path = strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(path))
	if versioned {
		return path + "?versionId=" + version
	}
	return path
}

// headers adds what an upload and a copy have in common. Expires goes as written, as with the official provider.
func (u Upload) headers(options *s3.Options) {
	tags, until := url.Values{}, ""
	for key, value := range u.Tags {
		tags.Set(key, value)
	}
	if !u.Until.IsZero() {
		until = u.Until.UTC().Format(time.RFC3339)
	}
	const encryption = "X-Amz-Server-Side-Encryption"
	for name, value := range map[string]string{
		"Cache-Control": u.CacheControl, "Content-Disposition": u.ContentDisposition,
		"Content-Encoding": u.ContentEncoding, "Content-Language": u.ContentLanguage,
		"Content-Type": u.ContentType, "Expires": u.Expires,
		"X-Amz-Website-Redirect-Location": u.WebsiteRedirect, "X-Amz-Storage-Class": u.StorageClass,
		"X-Amz-Tagging": strings.ReplaceAll(tags.Encode(), "+", "%20"), "X-Amz-Object-Lock-Mode": u.Mode,
		"X-Amz-Object-Lock-Retain-Until-Date": until, "X-Amz-Object-Lock-Legal-Hold": u.LegalHold,
		encryption: u.Encryption, encryption + "-Customer-Algorithm": u.CustomerKey.Algorithm,
		encryption + "-Customer-Key": u.CustomerKey.Key, encryption + "-Customer-Key-Md5": u.CustomerKey.MD5,
	} {
		if value != "" {
			options.APIOptions = append(options.APIOptions, smithyhttp.SetHeaderValue(name, value))
		}
	}
}

// Amendment is what can change without writing an object again. What is nil stays as it is.
type Amendment struct {
	Tags map[string]string
	// Retention has only a mode and a date, which are empty to take it away.
	Retention *Lock
	LegalHold *bool
}

// Amend changes those parts of the current version that differ. Live is that version, or nil if it has not been read.
func (c *Client) Amend(ctx context.Context, at Place, live *Object, want Amendment) (*Object, error) {
	r, err := c.home(ctx, at.Bucket)
	if err == nil && live == nil {
		live, err = r.object(ctx, at)
	}
	if err != nil {
		return nil, converge.Needed(err)
	}
	amended, writes := *live, []func(context.Context) error{}
	if want.Tags != nil && !maps.Equal(want.Tags, live.Tags) {
		amended.Tags = want.Tags
		writes = append(writes, func(ctx context.Context) error { return r.tag(ctx, at, want.Tags) })
	}
	if to := want.Retention; to != nil && (to.Mode != live.Mode || !to.Until.Equal(live.Until)) {
		amended.Mode, amended.Until = to.Mode, to.Until
		writes = append(writes, func(ctx context.Context) error { return r.retain(ctx, at, live.Lock, *to) })
	}
	if want.LegalHold != nil && *want.LegalHold != (live.LegalHold == "ON") {
		amended.LegalHold = holdStatus(*want.LegalHold)
		writes = append(writes, func(ctx context.Context) error { return r.hold(ctx, at, *want.LegalHold) })
	}
	if len(writes) == 0 {
		return live, nil
	}
	for _, write := range writes {
		if err := r.repeat(ctx, write); err != nil {
			return nil, converge.Needed(err)
		}
	}
	return r.readBack(ctx, at, &amended), nil
}

func (r *region) tag(ctx context.Context, at Place, tags map[string]string) error {
	if len(tags) == 0 {
		return failure(r.s3.DeleteObjectTagging(ctx, &s3.DeleteObjectTaggingInput{Bucket: &at.Bucket, Key: &at.Key}))
	}
	return failure(r.s3.PutObjectTagging(ctx, &s3.PutObjectTaggingInput{
		Bucket: &at.Bucket, Key: &at.Key, Tagging: tagging(tags),
	}))
}

func (r *region) retain(ctx context.Context, at Place, from, to Lock) error {
	weakens := from.Mode != "" && (to.Mode != from.Mode || to.Until.Before(from.Until))
	return failure(r.s3.PutObjectRetention(ctx, &s3.PutObjectRetentionInput{
		Bucket: &at.Bucket, Key: &at.Key, BypassGovernanceRetention: optional(weakens),
		Retention: &types.ObjectLockRetention{
			Mode: types.ObjectLockRetentionMode(to.Mode), RetainUntilDate: optional(to.Until),
		},
	}))
}

func holdStatus(on bool) string { return map[bool]string{true: "ON", false: "OFF"}[on] }

func (r *region) hold(ctx context.Context, at Place, on bool) error {
	return failure(r.s3.PutObjectLegalHold(ctx, &s3.PutObjectLegalHoldInput{
		Bucket: &at.Bucket, Key: &at.Key, VersionId: optional(at.Version),
		LegalHold: &types.ObjectLockLegalHold{Status: types.ObjectLockLegalHoldStatus(holdStatus(on))},
	}))
}
