package realcloud

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/testbed"
)

const token = "second0second0second0second0second0second0second0second0second00"

// second is a second simulator on loopback, which stands in for the real cloud.
type second struct {
	t      *testing.T
	sim    *kernel.Sim
	target Target
	// refuse may answer a request in the simulator's place, and edit may change the simulator's answer.
	refuse func(http.ResponseWriter, *http.Request) bool
	edit   func(request *http.Request, answer string) string

	progress bytes.Buffer
}

func newSecond(t *testing.T, provider string) *second {
	cloud, err := sim.New(kernel.Options{Seed: 2, Speed: kernel.Instant, RateLimit: kernel.RateLimitOff})
	if err != nil {
		t.Fatal(err)
	}
	s := &second{t: t, sim: cloud}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.target = simulated(provider, server.URL, token)
	return s
}

func (s *second) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if s.refuse != nil && s.refuse(w, request) {
		return
	}
	recorder := httptest.NewRecorder()
	s.sim.ServeHTTP(recorder, request)
	answer := recorder.Body.String()
	if s.edit != nil {
		answer = s.edit(request, answer)
	}
	maps.Copy(w.Header(), recorder.Header())
	w.WriteHeader(recorder.Code)
	fmt.Fprint(w, answer)
}

func (s *second) run(ctx context.Context, only string) (*Report, error) {
	return Run(ctx, s.t, s.target, Options{
		Only: regexp.MustCompile(only), Progress: &s.progress, Pause: time.Millisecond, SweepLimit: time.Minute,
	})
}

// addStranger creates an object behind the run's back.
func (s *second) addStranger() {
	path, body := "/networks", `{"name":"stranger","ip_range":"10.0.0.0/16"}`
	if s.target.Provider == ionoscloud {
		path, body = "/datacenters", `{"properties":{"name":"stranger","location":"de/fra"}}`
	}
	request := httptest.NewRequest(http.MethodPost, s.target.url(path), strings.NewReader(body))
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
	s.sim.ServeHTTP(httptest.NewRecorder(), request)
}

func (s *second) holds(want ...string) {
	s.t.Helper()
	got := lists.Each(kernel.Objects(s.sim.Projects()), func(object kernel.Object) string { return object.Name })
	if !slices.Equal(got, want) {
		s.t.Errorf("the project holds %q, want %q", got, want)
	}
}

func expect(t *testing.T, what string, got any, pattern string) {
	t.Helper()
	if !regexp.MustCompile("(?s)" + pattern).MatchString(fmt.Sprint(got)) {
		t.Errorf("%s does not match %s:\n%v", what, pattern, got)
	}
}

func TestLivesRunCheapestFirstAfterTheCost(t *testing.T) {
	for provider, c := range map[string]struct{ only, progress, skipped string }{
		hcloud: {
			`_(server|ssh_key|storage_box|managed_certificate)\.it/life`,
			`3 tests will create and delete 5 objects.*cost: 0.02 EUR.*` +
				`1/3 hcloud_ssh_key.*2/3 hcloud_storage_box.*3/3 hcloud_server`,
			`^\[hcloud_managed_certificate.it/life needs a domain]$`,
		},
		ionoscloud: {
			`d_(ipblock|lan|user|vpn_ipsec_gateway)\.it/life`,
			`2 tests will create and delete 3 objects.*cost: 0.05 EUR.*1/2 ionoscloud_lan.*2/2 ionoscloud_ipblock`,
			`^\[ionoscloud_user.it/life makes a login.*gateway.it/life is beyond the Cloud API`,
		},
	} {
		s := newSecond(t, provider)
		report, err := s.run(t.Context(), c.only)
		if err != nil || len(report.Failed)+len(report.Differences) > 0 || len(report.Passed) < 2 {
			t.Fatalf("%v\n%+v", err, report)
		}
		expect(t, "the progress", &s.progress, c.progress)
		expect(t, "what was skipped", report.Skipped, c.skipped)
		s.holds()
	}
}

