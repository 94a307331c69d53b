package sandbox

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/standin"
	"github.com/settle/settle/internal/engine/standin/madeup"
)

var (
	// keyMention matches a path into ~/.ssh that ends its text. A name that is computed comes out empty.
	keyMention = regexp.MustCompile(`~(?:"\)\})?/\.ssh(?:/([\w.@-]*\w)?)?(?:["$]|$)`)
	usualKeys  = []string{"id_ed25519.pub", "id_ed25519", "id_rsa.pub", "id_rsa"}
	noKeys     = []string{"config", "known_hosts", "authorized_keys"}
)

// provideKeys gives the engine an image of the home directory with a throwaway key for each that is missing.
func (b *Sandbox) provideKeys(wording string) error {
	variable := map[bool]string{true: "USERPROFILE", false: "HOME"}[runtime.GOOS == "windows"]
	home, err := realPath(engine.Getenv(b.Session.Env, variable))
	missing := slices.DeleteFunc(keysIn(wording), func(name string) bool {
		_, statErr := os.Stat(filepath.Join(home, ".ssh", name))
		return err == nil && statErr == nil
	})
	if len(missing) == 0 {
		return nil
	}
	image := filepath.Join(b.options.Scratch, "home")
	if err := cmp.Or(
		linkEntries(home, image, ".ssh"),
		linkEntries(filepath.Join(home, ".ssh"), filepath.Join(image, ".ssh"), ""),
	); err != nil {
		return err
	}
	for _, name := range missing {
		pair, isPublic := strings.CutSuffix(name, ".pub")
		content, public := madeup.KeyPair(pair)
		if isPublic {
			content = public
		}
		if err := replaceFile(filepath.Join(image, ".ssh", name), []byte(content), 0o600); err != nil {
			return err
		}
		b.standIns = append(b.standIns,
			standin.StandIn{Kind: standin.SSHKey, Subject: "~/.ssh/" + pair, Detail: "a throwaway key"})
	}
	b.Session.Env = append(b.Session.Env, variable+"="+image)
	return nil
}

// linkEntries makes a directory of links to all but one of another's entries, if it has any.
func linkEntries(original, image, except string) error {
	entries, _ := os.ReadDir(original) // It may not be there.
	err := os.MkdirAll(image, 0o700)
	for _, entry := range entries {
		if entry.Name() != except && err == nil {
			err = os.Symlink(filepath.Join(original, entry.Name()), filepath.Join(image, entry.Name()))
		}
	}
	return err
}

func keysIn(text string) []string {
	found := map[string]bool{}
	for line := range strings.Lines(text) {
		for _, match := range keyMention.FindAllStringSubmatch(strings.TrimSpace(line), -1) {
			names := usualKeys
			if pair := strings.TrimSuffix(match[1], ".pub"); pair != "" {
				names = []string{pair, pair + ".pub"}
			}
			for _, name := range names {
				found[name] = !slices.Contains(noKeys, strings.TrimSuffix(name, ".pub"))
			}
		}
	}
	maps.DeleteFunc(found, func(_ string, isKey bool) bool { return !isKey })
	return slices.Sorted(maps.Keys(found))
}
