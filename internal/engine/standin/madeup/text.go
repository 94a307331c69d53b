package madeup

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/engine/standin/usage"
)

// genre is a sort of text, and the words that ask for it.
type genre struct {
	format usage.Format
	words  *regexp.Regexp
	write  func(Wish) string
}

// ending matches a name whose last words are one of the choices.
func ending(choices string) *regexp.Regexp {
	return regexp.MustCompile(`(^|[^a-z0-9])(` + choices + `)($| )`)
}

// holding matches a name that has one of the choices anywhere.
func holding(choices string) *regexp.Regexp { return regexp.MustCompile(choices) }

func fixed(text string) func(Wish) string { return func(Wish) string { return text } }

// genres are tried in order. Public addresses and names are those kept for documentation.
var genres = []genre{
	{usage.Digits, ending(`id`), Wish.digits},
	{usage.UUID, ending(`uuid`), func(w Wish) string { return uuid.NewSHA1(uuid.Nil, []byte(w.Seed)).String() }},
	{"", holding(`base64|b64`), func(w Wish) string { return base64.StdEncoding.EncodeToString([]byte(w.word())) }},
	{"", holding(`kube_?config`), fixed(kubeconfig)},
	{usage.PublicKey, holding(`public_?key|pub_?key|ssh_?key|\.pub\b|[./]keys\b`), Wish.publicKey},
	{usage.PrivateKey, holding(`private.?key|client.key|key_pem`), func(Wish) string { return privateKeyPEM() }},
	{usage.Certificate, holding(`cert|pem\b`), func(Wish) string { return certificatePEM() }},
	{"", holding(`v6.*(cidr|range|block)|ips-v6`), func(w Wish) string {
		return fmt.Sprintf("2001:db8:%x::/48", w.pick(0x1000, 0xffff))
	}},
	{usage.CIDR, holding(`cidr|ip_range|ips-v4|subnet$`), func(w Wish) string {
		return fmt.Sprintf("10.%d.0.0/16", w.pick(1, 254))
	}},
	{usage.IPv6, holding(`ipv6|ip6|api6`), func(w Wish) string {
		return fmt.Sprintf("2001:db8:ffff::%x", w.pick(0x1000, 0xffff))
	}},
	{"", holding(`(private|internal)_ip`), func(w Wish) string { return fmt.Sprintf("10.0.1.%d", w.pick(10, 250)) }},
	{"", ending(`e?mail|email_address`), func(w Wish) string { return w.word() + "@example.com" }},
	{
		usage.IPv4,
		holding(`ipv4|(^|[^a-z])(ip|addr|address)($|[^a-z])|myip|checkip|ipify|icanhazip|ifconfig|ipinfo`),
		Wish.ipv4,
	},
	{"", ending(`url|uri|endpoint`), func(w Wish) string { return "https://" + w.word() + ".example.com" }},
	{"", ending(`host|hostname|fqdn|domain|domain_name|cname|dns_name|name_?server`), func(w Wish) string {
		return w.word() + ".example.com"
	}},
	{"", ending(`version|tag_name`), fixed("1.0.0")},
	{usage.Timestamp, ending(`at|time|timestamp|date|on`), fixed("2026-01-01T00:00:00Z")},
	{"", ending(`json`), fixed("{}")},
	{"", holding(`yaml|manifest|configuration$|config$`), func(w Wish) string { return "name: " + w.word() + "\n" }},
	// Its length suits a Hetzner token, and its letters an IONOS password.
	{"", holding(`token|secret|sha256`), func(w Wish) string { return fmt.Sprintf("%x", w.digest()) }},
	{"", holding(`password`), func(w Wish) string { return fmt.Sprintf("StandIn%x", w.pick(1<<32, 1<<40)) }},
}

// vagueName matches the attributes that hold whatever their object is about.
var vagueName = regexp.MustCompile(`^(response_body|body|content|result|value|stdout|output|data|plaintext|raw)$`)

func (w Wish) plainText() string {
	words := strings.ToLower(w.Name)
	if vagueName.MatchString(words) {
		words = strings.ToLower(w.Context)
	}
	for _, g := range genres {
		if g.format != "" && g.format == w.Shape.Format {
			return w.inFormat(g, words)
		}
	}
	for _, g := range genres {
		if g.words.MatchString(words) {
			return g.write(w)
		}
	}
	return w.word()
}

// inFormat lets the words pick the family of a range, which its uses do not tell.
func (w Wish) inFormat(g genre, words string) string {
	if g.format == usage.CIDR && strings.Contains(words, "v6") {
		return fmt.Sprintf("2001:db8:%x::/48", w.pick(0x1000, 0xffff))
	}
	return g.write(w)
}

// word is valid as a name, a label's value and a host's name.
func (w Wish) word() string { return fmt.Sprintf("stand-in-%x", w.pick(1<<20, 1<<24-1)) }

func (w Wish) digits() string { return fmt.Sprint(w.pick(1_000_000, 9_999_999)) }

func (w Wish) ipv4() string { return fmt.Sprintf("192.0.2.%d", w.pick(1, 254)) }

const kubeconfig = `apiVersion: v1
kind: Config
current-context: default
clusters:
  - name: default
    cluster: {server: "https://192.0.2.1:6443", certificate-authority-data: c3RhbmQtaW4=}
contexts:
  - name: default
    context: {cluster: default, user: default}
users:
  - name: default
    user: {client-certificate-data: c3RhbmQtaW4=, client-key-data: c3RhbmQtaW4=}
`
