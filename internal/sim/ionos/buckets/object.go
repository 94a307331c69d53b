package buckets

import (
	"cmp"
	"crypto/md5"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
)

const (
	encryptionHeader = "X-Amz-Server-Side-Encryption"
	algorithmHeader  = "X-Amz-Server-Side-Encryption-Customer-Algorithm"
	keyDigestHeader  = "X-Amz-Server-Side-Encryption-Customer-Key-Md5"
	redirectHeader   = "X-Amz-Website-Redirect-Location"
	copyPrefix       = "X-Amz-Copy-Source-"
)

// isMetadata tells the headers that a copy takes from its source. [spec]
func isMetadata(name string) bool {
	return strings.HasPrefix(name, "X-Amz-Meta-") || slices.Contains([]string{
		"Cache-Control", "Content-Disposition", "Content-Encoding", "Content-Language", "Content-Type", "Expires",
	}, name)
}

// isProperty tells the other headers that an object keeps.
func isProperty(name string) bool {
	return slices.Contains([]string{
		encryptionHeader, algorithmHeader, keyDigestHeader, redirectHeader, modeHeader, untilHeader, holdHeader,
	}, name)
}

// kept copies the headers that are not empty and pass a test. Their texts stay as they were sent. [tests]
func kept(header http.Header, keep func(name string) bool) http.Header {
	out := http.Header{}
	for name := range header {
		if keep(name) && header.Get(name) != "" {
			out.Set(name, header.Get(name))
		}
	}
	return out
}

// etagOf is the same for an encrypted object. [assumed]
func etagOf(body []byte) string { return fmt.Sprintf("%x", md5.Sum(body)) }

func (c call) putObject() (none kernel.Response, no *refusal) {
	const longestKey = 1024 // [spec]
	v := &version{Body: c.Body, Size: int64(len(c.Body)), ETag: etagOf(c.Body), Header: kept(c.Header, isMetadata)}
	switch {
	case len(c.key) > longestKey:
		return none, invalid("KeyTooLongError", "A key has at most %d bytes", longestKey)
	case strings.HasPrefix(c.Header.Get("X-Amz-Content-Sha256"), "STREAMING-"):
		return none, notModelled("uploads in chunks")
	case cmp.Or(c.Header.Get("X-Amz-Storage-Class"), "STANDARD") != "STANDARD": // [spec]
		return none, invalid("InvalidStorageClass", "The only storage class is STANDARD")
	}
	isCopy := c.Header.Get("X-Amz-Copy-Source") != ""
	if v.Tags, no = tagsInHeader(c.Header); no == nil && isCopy {
		no = c.copyInto(v)
	}
	maps.Copy(v.Header, kept(c.Header, isProperty))
	if no = cmp.Or(no, c.encrypt(v), c.lock(v)); no != nil {
		return none, no
	}
	v.Header.Set("Content-Type", cmp.Or(v.Header.Get("Content-Type"), "binary/octet-stream")) // [assumed]
	c.push(c.key, v)
	response := answerEmpty(http.StatusOK)
	if isCopy {
		response = answerXML(
			branch("CopyObjectResult", leaf("ETag", strconv.Quote(v.ETag)), leaf("LastModified", v.Modified)).String())
	}
	maps.Copy(response.Header, kept(v.Header, func(name string) bool {
		return strings.HasPrefix(name, encryptionHeader)
	}))
	v.identify(response.Header)
	return response, nil
}

// push makes a version the newest. Unless versioning is enabled, it takes the place of the null version. [spec]
func (c call) push(key string, v *version) {
	v.ID, v.Modified = nullVersion, c.env.Now
	if c.bucket.versioning() == "Enabled" {
		v.ID = fmt.Sprintf("%016x%016x", c.env.Rand.Uint64(), c.env.Rand.Uint64())
	}
	c.bucket.drop(key, v.ID)
	c.bucket.Objects.Set(key, slices.Insert(c.bucket.Objects.Get(key), 0, v))
}

