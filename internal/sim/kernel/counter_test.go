package kernel

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

// counterCloud counts a POST ten seconds after it arrives, and answers with the count.
type counterCloud struct{}

func (counterCloud) Name() string       { return "counter" }
func (counterCloud) Prefixes() []string { return []string{"/counter"} }
func (counterCloud) Names() Names       { return Names{} }
func (counterCloud) NewWorld() World    { return &counter{} }

func (counterCloud) Refusal(status int, message string) Response {
	return Response{Status: status, Body: []byte(message)}
}

type counter struct {
	Count   int
	Pending Queue[int] `json:"pending"`
	Bucket  Bucket
}

const countDelay = 10 * time.Second

func (c *counter) Advance(env *Env) { c.Pending.Run(env, func(n int) { c.Count += n }) }
func (c *counter) View(*Env) View   { return View{} }

func (c *counter) Serve(env *Env, req *Request) Response {
	if _, ok := c.Bucket.Take(env, Limit{Size: 1000, PerSecond: 1}); !ok {
		return Response{Status: http.StatusTooManyRequests}
	}
	switch {
	case req.Path == "/random":
		return Response{Status: http.StatusOK, Body: fmt.Append(nil, env.Rand.Uint64())}
	case req.Path == "/bug":
		panic("oops")
	case req.IsWrite() && !env.Strikes(Fail):
		c.Pending.At(env, env.Now.Add(env.Scale(countDelay)), 1)
	}
	return Response{Status: http.StatusOK, Body: fmt.Append(nil, c.Count)}
}

func start(t *testing.T, options Options) *Sim {
	t.Helper()
	sim, err := New(options, counterCloud{})
	must(t, err)
	return sim
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ask returns the status and the body as one text, or "closed".
func ask(t *testing.T, sim *Sim, method, path, token, body string) string {
	t.Helper()
	request, err := http.NewRequest(method, "http://127.0.0.1/counter"+path, strings.NewReader(body))
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	answer, err := sim.RoundTrip(request)
	if err != nil {
		return "closed"
	}
	defer answer.Body.Close()
	content, _ := io.ReadAll(answer.Body)
	return fmt.Sprintf("%d %s", answer.StatusCode, content)
}

func wantCount(t *testing.T, sim *Sim, token string, want int) {
	t.Helper()
	if got := ask(t, sim, "GET", "", token, ""); got != fmt.Sprint("200 ", want) {
		t.Fatalf("got %q, want the count %d", got, want)
	}
}
