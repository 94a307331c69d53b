// Package proxy lets clients that know only a cloud's real host names reach the simulator, as their HTTPS proxy.
// It ends TLS itself, refuses every other host, and opens no connection.
package proxy

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Proxy serves CONNECT requests.
type Proxy struct {
	hosts     []string
	authority func() (*authority, error)
	inner     *http.Server
	tunnels   *tunnels
}

// New makes a proxy for exactly these hosts. The server answers what comes through the tunnels.
func New(hosts []string, server *http.Server) *Proxy {
	p := &Proxy{
		hosts: hosts, inner: server, tunnels: &tunnels{opened: make(chan net.Conn), closed: make(chan struct{})},
		authority: sync.OnceValues(func() (*authority, error) { return newAuthority(hosts) }),
	}
	server.ErrorLog = log.New(io.Discard, "", 0) // A client that distrusts the authority says so itself.
	go func() { _ = server.Serve(p.tunnels) }()  // It ends with Close.
	return p
}

// Close drops every tunnel.
func (p *Proxy) Close() error {
	_ = p.tunnels.Close() // The server may not have begun to accept them.
	return p.inner.Close()
}

// Authority is the certificate, in PEM, that clients must trust.
func (p *Proxy) Authority() ([]byte, error) {
	a, err := p.authority()
	if err != nil {
		return nil, err
	}
	return a.pem, nil
}

// ServeHTTP turns the connection of a CONNECT request into a tunnel that ends here.
func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host, isHTTPS := strings.CutSuffix(strings.ToLower(r.Host), ":443")
	if !isHTTPS || !slices.Contains(p.hosts, host) {
		refusal := fmt.Sprintf("the simulator forwards nothing, and does not simulate %q", r.Host)
		http.Error(w, refusal, http.StatusForbidden)
		return
	}
	a, err := p.authority()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	// A failure of either shows in the handshake.
	_ = conn.SetDeadline(time.Time{})
	_, _ = io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n")
	early, _ := buffered.Peek(buffered.Reader.Buffered())
	p.tunnels.add(tls.Server(replayed{conn, io.MultiReader(strings.NewReader(string(early)), conn)}, a.config))
}

// replayed is a connection whose first bytes were read along with the CONNECT request.
type replayed struct {
	net.Conn
	reader io.Reader
}

func (c replayed) Read(p []byte) (int, error) { return c.reader.Read(p) }

// tunnels is a [net.Listener] with no socket.
type tunnels struct {
	opened chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (t *tunnels) add(conn net.Conn) {
	select {
	case t.opened <- conn:
	case <-t.closed:
		_ = conn.Close()
	}
}

func (t *tunnels) Accept() (net.Conn, error) {
	select {
	case conn := <-t.opened:
		return conn, nil
	case <-t.closed:
		return nil, net.ErrClosed
	}
}

func (t *tunnels) Close() error {
	t.once.Do(func() { close(t.closed) })
	return nil
}

func (t *tunnels) Addr() net.Addr { return &net.TCPAddr{} }
