package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func installed(t *testing.T, pins ...Pin) (root string) {
	home := t.TempDir()
	root, binary := filepath.Join(home, ".terraform.d"), filepath.Join(home, "settle")
	must(t, os.WriteFile(binary, []byte("program"), 0o755))
	must(t, Install(root, Options{Binary: binary, OwnAddress: true, Pins: pins}))
	return root
}

func TestUninstallKeepsWhatIsNotItsOwn(t *testing.T) {
	pin, err := ParsePin(" HCloud = v1.99.0")
	must(t, err)
	root := installed(t, pin)
	pinned, err := filepath.Glob(filepath.Join(root, "plugins/*/settle/hcloud/1.99.0/*/*"))
	if must(t, err); len(pinned) != 2 {
		t.Fatalf("the pinned version is at %v", pinned)
	}
	changed, added := pinned[0], filepath.Join(root, "credentials.tfrc.json")
	for _, file := range []string{changed, added} {
		_ = os.Remove(file)
		must(t, os.WriteFile(file, []byte("theirs"), 0o600))
	}
	removal, err := Uninstall(root)
	if must(t, err); len(removal.Kept) != 1 || removal.Kept[0] != changed {
		t.Errorf("kept %v", removal.Kept)
	}
	for file, stays := range map[string]bool{
		changed: true, added: true, pinned[1]: false, filepath.Join(root, ownDir): false,
	} {
		if _, err := os.Stat(file); (err == nil) != stays {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func TestWindowsGetsNoMoreLinksThanNTFSAllows(t *testing.T) {
	const mostLinks = 1023
	files, links := layout("windows", []byte("program"), Options{}), map[string]int{}
	for path, file := range files {
		if file.linkTo != "" {
			links[file.linkTo]++
			file = files[file.linkTo]
		}
		if string(file.content) != "program" {
			t.Fatalf("%s holds %q", path, file.content)
		}
	}
	for program, n := range links {
		if n > mostLinks {
			t.Errorf("%s has %d links", program, n)
		}
	}
}

func TestADamagedRecordRemovesNothing(t *testing.T) {
	root := installed(t)
	for _, content := range []string{"{", `{"version": 2}`, `{"version": 1, "dirs": ["../.."]}`} {
		must(t, os.WriteFile(filepath.Join(root, recordFile), []byte(content), 0o600))
		if _, err := Uninstall(root); err == nil || !strings.Contains(err.Error(), "nothing was changed") {
			t.Errorf("%s: got %v", content, err)
		}
	}
}

func TestInstallServesTheNewestOfficialVersions(t *testing.T) {
	root := installed(t)
	for version, want := range map[string]bool{"1.69.0": true, "1.70.0": true, "1.70.1": true, "1.71.0": false} {
		found, err := filepath.Glob(filepath.Join(root, "plugins/*/settle/hcloud", version))
		if must(t, err); (len(found) > 0) != want {
			t.Errorf("version %s is at %v", version, found)
		}
	}
}