func TestEveryLifeOnTheSecondSimulator(t *testing.T) {
	if os.Getenv("SETTLE_TEST_FULL") == "" {
		t.Skip("needs SETTLE_TEST_FULL")
	}
	for _, provider := range []string{hcloud, ionoscloud} {
		s := newSecond(t, provider)
		report, err := s.run(t.Context(), "")
		if err != nil || len(report.Failed) > 0 {
			t.Fatalf("%v\n%+v", err, report)
		}
		t.Log(s.progress.String(), report.Markdown())
		s.holds()
	}
}

func TestAProjectThatIsNotEmptyIsRefused(t *testing.T) {
	for _, provider := range []string{hcloud, ionoscloud} {
		s := newSecond(t, provider)
		s.addStranger()
		before := s.sim.Requests()
		_, err := s.run(t.Context(), "")
		expect(t, "the error", err, `not empty: it holds /(networks|datacenters)/`)
		if writes := lists.Where(s.sim.Trace(before), kernel.Entry.IsWrite); len(writes) > 0 {
			t.Errorf("it sent %v", writes)
		}
	}
}

func TestAProjectThatCannotBeListedIsRefused(t *testing.T) {
	s := newSecond(t, hcloud)
	s.edit = func(_ *http.Request, answer string) string { return strings.Replace(answer, `"zones"`, `"other"`, 1) }
	_, err := s.run(t.Context(), "")
	expect(t, "the error", err, "cannot list /zones")
}

func TestAnInterruptSweepsUpAllButStrangers(t *testing.T) {
	for _, c := range []struct{ provider, only, after string }{
		{hcloud, `hcloud_server.it/protection`, "/change_protection"},
		{hcloud, `hcloud_zone_rrset.it/protection`, "/change_protection"},
		{ionoscloud, `ionoscloud_nic.it/(life|lan)`, "/nics"},
	} {
		s := newSecond(t, c.provider)
		ctx, interrupt := context.WithCancel(t.Context())
		s.edit = func(request *http.Request, answer string) string {
			if request.Method == http.MethodPost && strings.HasSuffix(request.URL.Path, c.after) && ctx.Err() == nil {
				s.addStranger()
				interrupt()
			}
			return answer
		}
		report, err := s.run(ctx, c.only)
		if interrupt(); !errors.Is(err, context.Canceled) || len(report.Passed)+len(report.Failed) > 0 {
			t.Errorf("%s: %v\n%+v", c.only, err, report)
		}
		expect(t, "the error", err, "not empty: it holds /(networks|datacenters)/[^,]*;")
		s.holds("stranger")
	}
}

func TestTheSweepDeletesWhatTheProviderCannot(t *testing.T) {
	for provider, only := range map[string]string{
		hcloud:     `hcloud_(snapshot|storage_box|load_balancer_target).it/life`,
		ionoscloud: `ionoscloud_(snapshot|k8s_node_pool).it/life`,
	} {
		s := newSecond(t, provider)
		s.refuse = func(w http.ResponseWriter, request *http.Request) bool {
			refused := request.Method == http.MethodDelete && strings.Contains(request.UserAgent(), "settle")
			if refused {
				http.Error(w, "{}", http.StatusBadRequest)
			}
			return refused
		}
		report, err := s.run(t.Context(), only)
		if err != nil || len(report.Passed) > 0 {
			t.Fatalf("%v\n%+v", err, report)
		}
		expect(t, "the failures", report.Failed, "the destroy fails.*the destroy fails")
		s.holds()
	}
}

