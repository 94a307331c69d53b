//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/settle/settle/simtest"
)

func post(t *testing.T, sim *simtest.Sim, path, body string) {
	t.Helper()
	send(t, http.MethodPost, sim.HcloudEndpoint+path, sim.Token, body)
}

func send(t *testing.T, method, url, token, body string) {
	t.Helper()
	must(t, trySend(method, url, token, body))
}

func trySend(method, url, token, body string) error {
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if answer.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s %s answered %s", method, url, answer.Status)
	}
	return nil
}
