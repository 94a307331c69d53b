package storage

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/settle/settle/internal/converge"
)

// Place names an object, with what it takes to read it.
type Place struct {
	Bucket, Key string
	// Version is empty for the current one.
	Version     string
	CustomerKey CustomerKey
}

func (p Place) String() string { return fmt.Sprintf("the object %q", p.Bucket+"/"+p.Key) }

// CustomerKey is a key that the API encrypts an object with, and does not keep. Key and MD5 are in Base64.
type CustomerKey struct{ Algorithm, Key, MD5 string }

// Headers are what an object is served with. They change only when it is written again.
type Headers struct {
	CacheControl, ContentDisposition, ContentEncoding, ContentLanguage, ContentType string
	Expires, WebsiteRedirect, StorageClass, Encryption                              string
	Metadata                                                                        map[string]string
}

// Lock keeps a version from being deleted.
type Lock struct {
	Mode      string
	Until     time.Time
	LegalHold string
}

// Object is one version of an object, without its contents.
type Object struct {
	Headers
	Lock
	Tags            map[string]string
	ETag, VersionID string
	Size            int64
	Modified        time.Time
	// CustomerKey lacks the key itself.
	CustomerKey CustomerKey
	// Sealed is set, and nothing else is, if the object cannot be read without its customer's key.
	Sealed bool
}

func (p Place) get(span string) *s3.GetObjectInput {
	return &s3.GetObjectInput{
		Bucket: &p.Bucket, Key: &p.Key, VersionId: optional(p.Version), Range: optional(span),
		SSECustomerAlgorithm: optional(p.CustomerKey.Algorithm), SSECustomerKey: optional(p.CustomerKey.Key),
		SSECustomerKeyMD5: optional(p.CustomerKey.MD5),
	}
}

// Object describes an object.
func (c *Client) Object(ctx context.Context, at Place) (*Object, error) {
	r, err := c.home(ctx, at.Bucket)
	if err != nil {
		return nil, err
	}
	return r.object(ctx, at)
}

func (r *region) object(ctx context.Context, at Place) (*Object, error) {
	object, err := r.peek(ctx, at)
	if err != nil || object.Sealed {
		return object, err
	}
	tags, err := plain(r.s3.GetObjectTagging(ctx, &s3.GetObjectTaggingInput{
		Bucket: &at.Bucket, Key: &at.Key, VersionId: optional(at.Version),
	}))
	object.Tags = tagMap(valueOf(tags).TagSet)
	return object, converge.UnlessGone(err) // An object with no tags may answer 404.
}

// firstByte is asked for in place of a HEAD, whose refusals have no reason and which is no GET.
const firstByte = "bytes=0-0"

// peek describes an object, less its tags.
func (r *region) peek(ctx context.Context, at Place) (*Object, error) {
	o, err := plain(r.s3.GetObject(ctx, at.get(firstByte)))
	if hasStatus(err, http.StatusRequestedRangeNotSatisfiable) { // It is empty.
		o, err = plain(r.s3.GetObject(ctx, at.get("")))
	}
	switch {
	case at.CustomerKey.Key == "" && hasCode(err, "InvalidRequest", "InvalidArgument"):
		return &Object{Sealed: true}, nil
	case err != nil:
		return nil, err
	}
	defer o.Body.Close()
	object := &Object{
		Headers: Headers{
			CacheControl: aws.ToString(o.CacheControl), ContentDisposition: aws.ToString(o.ContentDisposition),
			ContentEncoding: aws.ToString(o.ContentEncoding), ContentLanguage: aws.ToString(o.ContentLanguage),
			ContentType: aws.ToString(o.ContentType), Expires: aws.ToString(o.ExpiresString),
			WebsiteRedirect: aws.ToString(o.WebsiteRedirectLocation), Metadata: o.Metadata,
			StorageClass: cmp.Or(string(o.StorageClass), "STANDARD"), Encryption: string(o.ServerSideEncryption),
		},
		Lock: Lock{
			Mode: string(o.ObjectLockMode), Until: aws.ToTime(o.ObjectLockRetainUntilDate),
			LegalHold: string(o.ObjectLockLegalHoldStatus),
		},
		ETag: unquoted(o.ETag), VersionID: aws.ToString(o.VersionId),
		Size: aws.ToInt64(o.ContentLength), Modified: aws.ToTime(o.LastModified),
		CustomerKey: CustomerKey{
			Algorithm: aws.ToString(o.SSECustomerAlgorithm), MD5: aws.ToString(o.SSECustomerKeyMD5),
		},
	}
	if _, size, ranged := strings.Cut(aws.ToString(o.ContentRange), "/"); ranged {
		object.Size, _ = strconv.ParseInt(size, 10, 64) // An unknown size is 0.
	}
	if object.ETag == "" {
		return nil, fmt.Errorf("the answer for %s has no ETag: check the provider's endpoint", at)
	}
	return object, nil
}

func unquoted(etag *string) string { return strings.Trim(aws.ToString(etag), `"`) }

// Download returns an object's contents, or the span of them that a Range header names.
func (c *Client) Download(ctx context.Context, at Place, span string) ([]byte, error) {
	r, err := c.home(ctx, at.Bucket)
	if err != nil {
		return nil, err
	}
	output, err := plain(r.s3.GetObject(ctx, at.get(span)))
	if err != nil {
		return nil, err
	}
	defer output.Body.Close()
	return io.ReadAll(output.Body)
}

// Listing is a part of a bucket's keys.
type Listing struct{ Keys, Owners, CommonPrefixes []string }

// Objects lists up to a number of keys and common prefixes.
func (c *Client) Objects(ctx context.Context, query *s3.ListObjectsV2Input, most int) (*Listing, error) {
	r, err := c.home(ctx, *query.Bucket)
	if err != nil {
		return nil, err
	}
	const pageSize = 1000
	found := &Listing{}
	for room := most; room > 0; room = most - len(found.Keys) - len(found.CommonPrefixes) {
		query.MaxKeys = new(int32(min(room, pageSize)))
		page, err := plain(r.s3.ListObjectsV2(ctx, query))
		if err != nil {
			return nil, err
		}
		for _, object := range page.Contents {
			if found.Keys = append(found.Keys, aws.ToString(object.Key)); object.Owner != nil {
				found.Owners = append(found.Owners, aws.ToString(object.Owner.DisplayName))
			}
		}
		for _, common := range page.CommonPrefixes {
			found.CommonPrefixes = append(found.CommonPrefixes, aws.ToString(common.Prefix))
		}
		next := aws.ToString(page.NextContinuationToken)
		if !aws.ToBool(page.IsTruncated) || next == aws.ToString(query.ContinuationToken) {
			break
		}
		query.ContinuationToken = &next
	}
	return found, nil
}
