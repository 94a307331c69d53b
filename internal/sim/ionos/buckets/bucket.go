package buckets

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"strings"

	"github.com/settle/settle/internal/sim/kernel"
)

var bucketName = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$`) // [assumed]

func (c call) createBucket(name string) (none kernel.Response, no *refusal) {
	var asked *element
	if len(c.Body) > 0 {
		if asked, no = parse(c.Body); no != nil {
			return none, no
		}
	}
	// The client for user-owned buckets wraps the document in one more element. [sdk]
	location := cmp.Or(asked.text("LocationConstraint"), asked.text("CreateBucketConfiguration", "LocationConstraint"))
	switch {
	case !bucketName.MatchString(name):
		return none, invalid("InvalidBucketName", "The bucket name %q is not valid", name)
	case location != "" && regionNamed(location).name == "": // [spec]
		return none, invalid("InvalidLocationConstraint", "The specified location-constraint is not valid")
	case c.Buckets.Get(name) != nil: // [spec]
		return none, conflict("BucketAlreadyOwnedByYou", "You own a bucket of this name already")
	case c.shown(c.env, name) != nil: // [assumed]
		return none, conflict("OperationAborted", "A bucket of this name is being deleted")
	}
	b := c.add(name, c.at.name, c.env.Now) // The host decides the region, whatever the document says. [report]
	if b.Lags = lagEnd(c.env); strings.EqualFold(c.Header.Get("X-Amz-Bucket-Object-Lock-Enabled"), "true") {
		b.enableLocking()
	}
	c.env.Aim(address{bucket: b}.ref())
	c.touch(b, "")
	return answerEmpty(http.StatusOK), nil
}

// enableLocking turns versioning on too. [spec]
func (b *bucket) enableLocking() {
	b.Settings["object-lock"] = branch(settings["object-lock"].root, leaf("ObjectLockEnabled", "Enabled")).String()
	b.Settings["versioning"] = versioningDocument("Enabled", "").String()
}

func (c call) headBucket() (kernel.Response, *refusal) { return answerEmpty(http.StatusOK), nil }

func (c call) location() (kernel.Response, *refusal) {
	return answerXML(leaf("LocationConstraint", c.bucket.Region).String()), nil
}

func (c call) deleteBucket() (none kernel.Response, no *refusal) {
	if c.bucket.Objects.Len() > 0 { // Old versions and delete markers count. [spec]
		return none, conflict("BucketNotEmpty", "The bucket is not empty")
	}
	c.Buckets.Delete(c.bucket.Name)
	maps.DeleteFunc(c.Ghosts, func(_ string, ghost *bucket) bool { return !c.env.Now.Before(ghost.Lags) })
	if c.bucket.Lags = lagEnd(c.env); !c.bucket.Lags.IsZero() {
		if c.Ghosts == nil {
			c.Ghosts = map[string]*bucket{}
		}
		c.Ghosts[c.bucket.Name] = c.bucket
	}
	return answerEmpty(http.StatusNoContent), nil
}

// owner has a number for its id. [sdk]
func owner() *element { return branch("Owner", leaf("ID", 31000000), leaf("DisplayName", "simulator")) }

// listBuckets shows those of other regions too. [tests]
func (c call) listBuckets() kernel.Response {
	listed := branch("Buckets")
	for _, name := range c.Buckets.Keys() {
		if b, no := c.reach(name, true); no == nil {
			listed.add(branch("Bucket", leaf("Name", name), leaf("CreationDate", b.Created)))
		}
	}
	return answerXML(branch("ListAllMyBucketsResult", owner(), listed).String())
}
