package kernel

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"
)

// JSON encodes a value that the simulator built. One that cannot be encoded is a bug.
func JSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// Stamp writes a time as both APIs do.
func Stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// Digest is the first bytes of a text's SHA-256, in hexadecimal.
func Digest(text string, bytes int) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:bytes])
}
