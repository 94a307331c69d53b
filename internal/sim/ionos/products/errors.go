package products

import (
	"fmt"
	"net/http"
)

// refusal is an error of an API. A nil one means consent. The codes are made up, but for one. [assumed]
type refusal struct {
	status        int
	code, message string
}

var (
	errNotFound     = &refusal{http.StatusNotFound, "paas-404", "The requested resource was not found"} // [tests]
	errUnauthorized = &refusal{http.StatusUnauthorized, "paas-auth-1", "Unauthorized"}
	errForbidden    = &refusal{http.StatusForbidden, "paas-auth-2", "Access Denied"}
	errInternal     = &refusal{http.StatusInternalServerError, "paas-500", "Internal Server Error"}
	// errNoFeature is the answer for a product that the contract lacks. [live]
	errNoFeature = &refusal{http.StatusForbidden, "paas-feature-1", "The feature is not enabled for this contract"}
)

func malformed(format string, args ...any) *refusal {
	return &refusal{http.StatusBadRequest, "paas-400", fmt.Sprintf(format, args...)}
}

func invalid(property, format string, args ...any) *refusal {
	return &refusal{
		http.StatusUnprocessableEntity, "paas-validation-1",
		"[(root).properties." + property + "] " + fmt.Sprintf(format, args...),
	}
}

func conflict(format string, args ...any) *refusal {
	return &refusal{http.StatusConflict, "paas-409", fmt.Sprintf(format, args...)}
}

func (c call) notModelled() *refusal {
	return &refusal{
		http.StatusNotImplemented, "501",
		fmt.Sprintf("The simulator does not model %s %s%s", c.req.Method, c.req.Prefix, c.req.Path),
	}
}
