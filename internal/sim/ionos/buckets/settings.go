package buckets

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// setting is a document that a bucket may have.
type setting struct {
	// root names the document in answers.
	root string
	// absent is the code of the 404 for a bucket without it.
	absent string
	// needsDigest asks for a Content-MD5. IONOS's provider sends it in several forms, so any will do. [tests]
	needsDigest bool
	lasts       bool
	// accept checks a document, and may fill it in.
	accept func(call, *element) *refusal
}

var settings = map[string]setting{ // [spec]
	"cors":    {root: "CORSConfiguration", absent: "NoSuchCORSConfiguration", accept: acceptCORS},
	"policy":  {root: "Policy", absent: "NoSuchBucketPolicy"},
	"tagging": {root: "Tagging", absent: "NoSuchTagSetError", accept: acceptBucketTags},
	"website": {root: "WebsiteConfiguration", absent: "NoSuchWebsiteConfiguration", accept: acceptWebsite},
	"encryption": {
		root: "ServerSideEncryptionConfiguration", absent: "ServerSideEncryptionConfigurationNotFoundError",
		accept: acceptEncryption,
	},
	"lifecycle": {
		root: "LifecycleConfiguration", absent: "NoSuchLifecycleConfiguration", needsDigest: true,
		accept: acceptLifecycle,
	},
	"object-lock": {
		root: "ObjectLockConfiguration", absent: "ObjectLockConfigurationNotFoundError", needsDigest: true,
		lasts: true, accept: acceptLocking,
	},
	"publicAccessBlock": {
		root: "BlockPublicAccessBlockConfiguration", absent: "NoSuchPublicAccessBlockConfiguration",
		accept: acceptAccessBlock,
	},
	"versioning": {root: "VersioningConfiguration", lasts: true, accept: acceptVersioning},
}

// handler is nil for a method that the setting does not take.
func (s setting) handler(method, name string) handler {
	switch {
	case method == http.MethodGet:
		return func(c call) (kernel.Response, *refusal) { return s.get(c, name) }
	case method == http.MethodPut:
		return func(c call) (kernel.Response, *refusal) { return answerEmpty(http.StatusOK), s.put(c, name) }
	case method == http.MethodDelete && !s.lasts:
		return func(c call) (kernel.Response, *refusal) {
			c.set(name, "")
			return answerEmpty(http.StatusNoContent), nil
		}
	}
	return nil
}

func (s setting) get(c call, name string) (none kernel.Response, no *refusal) {
	document := c.bucket.Settings[name]
	if old := c.bucket.Stale[name]; c.env.Now.Before(old.Until) {
		document = old.Document
	}
	switch {
	case document == "" && s.absent != "":
		return none, &refusal{http.StatusNotFound, s.absent, "The bucket has no such setting"}
	case name == "policy":
		return answer(http.StatusOK, "application/json", document), nil
	}
	return answerXML(cmp.Or(document, branch(s.root).String())), nil
}

func (s setting) put(c call, name string) *refusal {
	if name == "policy" {
		return c.putPolicy()
	}
	if s.needsDigest && c.Header.Get("Content-Md5") == "" {
		return invalid("InvalidRequest", "The header Content-MD5 is missing")
	}
	document, no := parse(c.Body)
	if no == nil {
		no = s.accept(c, document)
	}
	if no == nil {
		document.XMLName.Local = s.root
		c.set(name, document.String())
	}
	return no
}

// set stores a document, or deletes it if that is "".
func (c call) set(name, document string) {
	b := c.bucket
	delete(b.Stale, name)
	if until := lagEnd(c.env); !until.IsZero() {
		if b.Stale == nil {
			b.Stale = map[string]stale{}
		}
		b.Stale[name] = stale{b.Settings[name], until}
	}
	if b.Settings[name] = document; document == "" {
		delete(b.Settings, name)
	}
}

func wellFormed(conditions ...bool) *refusal {
	if slices.Contains(conditions, false) {
		return errMalformed
	}
	return nil
}

