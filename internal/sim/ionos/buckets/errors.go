package buckets

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/settle/settle/internal/sim/kernel"
)

// refusal is an error in S3's format.
type refusal struct {
	status        int
	code, message string
}

var ( // [spec]
	errDenied       = &refusal{http.StatusForbidden, "AccessDenied", "Access denied"}
	errUnknownKey   = &refusal{http.StatusForbidden, "InvalidAccessKeyId", "The access key is not known"}
	errSignature    = &refusal{http.StatusForbidden, "SignatureDoesNotMatch", "The signature does not match"}
	errNoBucket     = &refusal{http.StatusNotFound, "NoSuchBucket", "The bucket does not exist"}
	errNoKey        = &refusal{http.StatusNotFound, "NoSuchKey", "The key does not exist"}
	errNoVersion    = &refusal{http.StatusNotFound, "NoSuchVersion", "The version does not exist"}
	errPrecondition = &refusal{http.StatusPreconditionFailed, "PreconditionFailed", "A condition does not hold"}
	errMalformed    = invalid("MalformedXML", "The XML is not well-formed, or does not fit the schema")
	errNoLocking    = invalid("InvalidRequest", "Bucket is missing Object Lock Configuration")
)

func invalid(code, format string, args ...any) *refusal {
	return &refusal{http.StatusBadRequest, code, fmt.Sprintf(format, args...)}
}

func conflict(code, message string) *refusal { return &refusal{http.StatusConflict, code, message} }

func notModelled(what string) *refusal {
	return &refusal{http.StatusNotImplemented, "NotImplemented", "The simulator does not model " + what}
}

func (r *refusal) response() kernel.Response {
	response := answerXML(branch("Error", leaf("Code", r.code), leaf("Message", r.message)).String())
	response.Status = r.status
	return response
}

// Refusal words an error that the kernel raises.
func Refusal(status int, message string) kernel.Response {
	return (&refusal{status, strings.ReplaceAll(http.StatusText(status), " ", ""), message}).response()
}