func (v *version) identify(header http.Header) {
	header.Set("ETag", strconv.Quote(v.ETag))
	if v.ID != nullVersion { // [tests]
		header.Set("X-Amz-Version-Id", v.ID)
	}
}

// copyInto takes the source from any region. [assumed]
func (c call) copyInto(v *version) *refusal {
	escaped, id, _ := strings.Cut(c.Header.Get("X-Amz-Copy-Source"), "?versionId=")
	path, err := url.PathUnescape(escaped)
	name, key, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	if err != nil || key == "" {
		return invalid("InvalidArgument", "The source must be BUCKET/KEY")
	}
	from, no := c.reach(name, true)
	if no != nil {
		return no
	}
	source, no := from.find(key, id)
	if no != nil {
		return no
	}
	if no := source.unseal(c.Header, copyPrefix); no != nil {
		return no
	}
	if source.unmet(c.Header, copyPrefix) != 0 {
		return errPrecondition
	}
	v.Body, v.Size, v.ETag = source.Body, source.Size, source.ETag
	if c.Header.Get("X-Amz-Metadata-Directive") != "REPLACE" { // [spec]
		v.Header = kept(source.Header, isMetadata)
	}
	if c.Header.Get("X-Amz-Tagging-Directive") != "REPLACE" { // [spec]
		v.Tags = maps.Clone(source.Tags)
	}
	return nil
}

// encrypt checks a customer's key, of which only the digest is kept, or applies the bucket's default. [spec]
func (c call) encrypt(v *version) *refusal {
	switch {
	case v.Header.Get(algorithmHeader) != "":
		if digest := keyDigest(c.Header, "X-Amz-"); digest == "" || digest != v.Header.Get(keyDigestHeader) {
			return invalid("InvalidArgument", "The customer's key must have 256 bits, and come with its MD5")
		}
	case c.bucket.Settings["encryption"] != "":
		v.Header.Set(encryptionHeader, "AES256")
	}
	return nil
}

// keyDigest is "" unless the request has a key of 256 bits.
func keyDigest(header http.Header, prefix string) string {
	key, err := base64.StdEncoding.DecodeString(header.Get(prefix + "Server-Side-Encryption-Customer-Key"))
	if err != nil || len(key) != 32 {
		return ""
	}
	sum := md5.Sum(key)
	return base64.StdEncoding.EncodeToString(sum[:])
}

// unseal asks for the customer's key that an object was stored with. [spec]
func (v *version) unseal(header http.Header, prefix string) *refusal {
	switch needed, given := v.Header.Get(keyDigestHeader), keyDigest(header, prefix); {
	case needed == "" || needed == given:
		return nil
	case given == "":
		return invalid("InvalidRequest", "The object is encrypted with a customer's key")
	}
	return errDenied
}

// unmet returns the status for a condition that does not hold, or 0. [spec]
func (v *version) unmet(header http.Header, prefix string) int {
	matches := func(name string) bool {
		return slices.Contains([]string{"*", v.ETag}, strings.Trim(header.Get(prefix+name), `"`))
	}
	given := func(name string) bool { return header.Get(prefix+name) != "" }
	newer := func(name string) bool {
		return v.Modified.Truncate(time.Second).After(parseTime(header.Get(prefix + name)))
	}
	switch {
	case given("If-Match") && !matches("If-Match"),
		!given("If-Match") && given("If-Unmodified-Since") && newer("If-Unmodified-Since"):
		return http.StatusPreconditionFailed
	case matches("If-None-Match"), given("If-Modified-Since") && !newer("If-Modified-Since"):
		return http.StatusNotModified
	}
	return 0
}

// parseTime also reads RFC 3339, which IONOS's client puts in headers. [sdk] What is no time is the zero one.
func parseTime(text string) time.Time {
	moment, err := time.Parse(time.RFC3339, text)
	if err != nil {
		moment, _ = http.ParseTime(text)
	}
	return moment
}

