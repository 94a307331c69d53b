package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// MaxControlBytes limits the body of a control call.
const MaxControlBytes = 64 << 10

// badRequest is the caller's mistake; any other error is the simulator's.
type badRequest struct{ error }

func invalid(format string, args ...any) error { return badRequest{fmt.Errorf(format, args...)} }

// answer turns a function that returns a value into a JSON route.
func answer(serve func(*http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, MaxControlBytes)
		value, err := serve(r)
		_, tooLarge := errors.AsType[*http.MaxBytesError](err)
		switch {
		case tooLarge:
			refuse(w, http.StatusRequestEntityTooLarge, fmt.Errorf("the body is larger than %d bytes", MaxControlBytes))
		case errors.As(err, &badRequest{}):
			refuse(w, http.StatusBadRequest, err)
		case err != nil:
			refuse(w, http.StatusInternalServerError, err)
		default:
			writeJSON(w, http.StatusOK, value)
		}
	})
}

func refuse(w http.ResponseWriter, status int, err error) {
	writeJSON(w, status, map[string]string{"error": err.Error()})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // A client that left is not the simulator's problem.
}

var errNoBody = badRequest{errors.New("the body is empty: send a JSON object")}

// decode reads exactly one JSON object with no unknown key.
func decode(r *http.Request, into any) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff")))
	if len(body) == 0 {
		return errNoBody
	}
	if body[0] != '{' {
		return invalid("the body must be a JSON object")
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" { // The decoder does not name a map's key.
			return invalid("a value in the body cannot be this %s", wrong.Value)
		}
		return invalid("%q cannot be this %s", wrong.Field, wrong.Value)
	}
	if err != nil {
		return invalid("the body is not valid: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	if decoder.InputOffset() < int64(len(body)) {
		return invalid("the body goes on after its JSON object")
	}
	return nil
}
