// Package web puts the simulator on a socket, with its dashboard and control routes.
// It knows the clouds only through the kernel.
package web

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/proxy"
)

// Token owns the default project. It is fixed, so that stored data is found
// again, and has the 64 characters that Hetzner's clients insist on.
const Token = "settlesimulator0000000000000000000000000000000000000000000000000"

const (
	headerTimeout  = 10 * time.Second
	readTimeout    = 30 * time.Second
	writeTimeout   = 2 * time.Minute
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 64 << 10
)

// Config says what to serve, and where.
type Config struct {
	Options kernel.Options
	// Listen is a host and a port. Empty means a free port on loopback.
	Listen string
	// Hosts are further names by which clients may call the server.
	Hosts []string
}

// Server is a simulator that listens.
type Server struct {
	Sim *kernel.Sim
	// URL is the scheme, host and port, with no trailing slash.
	URL string

	http     *http.Server
	proxy    *proxy.Proxy
	loopback bool
	stopped  chan struct{}
	err      error
}

// Start makes a simulator of both clouds and serves it until [Server.Close].
func Start(config Config) (*Server, error) {
	if config.Listen == "" {
		config.Listen = "127.0.0.1:0"
	}
	host, _, err := net.SplitHostPort(config.Listen)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q: give a host and a port, such as 127.0.0.1:4780", config.Listen)
	}
	listener, err := net.Listen("tcp", config.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --listen", err)
	}
	clouds, err := sim.New(config.Options)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	address, _ := listener.Addr().(*net.TCPAddr)
	s := &Server{
		Sim: clouds, URL: "http://" + reachable(address),
		loopback: address.IP.IsLoopback(), stopped: make(chan struct{}),
	}
	s.proxy = proxy.New(sim.IonosHosts(), newHTTPServer(sim.ByHost(clouds)))
	s.http = newHTTPServer(s.tunnel(checkHost(s.routes(), append([]string{host}, config.Hosts...), !s.loopback)))
	go func() {
		defer close(s.stopped)
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.err = err
		}
	}()
	return s, nil
}

func newHTTPServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
	}
}

func reachable(address *net.TCPAddr) string {
	if address.IP.IsUnspecified() {
		return net.JoinHostPort("127.0.0.1", strconv.Itoa(address.Port))
	}
	return address.String()
}

func (s *Server) routes() http.Handler {
	clouds, mux := s.Sim, http.NewServeMux()
	mux.HandleFunc("GET "+AuthorityPath, s.serveAuthority)
	mux.Handle("/_settle/", sameOrigin(controlRoutes(clouds)))
	dashboardRoutes(mux, clouds)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if clouds.Serves(r) { // Not through the mux, which would tidy the slashes in an object's key.
			clouds.ServeHTTP(w, r)
		} else {
			mux.ServeHTTP(w, r)
		}
	})
}

// Environment gives the NAME=value pairs that point clients at the default project.
func (s *Server) Environment() []string { return environment(s.URL) }

func environment(origin string) []string {
	return []string{
		"HCLOUD_ENDPOINT=" + origin + sim.HcloudPath,
		"HETZNER_ENDPOINT=" + origin + sim.HetznerPath,
		"HCLOUD_TOKEN=" + Token,
		"IONOS_API_URL=" + origin + sim.IonosPath,
		"IONOS_TOKEN=" + Token,
		"IONOS_S3_ACCESS_KEY=" + Token,
		"IONOS_S3_SECRET_KEY=" + Token,
	}
}

// Loopback reports whether only this machine can reach the server.
func (s *Server) Loopback() bool { return s.loopback }

// Stopped is closed once the server no longer listens.
func (s *Server) Stopped() <-chan struct{} { return s.stopped }

// Close drops every connection and saves the simulator's data.
func (s *Server) Close() error {
	err := s.http.Close()
	<-s.stopped
	return errors.Join(s.err, err, s.proxy.Close(), s.Sim.Close())
}
