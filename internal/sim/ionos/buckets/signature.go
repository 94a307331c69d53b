package buckets

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// Secrets finds the secret of an access key that the contract has issued.
type Secrets func(accessKey string) (secret string, issued bool)

// authenticate checks an AWS Signature 4. A token is its own secret key. The signature's region may be any,
// as IONOS's provider leaves it empty in an import. [tests] Its time is not checked, since the clock can be moved.
func authenticate(req *kernel.Request, secrets Secrets) *refusal {
	signed := kernel.SignatureOf(req.Header)
	if signed.AccessKey == "" {
		return errDenied
	}
	secret, issued := secrets(signed.AccessKey)
	if !issued {
		secret = signed.AccessKey
	}
	key := []byte("AWS4" + secret)
	for part := range strings.SplitSeq(signed.Scope, "/") {
		key = keyedHash(key, part)
	}
	text := strings.Join([]string{
		"AWS4-HMAC-SHA256", req.Header.Get("X-Amz-Date"), signed.Scope,
		kernel.Digest(canonical(req, signed.Headers), sha256.Size),
	}, "\n")
	matches := hex.EncodeToString(keyedHash(key, text)) == signed.Value
	switch {
	case req.Access == kernel.AccessNone, !matches && !issued:
		return errUnknownKey
	case !matches:
		return errSignature
	case req.IsWrite() && req.Access != kernel.AccessFull:
		return errDenied
	}
	return nil
}

func keyedHash(key []byte, text string) []byte {
	hash := hmac.New(sha256.New, key)
	hash.Write([]byte(text))
	return hash.Sum(nil)
}

// canonical is the form of a request that is signed.
func canonical(req *kernel.Request, signedHeaders string) string {
	_, host, _ := strings.Cut(req.Origin, "://")
	path, _ := url.PathUnescape(req.Path) // The server has parsed it.
	if !strings.HasPrefix("/"+host, req.Prefix) {
		path = req.Prefix + path // The client wrote the prefix itself, and no proxy did.
	}
	var query []string
	for _, name := range slices.Sorted(maps.Keys(req.Query)) {
		for _, value := range slices.Sorted(slices.Values(req.Query[name])) {
			query = append(query, escape(name)+"="+escape(value))
		}
	}
	lines := []string{
		req.Method, strings.Join(lists.Each(strings.Split(path, "/"), escape), "/"), strings.Join(query, "&"),
	}
	// net/http keeps these two apart from the other headers.
	apart := map[string]string{"host": host, "content-length": strconv.Itoa(len(req.Body))}
	for name := range strings.SplitSeq(signedHeaders, ";") {
		value := cmp.Or(apart[name], strings.Join(req.Header.Values(name), ","))
		lines = append(lines, name+":"+strings.Join(strings.Fields(value), " "))
	}
	payload := cmp.Or(req.Header.Get("X-Amz-Content-Sha256"), kernel.Digest(string(req.Body), sha256.Size))
	return strings.Join(append(lines, "", signedHeaders, payload), "\n")
}

func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
