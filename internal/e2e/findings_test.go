//go:build unix

package e2e

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/check"
)

func TestFindingsExitWithOne(t *testing.T) {
	t.Parallel()
	plain := providers + network("a", "a")
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"a plan that never settles": {
			[]string{"main.tf", providers + network("a", "a", `labels = { at = substr(uuid(), 0, 8) }`)},
			`(?s)FAIL +empty plan.*hcloud_network.a: the next plan is not empty.*labels`,
		},
		"an apply that the API refuses": {
			[]string{"main.tf", plain + network("b", "a", `depends_on = [hcloud_network.a]`)},
			`(?s)FAIL +apply.*hcloud_network.b: .*(uniqueness_error|already)`,
		},
		"a false output": {
			[]string{"main.tf", plain + `output "ok_named" { value = hcloud_network.a.name == "b" }`},
			`output.ok_named: must be true, but is false`,
		},
		"a null output": {[]string{"main.tf", `output "ok_set" { value = null }`}, `output.ok_set: must be true`},
		"an id that moves": {
			[]string{"1/main.tf", plain, "2/main.tf", strings.Replace(plain, "10.0.", "10.1.", 1), "2/expect.json",
				`{"keep": ["hcloud_network.a"]}`}, `hcloud_network.a: was to be kept`,
		},
		"a banned request": {
			[]string{"1/main.tf", plain, "1/expect.json", `{"no_request": "NETWORKS"}`},
			`POST /hcloud/v1/networks matches`,
		},
		"no error": {
			[]string{"1/main.tf", plain, "1/expect.json", `{"plan_error": "gateway"}`}, `the plan succeeded`,
		},
		"no warning": {
			[]string{"1/main.tf", plain, "1/expect.json", `{"plan_warning": "powered off"}`},
			`nothing in the plan's output matches`,
		},
		"another error": {
			[]string{"1/main.tf", plain + network("b", "a"), "1/expect.json", `{"apply_error": "gateway"}`},
			`no error that matches "gateway"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.write(c.files...)
			u.check("--seed", "7", ".").exits(1, c.want, `Repeat with: settle check .*--seed 7 \.\n`)
		})
	}
}

func TestObjectLeftAfterDestroy(t *testing.T) {
	u := newUser(t)
	if !u.engine.AtLeast("1.10") {
		t.Skipf("%s may lack the removed block", u.engine)
	}
	u.write("1/main.tf", providers+network("a", "forgotten"),
		"2/main.tf", providers+"removed {\n  from = hcloud_network.a\n  lifecycle {\n    destroy = false\n  }\n}\n")
	u.check(".").exits(1, `FAIL +nothing left`, `network "forgotten": is still in the cloud`)
}

func TestFindingUnderFaultsNamesThem(t *testing.T) {
	u := newUser(t)
	u.write("main.tf", providers+server("web"))
	u.check("--faults", "fail=1", "--seed", "3", ".").
		exits(1, `hcloud_server.web`, `With seed 3, \d+ faults fired`, `fail +POST /hcloud/v1/servers`,
			`Repeat with: settle check .*--faults fail=1 --seed 3 \.`)
}

func TestWrongSetUpExitsWithTwo(t *testing.T) {
	t.Parallel()
	plain := providers + network("a", "a")
	for name, c := range map[string]struct {
		files      []string
		args, want string
	}{
		"a missing directory": {nil, "nowhere", `the directory nowhere does not exist`},
		"no configuration":    {[]string{"notes.txt", ""}, ".", `holds no configuration`},
		"a syntax error":      {[]string{"main.tf", "\nresource {{"}, ".", `main.tf:2`},
		"an unknown argument": {
			[]string{"main.tf", providers + network("a", "a", "colour = 1")}, ".", `Unsupported argument`,
		},
		"a missing variable": {[]string{"main.tf", `variable "size" {}`}, ".", `(?s)--var.*size = ""`},
		"an older schema": {
			[]string{"main.tf", `output "first" { value = toset(["a"])[0] }`}, ".",
			`(?s)main.tf:1.*latest schema.*tolist`,
		},
		"an engine that is too old": {
			[]string{"main.tf", "terraform { required_version = \">= 99\" }\nlocals { a = newer() }"},
			".", `(?s)"newer".*required_version >= 99 at main.tf:1 was set aside`,
		},
		"not the expected error": {
			[]string{"1/main.tf", `output "o" { value = var.size }`, "1/expect.json", `{"plan_error": "gateway"}`},
			".", `(?s)matches "gateway", but .*"size"`,
		},
		"a misspelt key": {
			[]string{"1/main.tf", plain, "1/expect.json", `{"kep": []}`}, ".", `expect.json: unknown key "kep"`,
		},
		"a misspelt address": {
			[]string{"1/main.tf", plain, "1/expect.json", `{"keep": ["hcloud_network.b"]}`}, ".", `no such resource`,
		},
		"a gap in the versions": {[]string{"1/main.tf", plain, "3/main.tf", plain}, ".", `no version 2/`},
		"no provider source": {
			[]string{"main.tf", network("a", "a")}, ".", `add hcloud = { source = "hetznercloud/hcloud" }`,
		},
		"a missing var file": {[]string{"main.tf", plain}, "--var-file x.tfvars .", `x.tfvars is not a file`},
		"a wrong shard":      {[]string{"main.tf", plain}, "--shard 3/2 .", `shard "3/2" is not valid`},
		"a wrong engine":     {[]string{"main.tf", plain}, "--engine ./main.tf .", `not an executable`},
		"a type that Settle lacks": {
			[]string{"main.tf", "terraform {\n required_providers {\n ionoscloud = { source = \"ionos-cloud/ionoscloud\" }\n }\n}\nresource \"ionoscloud_added_later\" \"db\" {}"},
			".", `(?s)ionoscloud_added_later.db \(main.tf:6\).*keep the official provider.*--own-address`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.write(c.files...)
			if p := u.check(strings.Fields(c.args)...).exits(2, c.want); p.stdout.String() != "" {
				t.Errorf("stdout has %q", p.stdout.String())
			}
		})
	}
}

func TestARandomNameIsRenewedWhereTheNewServerComesFirst(t *testing.T) {
	u := newUser(t)
	named := func(name, more string) string {
		return fmt.Sprintf("resource \"random_id\" %q { byte_length = 8 }\n", name) +
			strings.Replace(server(name, more), `name = "`+name, `name = "${upper(random_id.`+name+`.hex)}`, 1)
	}
	u.write("main.tf", providers+named("first", "lifecycle { create_before_destroy = true }")+named("plain", ""))
	u.check(".").exits(0, `ok +replace servers .* 3 replaced`)
}

func TestProtectedPhasesAreSkipped(t *testing.T) {
	onEachEngine(t, func(t *testing.T, u *user) {
		u.write("lifecycle/main.tf", providers+server("kept", "lifecycle {\n prevent_destroy = true\n}")+server("free"),
			"cloud/main.tf", providers+server("kept", "delete_protection = true\nrebuild_protection = true"))
		u.check("lifecycle", "cloud").exits(
			0,
			`ok +replace servers .*1 replaced; hcloud_server.kept has prevent_destroy`,
			`skip +destroy .*hcloud_server.kept has prevent_destroy`,
			`skip +replace servers .*hcloud_server.kept has delete_protection`,
			`skip +destroy .*delete_protection`,
			`skip +nothing left`,
		)
	})
}

func TestReportsKeepNamesAsText(t *testing.T) {
	u := newUser(t)
	u.write("good/main.tf", `output "ok_yes" { value = true }`,
		"bad/main.tf", providers+network("a", markup)+network("b", markup, `depends_on = [hcloud_network.a]`))
	p := u.check("--json", "--junit", "out/junit.xml", "--html", "out/report.html", "good", "bad").exits(1)

	var report check.Report
	must(t, json.Unmarshal([]byte(p.stdout.String()), &report))
	if report.Runs[0].Status != check.Passed || report.Runs[1].Phases[0].Findings[0].Resource != "hcloud_network.b" {
		t.Errorf("wrong report:\n%s", p.stdout.String())
	}
	var junit struct {
		Failures int      `xml:"failures,attr"`
		Texts    []string `xml:"testsuite>testcase>failure"`
	}
	must(t, xml.Unmarshal([]byte(u.read("out/junit.xml")), &junit))
	if junit.Failures != 1 || !strings.Contains(junit.Texts[0], "<img src=x") {
		t.Errorf("wrong JUnit report:\n%s", u.read("out/junit.xml"))
	}
	html := u.read("out/report.html")
	if strings.Contains(html, "<img") || !strings.Contains(html, "network</span> &lt;img src=x") ||
		!strings.Contains(html, "hcloud_network.b") {
		t.Errorf("wrong HTML report:\n%s", html)
	}
}

func TestShardsShareOutTheRuns(t *testing.T) {
	u := newUser(t)
	u.write("a/main.tf", "", "b/main.tf", "", "c/main.tf", "")
	var got [][]string
	for _, shard := range []string{"1/2", "2/2"} {
		var report check.Report
		must(
			t,
			json.Unmarshal(
				[]byte(u.check("--json", "--shard", shard, "a", "b", "c").exits(0).stdout.String()), &report),
		)
		var dirs []string
		for _, run := range report.Runs {
			dirs = append(dirs, run.Dir)
		}
		got = append(got, dirs)
	}
	if diff := cmp.Diff([][]string{{"a", "c"}, {"b"}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	onEachEngine(t, func(t *testing.T, u *user) {
		saved := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
		config := providers + "provider \"hcloud\" {\n  token = \"real\"\n}\nvariable \"size\" {}\n" + network(
			"a",
			"a",
		) + "output \"ok_size\" {\n  value = var.size == 3\n}\n"
		u.write("a case/1/main.tf", saved(config), "a case/2/main.tf", saved(config), "a case/2/expect.json",
			saved("{\n\"keep\": [\"hcloud_network.a\"]\n}\n"), "my vars.tfvars", saved("size = 3\n"))
		u.check("--var-file", "my vars.tfvars", "a case").exits(0, `ok +2: empty plan`)
	})
}

// With this seed a create fails and is repeated, so the first server gets another address than in any
// clean run. That goes into user data, of which the cloud keeps only a digest.
func TestWhatFollowsFromAPickedAddressIsNoFinding(t *testing.T) {
	u := newUser(t)
	u.write("main.tf", providers+server("first")+server("second", "user_data = hcloud_server.first.ipv4_address"))
	u.check("--faults", "fail=0.2", "--seed", "1", ".").exits(0,
		`ok +same cloud as without faults .*differs between clean runs too: server.user_data\n`)
}
