package converge

import (
	"errors"
)

// ErrNotFound reports that the API answered a true 404 for an object's own id.
var ErrNotFound = errors.New("not found")

// Gone reports whether an object that was read by its id does not exist.
func Gone(err error) bool { return errors.Is(err, ErrNotFound) }

// UnlessGone counts an object's absence as success.
func UnlessGone(err error) error {
	if Gone(err) {
		return nil
	}
	return err
}

// Needed keeps the absence of something that an operation depends on from passing
// for the absence of the operation's own object.
func Needed(err error) error {
	if Gone(err) {
		return errors.New(err.Error())
	}
	return err
}

// ErrNoAccess reports that the contract or the credentials do not reach a product.
var ErrNoAccess = errors.New("no access")
