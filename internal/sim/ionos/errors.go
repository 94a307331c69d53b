package ionos

import (
	"fmt"
	"net/http"

	"github.com/settle/settle/internal/sim/kernel"
)

// refusal is an error of the API. A nil one means consent.
type refusal struct {
	status        int
	code, message string
}

// The shape of errors. [spec]
func (r *refusal) response() kernel.Response {
	return answer(r.status, object{
		"httpStatus": r.status,
		"messages":   []any{object{"errorCode": r.code, "message": r.message}},
	})
}

var (
	errNotFound     = &refusal{http.StatusNotFound, "309", "Resource does not exist"}  // [live]
	errUnauthorized = &refusal{http.StatusUnauthorized, "315", "Unauthorized"}         // [live]
	errForbidden    = &refusal{http.StatusForbidden, "316", "Access Denied"}           // [assumed]
	errRateLimit    = &refusal{http.StatusTooManyRequests, "429", "Too Many Requests"} // [assumed]
)

// invalid refuses one property, with code 100 and its path. [live]
func invalid(property, format string, args ...any) *refusal {
	return &refusal{
		http.StatusUnprocessableEntity, "100", "[(root).properties." + property + "] " + fmt.Sprintf(format, args...),
	}
}

// refused is the backend's objection, with code 200 whatever the cause. [live]
func refused(format string, args ...any) *refusal {
	return &refusal{http.StatusUnprocessableEntity, "200", "[VDC-5-1] " + fmt.Sprintf(format, args...)}
}

func notModelled(req *kernel.Request) *refusal {
	return &refusal{
		http.StatusNotImplemented, "501",
		fmt.Sprintf("The simulator does not model %s %s%s", req.Method, Prefix, req.Path),
	}
}
