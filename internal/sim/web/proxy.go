package web

import "net/http"

// AuthorityPath serves the certificate that clients of the proxy must trust.
const AuthorityPath = "/_settle/authority.pem"

// ProxyEnvironment gives the NAME=value pairs that, after those of [Server.Environment], send a client
// of IONOS's real host names through the simulator. The client must also trust the proxy's authority.
func (s *Server) ProxyEnvironment() []string {
	return []string{
		"IONOS_API_URL=", "HTTPS_PROXY=" + s.URL, "https_proxy=" + s.URL, "HTTP_PROXY=" + s.URL, "http_proxy=" + s.URL,
		"NO_PROXY=", "no_proxy=",
	}
}

// tunnel hands CONNECT requests to the proxy, which has its own list of hosts.
func (s *Server) tunnel(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			s.proxy.ServeHTTP(w, r)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) serveAuthority(w http.ResponseWriter, _ *http.Request) {
	certificate, err := s.proxy.Authority()
	if err != nil {
		refuse(w, http.StatusInternalServerError, err)
		return
	}
	w.Header().Set("Content-Type", "application/x-pem-file")
	_, _ = w.Write(certificate) // A client that left is not the simulator's problem.
}