func acceptCORS(_ call, document *element) *refusal { // [spec]
	for _, rule := range document.all("CORSRule") {
		known := lists.ContainsAll([]string{"GET", "PUT", "HEAD", "POST", "DELETE"}, rule.texts("AllowedMethod"))
		if !known || !rule.has("AllowedMethod") || !rule.has("AllowedOrigin") {
			return errMalformed
		}
	}
	return wellFormed(document.has("CORSRule"))
}

func acceptBucketTags(c call, document *element) *refusal {
	const mostTags = 50 // [assumed]
	// The client for user-owned buckets leaves out the TagSet, and its tags read back. [tests]
	if c.at.userOwned && document.has("Tag") {
		document.Children = []*element{branch("TagSet", document.all("Tag")...)}
	}
	return checkTags(tagsIn(document), mostTags)
}

func acceptWebsite(_ call, document *element) *refusal { // [spec]
	if document.has("RedirectAllRequestsTo") {
		return wellFormed(len(document.Children) == 1, document.text("RedirectAllRequestsTo", "HostName") != "")
	}
	return wellFormed(document.text("IndexDocument", "Suffix") != "")
}

func acceptEncryption(_ call, document *element) *refusal { // [spec]
	return wellFormed(document.text("Rule", "ApplyServerSideEncryptionByDefault", "SSEAlgorithm") == "AES256")
}

func acceptLifecycle(_ call, document *element) *refusal {
	for i, rule := range document.all("Rule") {
		acts := rule.has("Expiration") || rule.has("NoncurrentVersionExpiration") ||
			rule.has("AbortIncompleteMultipartUpload")
		if !acts || !slices.Contains([]string{"Enabled", "Disabled"}, rule.text("Status")) { // [spec]
			return errMalformed
		}
		if !rule.has("ID") { // The API names a rule that has no id. [tests]
			rule.add(leaf("ID", kernel.Digest(fmt.Sprint(i, rule), 12)))
		}
	}
	ids := slices.Sorted(slices.Values(document.texts("Rule", "ID")))
	if count := len(ids); len(slices.Compact(ids)) < count { // [spec]
		return invalid("InvalidArgument", "Two rules have the same id")
	}
	return wellFormed(document.has("Rule"))
}

func acceptLocking(c call, document *element) *refusal { // [spec]
	if !c.bucket.locksObjects() {
		return conflict("InvalidBucketState", "Object Lock configuration cannot be enabled on existing buckets")
	}
	for _, retention := range document.all("Rule", "DefaultRetention") {
		length, _ := strconv.Atoi(retention.text("Days") + retention.text("Years")) // What is no number is 0.
		if !isLockMode(retention.text("Mode")) || retention.has("Days") == retention.has("Years") || length < 1 {
			return errMalformed
		}
	}
	return wellFormed(document.text("ObjectLockEnabled") == "Enabled")
}

var accessBlocks = []string{"BlockPublicAcls", "IgnorePublicAcls", "BlockPublicPolicy", "RestrictPublicBuckets"}

func acceptAccessBlock(_ call, document *element) *refusal {
	document.Children = lists.Each(accessBlocks, func(name string) *element { // Each is off by default. [spec]
		return leaf(name, document.text(name) == "true")
	})
	return nil
}

func acceptVersioning(c call, document *element) *refusal {
	status := document.text("Status")
	if status == "Suspended" && c.bucket.locksObjects() { // IONOS's provider goes by these words. [tests]
		return conflict("InvalidBucketState",
			"bucket versioning cannot be disabled on buckets with object lock enabled")
	}
	*document = *versioningDocument(status, document.text("MfaDelete"))
	return wellFormed(status == "Enabled" || status == "Suspended")
}

// versioningDocument always tells of MFA. [tests]
func versioningDocument(status, mfa string) *element {
	return branch("VersioningConfiguration", leaf("Status", status), leaf("MfaDelete", cmp.Or(mfa, "Disabled")))
}