// find returns a version, or the current one if the id is empty, as IONOS's provider sends it. [tests]
func (b *bucket) find(key, id string) (*version, *refusal) {
	v, no := b.current(key), errNoKey
	if id != "" {
		v, no = b.version(key, id), errNoVersion
	}
	if v == nil || v.Marker {
		return nil, no
	}
	return v, nil
}

// subject is the version that the call is about.
func (c call) subject() (*version, *refusal) { return c.bucket.find(c.key, c.Query.Get("versionId")) }

func (c call) getObject() (none kernel.Response, no *refusal) {
	v, no := c.subject()
	if no != nil {
		return none, no
	}
	if no := v.unseal(c.Header, "X-Amz-"); no != nil {
		return none, no
	}
	switch v.unmet(c.Header, "") {
	case http.StatusPreconditionFailed:
		return none, errPrecondition
	case http.StatusNotModified:
		return answerEmpty(http.StatusNotModified), nil
	}
	response := answerEmpty(http.StatusOK)
	maps.Copy(response.Header, v.Header.Clone())
	v.identify(response.Header)
	response.Header.Set("X-Amz-Storage-Class", "STANDARD") // AWS leaves this class out, and IONOS does not. [tests]
	response.Header.Set("Last-Modified", v.Modified.UTC().Format(http.TimeFormat))
	if c.Method == http.MethodHead {
		response.Header.Set("Content-Length", strconv.FormatInt(v.Size, 10))
		return response, nil
	}
	from, to := 0, len(v.Body)
	if wanted, ranged := strings.CutPrefix(c.Header.Get("Range"), "bytes="); ranged {
		if from, to = span(wanted, len(v.Body)); from >= to { // [spec]
			return none, &refusal{http.StatusRequestedRangeNotSatisfiable, "InvalidRange", "The range is empty"}
		}
		response.Status = http.StatusPartialContent
		response.Header.Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", from, to-1, len(v.Body)))
	}
	response.Body = slices.Clone(v.Body[from:to])
	response.Header.Set("Content-Length", strconv.Itoa(to-from))
	return response, nil
}

// span reads a range such as "0-9", "5-" or "-3".
func span(wanted string, size int) (from, to int) {
	first, last, _ := strings.Cut(wanted, "-")
	from, errFrom := strconv.Atoi(first)
	to, errTo := strconv.Atoi(last)
	switch {
	case errFrom != nil:
		return max(size-to, 0), size
	case errTo != nil || to >= size:
		return from, size
	}
	return from, to + 1
}

func (c call) deleteObject() (kernel.Response, *refusal) {
	return answerEmpty(http.StatusNoContent), c.remove(c.key, c.Query.Get("versionId"))
}

// remove deletes a version or, with no id in a bucket that has versions, hides the object behind a marker. [spec]
func (c call) remove(key, id string) *refusal {
	c.touch(c.bucket, key)
	if id == "" && c.bucket.versioning() != "" {
		c.push(key, &version{Marker: true})
		return nil
	}
	if v := c.bucket.version(key, cmp.Or(id, nullVersion)); v != nil {
		if v.Header.Get(holdHeader) == "ON" || c.retains(v) {
			return errLocked
		}
		c.bucket.drop(key, v.ID)
	}
	return nil
}

func (c call) deleteObjects() (none kernel.Response, no *refusal) {
	asked, no := parse(c.Body)
	if no != nil || !asked.has("Object") || len(asked.all("Object")) > pageSize { // [spec]
		return none, errMalformed
	}
	result := branch("DeleteResult")
	for _, one := range asked.all("Object") {
		key, id := one.text("Key"), one.text("VersionId")
		if no := c.remove(key, id); no != nil {
			result.add(branch("Error",
				leaf("Key", key), leaf("VersionId", id), leaf("Code", no.code), leaf("Message", no.message)))
		} else if asked.text("Quiet") != "true" {
			result.add(branch("Deleted", one.Children...))
		}
	}
	return answerXML(result.String()), nil
}
