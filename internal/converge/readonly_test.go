package converge_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/settle/settle/internal/converge"
)

func TestNothingButGetLeavesUnderReadOnly(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("%s was sent", r.Method)
		}
	}))
	defer server.Close()
	api := converge.New(converge.Dialect{
		Bucket: func(*http.Request) string { return "" },
		Budget: func(http.Header) (converge.Budget, bool) { return converge.Budget{}, false },
	}, converge.NewTransport())
	for _, method := range []string{
		http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete,
	} {
		request, _ := http.NewRequestWithContext(t.Context(), method, server.URL, nil)
		if _, _, err := api.Fetch(request); (err == nil) != (method == http.MethodGet) {
			t.Errorf("%s: %v", method, err)
		}
	}
}
