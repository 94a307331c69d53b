package takeover

import (
	"flag"
	"os"
	"testing"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/providers"
)

var (
	officialDir = flag.String("official", "", "directory with the official providers' binaries")
	record      = flag.Bool("record", false, "with -official, write the states and the cloud where testdata has no cloud")
)

// TestMain lets the engine run this program as Settle's provider.
func TestMain(m *testing.M) {
	if provider, named := providers.Named(os.Args[0]); named {
		if provider.Serve("test") != nil {
			os.Exit(1)
		}
		return
	}
	m.Run()
}

func official(t *testing.T) engine.Binaries {
	if *officialDir == "" {
		t.Skip("needs the official provider: pass -official DIR")
	}
	return must(engine.BinariesIn(*officialDir))
}
