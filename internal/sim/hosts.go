package sim

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/settle/settle/internal/sim/ionos"
	"github.com/settle/settle/internal/sim/kernel"
)

// ionosHost has the APIs whose paths on the simulator are their real ones. Any other's begins with its host.
const ionosHost = "api.ionos.com"

func hostOf(prefix string) string {
	if first := strings.Split(prefix, "/")[1]; strings.Contains(first, ".") {
		return first
	}
	return ionosHost
}

// IonosHosts are the real host names of the simulated IONOS APIs.
func IonosHosts() (hosts []string) {
	for _, prefix := range (ionos.Cloud{}).Prefixes() {
		hosts = append(hosts, hostOf(prefix))
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// ByHost serves requests that are addressed to one of [IonosHosts].
func ByHost(clouds *kernel.Sim) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, r := strings.TrimSuffix(strings.ToLower(r.Host), ":443"), r.Clone(r.Context())
		if host != ionosHost {
			r.URL.Path, r.URL.RawPath = "/"+host+r.URL.Path, "/"+host+r.URL.EscapedPath()
		}
		if slices.ContainsFunc(ionos.Cloud{}.Prefixes(), func(prefix string) bool {
			return strings.HasPrefix(r.URL.Path+"/", prefix+"/") && hostOf(prefix) == host
		}) {
			clouds.ServeHTTP(w, r)
			return
		}
		refusal := ionos.Cloud{}.Refusal(
			http.StatusNotImplemented, fmt.Sprintf("The simulator does not model %s at %s", r.URL.Path, host),
		)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(refusal.Status)
		_, _ = w.Write(refusal.Body) // A client that left is not the simulator's problem.
	})
}
