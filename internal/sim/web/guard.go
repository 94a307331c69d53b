package web

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// checkHost keeps out web pages that point a name of their own at this machine.
// An address cannot be pointed elsewhere, so a server that is open to other
// machines answers to any.
func checkHost(next http.Handler, names []string, anyAddress bool) http.Handler {
	allowed := []string{"localhost"}
	for _, name := range names {
		if name := hostname(name); name != "" {
			allowed = append(allowed, name)
		}
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := hostname(r.Host)
		address, err := netip.ParseAddr(host)
		if slices.Contains(allowed, host) || err == nil && (anyAddress || address.IsLoopback()) {
			next.ServeHTTP(w, r)
			return
		}
		refuse(
			w, http.StatusForbidden,
			fmt.Errorf("the simulator does not answer to the host %q: start it with --allow-host", host),
		)
	})
}

func hostname(hostport string) string {
	host := (&url.URL{Host: strings.TrimSpace(hostport)}).Hostname()
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

// sameOrigin refuses whatever a browser sends for another site's page. Unlike
// http.CrossOriginProtection it covers reads too.
func sameOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site, origin := r.Header.Get("Sec-Fetch-Site"), r.Header.Get("Origin")
		if site == "cross-site" || site == "same-site" || origin != "" && !strings.EqualFold(origin, "http://"+r.Host) {
			refuse(w, http.StatusForbidden, fmt.Errorf("cross-origin calls to %s are refused", r.URL.Path))
			return
		}
		next.ServeHTTP(w, r)
	})
}
