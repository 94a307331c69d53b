package web

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

// throughProxy sends a request with a transport that can connect to the simulator alone.
func (c client) throughProxy(call, body string, status int, text string) http.Header {
	c.t.Helper()
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(c.want("GET "+AuthorityPath, "", 200, "BEGIN CERTIFICATE")))
	proxy, _ := url.Parse(c.server.URL)
	transport := &http.Transport{Proxy: http.ProxyURL(proxy), TLSClientConfig: &tls.Config{RootCAs: roots}}
	defer transport.CloseIdleConnections()
	method, address, _ := strings.Cut(call, " ")
	request, _ := http.NewRequest(method, address, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+Token)
	answer, err := transport.RoundTrip(request)
	if err != nil {
		c.t.Fatalf("%s: %v", call, err)
	}
	defer answer.Body.Close()
	content, _ := io.ReadAll(answer.Body)
	if answer.StatusCode != status || !strings.Contains(string(content), text) {
		c.t.Errorf("%s: got %d %s, want %d with %q", call, answer.StatusCode, content, status, text)
	}
	return answer.Header
}

func TestTheProxyServesIonosByItsRealNames(t *testing.T) {
	c := newClient(t)
	c.throughProxy("POST https://dns.de-fra.ionos.com/zones", `{"properties":{"zoneName":"a.example"}}`, 202,
		"a.example")
	c.want("GET /dns.de-fra.ionos.com/zones", "", 200, "a.example")
	c.throughProxy("GET https://api.ionos.com/databases/postgresql/versions", "", 200, `"16"`)
	c.throughProxy("GET https://in-memory-db.de-txl.ionos.com/v2/versions", "", 200, `"9.0"`)
	header := c.throughProxy("POST https://api.ionos.com/cloudapi/v6/datacenters",
		`{"properties":{"location":"de/fra"}}`, 202, "")
	// With http, a client would go round an HTTPS proxy.
	if location := header.Get("Location"); !strings.HasPrefix(location, "https://api.ionos.com/cloudapi/v6/requests/") {
		t.Errorf("the request is at %s", location)
	}
	for _, path := range []string{
		"/auth/v1/tokens", "/_settle/projects", "/hcloud/v1/servers", "/dns.de-fra.ionos.com/zones",
	} {
		c.throughProxy("GET https://api.ionos.com"+path, "", 501, "does not model")
	}
}

func TestTheProxyForwardsNothing(t *testing.T) {
	c := newClient(t)
	other, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var reached atomic.Bool
	go func() {
		_, err := other.Accept()
		reached.Store(err == nil)
	}()
	defer other.Close()
	own := strings.TrimPrefix(c.server.URL, "http://")
	for _, host := range []string{
		other.Addr().String(), own, "other.example:443", "api.ionos.com.example:443", "api.ionos.com:80",
		"api.ionos.com",
		"dns.de-txl.ionos.com:443",
	} {
		conn, err := net.Dial("tcp", own)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(conn, "CONNECT %s HTTP/1.1\r\nHost: %[1]s\r\n\r\n", host)
		if line, _ := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(line, "403") {
			t.Errorf("CONNECT %s got %q", host, line)
		}
		conn.Close()
	}
	c.throughProxy("GET http://other.example/cloudapi/v6/datacenters", "", 403, "does not answer to the host")
	c.throughProxy("GET http://"+other.Addr().String()+"/elsewhere", "", 404, "")
	if reached.Load() {
		t.Error("the simulator connected to another server")
	}
}
