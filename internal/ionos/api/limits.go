package api

import (
	"errors"
	"net/http"
	"strconv"

	"github.com/settle/settle/internal/converge"
)

// bucket names the rate limit that a request counts against.
func bucket(req *http.Request) string {
	if req.Method == http.MethodGet {
		return "reads"
	}
	return "writes"
}

// budget reads a rate limit from the headers of an answer that has them.
func budget(header http.Header) (converge.Budget, bool) {
	perMinute, errLimit := strconv.ParseFloat(header.Get("X-RateLimit-Limit"), 64)
	size, errBurst := strconv.Atoi(header.Get("X-RateLimit-Burst"))
	remaining, errRemaining := strconv.Atoi(header.Get("X-RateLimit-Remaining"))
	if errors.Join(errLimit, errBurst, errRemaining) != nil {
		return converge.Budget{}, false
	}
	return converge.Budget{Size: size, Remaining: remaining, PerSecond: perMinute / 60}, true
}
