package hetzner

import (
	"github.com/settle/settle/internal/sim/kernel"
)

// digest stands in for a secret, which the simulator never keeps.
func digest(secret string) string {
	if secret == "" {
		return ""
	}
	return kernel.Digest(secret, 8)
}

func (c *call) password() string {
	const letters = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789"
	word := make([]byte, 20)
	for i := range word {
		word[i] = letters[c.env.Rand.IntN(len(letters))]
	}
	return string(word)
}

// rootPassword is null for a server with SSH keys [spec].
func (c *call) rootPassword(keys []string) any {
	if len(keys) > 0 {
		return nil
	}
	return c.password()
}