func TestTheReportNamesEachDifference(t *testing.T) {
	s := newSecond(t, hcloud)
	s.edit = func(request *http.Request, answer string) string {
		if request.Method != http.MethodPost {
			return answer
		}
		return strings.NewReplacer(
			`"servers":[]`, `"servers":null,"added":{"key":"not for the report"}`, `"type":"spread"`, `"type":"SPREAD"`,
			`"labels":{},`, "",
		).Replace(answer)
	}
	report, err := s.run(t.Context(), "hcloud_placement_group.it/life")
	if err != nil {
		t.Fatal(err)
	}
	want := lists.Each([]string{
		"added` is an object; the simulator has none",
		"labels` is missing; the simulator always has it",
		"servers` is null; the simulator has a list",
		"type` is \"SPREAD\"; the simulator has \"spread\"",
	}, func(line string) string { return "`POST /placement_groups` 201: `.placement_group." + line })
	if difference := cmp.Diff(want, report.Differences); difference != "" {
		t.Error(difference)
	}
}

func TestTheReportHoldsNoSecret(t *testing.T) {
	s := newSecond(t, hcloud)
	var password string
	s.refuse = func(w http.ResponseWriter, request *http.Request) bool {
		if request.Method != http.MethodPost {
			return false
		}
		sent, _ := reread(&request.Body)
		password = text(at(decode(sent), "password"))
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusUnprocessableEntity)
		fmt.Fprintf(w, `{"error":{"code":"weak","message":"no %s for %s of owner@example.com"}}`, password, token)
		return true
	}
	report, err := s.run(t.Context(), "hcloud_storage_box.it/life")
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "the password", password, `^Sample-only-1234\w{16}$`)
	expect(t, "the report", report.Markdown(), `0 passed, 1 failed.*apply 1 fails.*`+
		`no \(hidden\) for \(hidden\) of \(hidden\).*`+
		`POST /storage_boxes. 422: the simulator answers \[201]; the error code is "weak"`)
	shown := report.Markdown() + s.progress.String()
	if strings.Contains(shown, password) || strings.Contains(shown, token) {
		t.Errorf("a secret shows in:\n%s", shown)
	}
}

func TestNoFitLifeKeepsAPublicPassword(t *testing.T) {
	for provider, folder := range map[string]string{hcloud: "hetzner", ionoscloud: "ionos"} {
		lives, _ := choose(testbed.Load(t, provider, "../"+folder+"/provider/testdata/samples").Lifecycles(t), nil)
		public := regexp.MustCompile(`(Sample|Other|First|Second)[\w-]*(1234|5678|12345)"`)
		for _, l := range lives {
			if slices.ContainsFunc(l.Configs, public.MatchString) {
				t.Errorf("%s has a password that anyone can read", l.Name)
			}
		}
	}
}

func TestTargetsNeedTheSwitchAndAToken(t *testing.T) {
	const both = "HCLOUD_ENDPOINT=http://127.0.0.1/a/ HETZNER_ENDPOINT=http://127.0.0.1/b "
	for environment, want := range map[string]string{
		both + "HCLOUD_TOKEN=t":                    `^\[] <nil>$`,
		both + "HCLOUD_TOKEN=t SETTLE_TEST_REAL=0": `^\[] <nil>$`,
		both + "SETTLE_TEST_REAL=1":                `^\[] .*needs HCLOUD_TOKEN`,
		both + "HCLOUD_TOKEN=t SETTLE_TEST_REAL=1": `^\[{hcloud t http://127.0.0.1/a http://127.0.0.1/b }] <nil>$`,

		"SETTLE_TEST_REAL=1 HCLOUD_TOKEN=t HCLOUD_ENDPOINT=http://127.0.0.1": `^\[] set both`,
		"SETTLE_TEST_REAL=1 IONOS_TOKEN=t IONOS_API_URL=127.0.0.1":           `t https://127.0.0.1/cloudapi/v6 `,
	} {
		variables := map[string]string{}
		for pair := range strings.FieldsSeq(environment) {
			name, value, _ := strings.Cut(pair, "=")
			variables[name] = value
		}
		targets, err := Targets(func(name string) string { return variables[name] })
		expect(t, environment, fmt.Sprint(targets, err), want)
	}
}
