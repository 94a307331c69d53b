//go:build unix

package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/lists"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o755))
}

// bareMachine has an empty cache, and on PATH only the empty folder that it returns.
func bareMachine(t *testing.T) (bin string) {
	bin = t.TempDir()
	t.Setenv("PATH", bin)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	return bin
}

func TestFindInstallsOnlyWhereThereIsNoEngine(t *testing.T) {
	bin := bareMachine(t)
	find := func(path, want, wantSaid string) {
		t.Helper()
		var said strings.Builder
		found, err := Find(t.Context(), path, &said)
		got := fmt.Sprint(err)
		if err == nil {
			got = found.String()
		}
		if !strings.Contains(got, want) || !strings.Contains(said.String(), wantSaid) ||
			wantSaid == "" && said.Len() > 0 {
			t.Errorf("Find(%q) gives %q and says %q; want %q and %q", path, got, said.String(), want, wantSaid)
		}
	}
	writeFile(t, filepath.Join(bin, "micromamba"), "#!/bin/sh\necho no network; exit 1\n")
	find("", "no network", "from conda-forge with micromamba")
	writeFile(t, filepath.Join(bin, "micromamba"),
		"#!/bin/sh\n/bin/mkdir -p \"$5/bin\"; printf '#!/bin/sh\\necho OpenTofu v1.11.5' > \"$5/bin/tofu\"\n")
	find("", "OpenTofu 1.11.5", "Installing OpenTofu 1.11.5 in "+os.Getenv("HOME"))
	find("", "OpenTofu 1.11.5", "")
	find("terraform", "not on PATH", "")
	writeFile(t, filepath.Join(bin, "terraform"), "#!/bin/sh\necho Terraform v1.2.9\n")
	find("", "Terraform 1.2.9: Settle needs", "")
	find("tofu", "OpenTofu 1.11.5", "")
	writeFile(t, filepath.Join(bin, "tofu"), "#!/bin/sh\necho bean curd\n")
	find("", "neither OpenTofu nor Terraform", "")
}

func TestTheUsersSettingsAreKept(t *testing.T) {
	home := t.TempDir()
	writeFile(
		t,
		filepath.Join(home, ".terraformrc"),
		"\ufeffplugin_cache_dir = \"c\"\r\nprovider_installation {\r\n  dev_overrides { \"a/b\" = \"theirs\" }\r\n  direct {}\r\n}\r\n",
	)
	writeFile(t, filepath.Join(home, ".terraform.d/credentials.tfrc.json"),
		`{"credentials": {"example.com": {"token": "t"}}}`)
	got, err := mergedCLIConfig(Engine{Name: OpenTofu}, []string{"HOME=" + home}, map[string]string{"c/d": "our dir"})
	want := `plugin_cache_dir = "c" provider_installation { dev_overrides { "a/b" = "theirs" } dev_overrides { "c/d" = "our dir" } direct {} } ` +
		`credentials "example.com" { token = "t" }`
	if diff := cmp.Diff(want, strings.Join(strings.Fields(got), " ")); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestArgsInEachSpelling(t *testing.T) {
	args := ParseArgs([]string{"-chdir=a b", "apply", "--var", "x=1", "-state=s", "-auto-approve", "saved"})
	if got := fmt.Sprintf(
		"%s|%s|%s", args.Dir, args.Command, args.Options(),
	); got != "a b|apply|[-var=x=1 -state=s -auto-approve saved]" {
		t.Error(got)
	}
}

// The sandbox judges the options and writes them out again, which must not change what they mean.
func FuzzOptionsSurviveRewriting(f *testing.F) {
	f.Add("--var x=1 -out -auto-approve -- - saved -state")
	f.Add("-=-state=real")
	f.Fuzz(func(t *testing.T, line string) {
		options := Args{Rest: strings.Split(line, " ")}.Options()
		if diff := cmp.Diff(options, Args{Rest: lists.Each(options, Option.String)}.Options()); diff != "" {
			t.Error(diff)
		}
	})
}
