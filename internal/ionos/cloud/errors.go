package cloud

import (
	"errors"
	"strings"

	"github.com/settle/settle/internal/ionos/api"
)

// requestFailed is a request that ended FAILED as often as it was tried.
type requestFailed struct{ error }

// objected reports whether the API turned a write down on its merits, at once or
// in its queue. It has no codes for the causes, so callers look for those themselves.
func objected(err error) bool {
	return api.Objected(err) || errors.As(err, new(requestFailed))
}

func says(err error, text string) bool { return err != nil && strings.Contains(err.Error(), text) }
