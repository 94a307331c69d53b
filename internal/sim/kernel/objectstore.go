package kernel

import (
	"net/http"
	"strings"
)

// MaxObjectBytes limits the body of a request to an object store.
const MaxObjectBytes = 64 << 20

// Storing is a [Cloud] that has an S3 object store under some of its prefixes.
type Storing interface {
	IsStore(prefix string) bool
	// StoreRefusal is [Cloud.Refusal] in the store's format.
	StoreRefusal(status int, message string) Response
}

// objectStore is a cloud as its store's clients meet it. Their bodies are their own, so it has no quirks.
type objectStore struct {
	Cloud
	Storing
}

func (s objectStore) Refusal(status int, message string) Response {
	return s.StoreRefusal(status, message)
}

// under returns the cloud as it is met under one of its prefixes.
func under(cloud Cloud, prefix string) Cloud {
	if storing, stores := cloud.(Storing); stores && storing.IsStore(prefix) {
		return objectStore{cloud, storing}
	}
	return cloud
}

// Signature is the Authorization header of AWS Signature 4.
type Signature struct{ AccessKey, Scope, Headers, Value string }

// SignatureOf is the zero value for a request that has none.
func SignatureOf(header http.Header) (signed Signature) {
	text, found := strings.CutPrefix(header.Get("Authorization"), "AWS4-HMAC-SHA256 ")
	if !found {
		return signed
	}
	parts := map[string]string{}
	for part := range strings.SplitSeq(text, ",") {
		name, value, _ := strings.Cut(strings.TrimSpace(part), "=")
		parts[name] = value
	}
	signed.AccessKey, signed.Scope, _ = strings.Cut(parts["Credential"], "/")
	signed.Headers, signed.Value = parts["SignedHeaders"], parts["Signature"]
	return signed
}

// KeyIssuer is a [World] that hands out access keys, which lead to its project as its token does.
type KeyIssuer interface {
	SecretKey(accessKey string) (secret string, issued bool)
}

// projectOf returns the id of the project that a token or an access key leads to.
func (s *Sim) projectOf(cloud Cloud, credential string) string {
	if _, signed := cloud.(objectStore); !signed {
		return ProjectID(credential)
	}
	for _, id := range s.kept.Projects.Keys() {
		if issuer, issues := s.kept.Projects.Get(id).Worlds.Get(cloud.Name()).(KeyIssuer); issues {
			if _, issued := issuer.SecretKey(credential); issued {
				return id
			}
		}
	}
	return ProjectID(credential)
}
