package testbed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/settle/settle/internal/check"
	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/export"
	"github.com/settle/settle/internal/hcltext"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/sim/kernel"
)

// TestExports exports all samples at once, as declared and updated. A full run also exports
// each step of each variation.
func (s *Samples) TestExports(t *testing.T) {
	test := func(t *testing.T, configs ...string) {
		Run(t, s.provider, kernel.Options{Seed: 1}, func(b *Bed) {
			for _, config := range configs {
				b.Apply(config).Succeeds()
				b.CheckExport()
			}
		})
	}
	t.Run("all", func(t *testing.T) { test(t, s.Whole(false), s.Whole(true)) })
	if full {
		s.eachVariation(t, func(t *testing.T, address, support string, v variation) {
			versions := append([]string{s.blocks[address]}, v.steps...)
			test(t, lists.Each(versions, func(version string) string { return support + version })...)
		})
	}
}

// Export runs an export of the bed's project, and requires that it sends only GET.
func (b *Bed) Export(options export.Options) *export.Result {
	b.T.Helper()
	options.Environment, options.Cloud = b.Environment(), b.plugin.name
	before := b.Sim.Requests()
	result, err := export.Run(b.T.Context(), options)
	if err != nil {
		b.T.Fatal(err)
	}
	sent := Outcome{t: b.T, Requests: b.Sim.Trace(before)}
	sent.Sends(len(sent.Requests), "^GET ")
	return result
}

// CheckExport requires that an export imports with no change and no write, holds no id, and builds the same cloud
// from nothing.
func (b *Bed) CheckExport() {
	b.T.Helper()
	result := b.Export(export.Options{})
	defer func() {
		if b.T.Failed() && testing.Verbose() {
			b.T.Log(ResourcesOf(result))
		}
	}()
	CheckExportedText(b.T, result, b.Sim.Projects())
	values := VariableValues(result, b.Instances())

	importer := b.OtherUser()
	clear(importer.state)
	for _, resource := range result.Resources {
		importer.Import(resource.Address, resource.ImportID).Succeeds().Sends(0, Writes)
	}
	config := WithValues(ResourcesOf(result), values, nil)
	importer.Settled(config)
	importer.Converge(config).Sends(0, Writes)

	builder := b.OtherUser()
	builder.Sim, builder.state = must(sim.New(kernel.Options{Seed: b.Sim.Options().Seed + 1})), map[string]instance{}
	builder.Converge(WithValues(ResourcesOf(result), values, importer.Instances()))
	CheckRebuilt(b.T, builder.Sim.Projects(), b.Sim.Projects())
}

// Instances returns the state as a state file has it.
func (b *Bed) Instances() (instances []engine.Instance) {
	for _, address := range slices.Sorted(maps.Keys(b.state)) {
		if value := b.state[address].value; !strings.HasPrefix(address, "data.") {
			instance := engine.Instance{Address: address, Type: typeOf(address)}
			decoder := json.NewDecoder(bytes.NewReader(must(ctyjson.Marshal(value, value.Type()))))
			decoder.UseNumber()
			_ = decoder.Decode(&instance.Values) // It is an object.
			instances = append(instances, instance)
		}
	}
	return instances
}

// ResourcesOf returns an export's resource blocks.
func ResourcesOf(result *export.Result) (config string) {
	for _, name := range slices.Sorted(maps.Keys(result.Files)) {
		if bytes.HasPrefix(result.Files[name], []byte("resource ")) {
			config += string(result.Files[name])
		}
	}
	return config
}

// CheckExportedText requires that the files are formatted, and that only import blocks hold an id of the cloud.
func CheckExportedText(t testing.TB, result *export.Result, cloud []kernel.Project) {
	t.Helper()
	for name, content := range result.Files {
		if !bytes.Equal(hclwrite.Format(content), content) {
			t.Errorf("%s is not formatted", name)
		}
	}
	const leastLength = 6 // A LAN's id is a number like any other.
	config := ResourcesOf(result)
	for _, object := range kernel.Objects(cloud) {
		// The API's own name for a kept address holds the id, and is required.
		rest := strings.ReplaceAll(config, hcltext.Quote(object.Name), "")
		if len(object.ID) >= leastLength && object.ID != object.Name &&
			regexp.MustCompile(`\b`+regexp.QuoteMeta(object.ID)+`\b`).MatchString(rest) {
			t.Errorf("the id %s of the %s %q stands outside an import block", object.ID, object.Kind, object.Name)
		}
	}
	if lan := regexp.MustCompile(`(?m)^ *(\w+_)?lan(_id)? += "?\d.*`).FindString(config); lan != "" {
		t.Errorf("a LAN's id stands outside an import block: %s", lan)
	}
	for _, match := range regexp.MustCompile(`(?m)^ *bucket += "(.*)"`).FindAllStringSubmatch(config, -1) {
		if slices.ContainsFunc(kernel.Objects(cloud), func(o kernel.Object) bool { return o.ID == match[1] }) {
			t.Errorf("a bucket is named with no reference: %s", match[0])
		}
	}
}

// unexportable are the differences that a cloud built from an export may have.
var unexportable = []string{
	// No API returns these.
	` (ssh_keys|user_data|userData|sshKeys) is "", but`, ` (password|imagePassword) is "\w+", but`,
	// Nor the sample's hashed password, whose digest this is.
	`^inmemorydb_replicaset "carts" credentials is .*, but .*0a7081e14c09fe37cd005be26cdb81bb`,
	// The official provider has no argument for the power, nor for a disk that keep_disk has kept small.
	`^server "\S+" (status is "running", but "off"|disk is)`,
	// Their resources have no import.
	`^server "\S+" (bootCdrom|bootVolume|cdroms) is`, `^volume "\S+" bootOrder is`,
	`^datacenter "\S+" defaultSecurityGroupId is ""`,
	// A bucket's contents are left out, and with no older versions, suspended versioning is the same as none.
	`^s3_object .* is missing from the cloud`, `^s3_bucket \S+ versioning is "", but "Status=Suspended`,
	// The cloud chose these the first time, and the simulator shows only what a client chose.
	` (cpuFamily|maintenanceWindow|ipv6CidrBlock|backupLocation) is ".+", but "" in`,
	` (k8sVersion|garbageCollectionSchedule) is ".+", but "" in`,
	`^snapshot "\S+" description is "Created from`,
	// No state has a write-only password. Where a cluster of the second API is written with the first, the simulator
	// does not show the defaults, and shows the first database, which is then a resource.
	`^pg_cluster "tills" (credentials is .*"clerk.*, but .*"clerk|(logs|metrics)Enabled is "", but "false"|` +
		`retentionDays is "", but "7")`, `^pg_database "tills" is in the cloud`,
	// The cloud chose the gateway's address both times, from a range that goes by the LAN's number.
	`^nat_gateway .* lans is .*10\.7\.\d+\.1/24.*, but .*10\.7\.\d+\.1/24`,
}

// byMeaning drops what the cloud picks: a place in an IP block, and a connector's host. It also sorts lists
// of plain values, as an export does those with no order. The import's plan has shown that it kept the others'.
func byMeaning(projects []kernel.Project) []kernel.Project {
	picked := regexp.MustCompile(`(ipblock:[^\[]*)\[\d+\]|("host":"bi\.)\w+`)
	plainList := regexp.MustCompile(`\[[^\[\]{}]*\]`)
	sorted := func(list string) string {
		return "[" + strings.Join(slices.Sorted(strings.SplitSeq(list[1:len(list)-1], ",")), ",") + "]"
	}
	for _, object := range kernel.Objects(projects) {
		for name, value := range object.Settings {
			object.Settings[name] = plainList.ReplaceAllStringFunc(picked.ReplaceAllString(value, "$1$2"), sorted)
		}
	}
	return projects
}

// CheckRebuilt requires that two clouds are the same, but for what no export can bring about.
func CheckRebuilt(t testing.TB, rebuilt, original []kernel.Project) {
	t.Helper()
	for _, difference := range check.Differences(byMeaning(rebuilt), byMeaning(original)) {
		if !slices.ContainsFunc(unexportable, func(pattern string) bool {
			return regexp.MustCompile(pattern).MatchString(difference)
		}) {
			t.Errorf("built from the export, %s",
				strings.Replace(difference, "a run without faults", "the original", 1))
		}
	}
}

// VariableValues gives each of an export's variables the value that the original state has for it, as a user would.
func VariableValues(result *export.Result, original []engine.Instance) map[string]any {
	values := map[string]any{}
	for _, variable := range result.Variables {
		resource := lists.First(result.Resources, func(r export.Resource) bool { return r.Address == variable.Address })
		// A replica set that was given a hash is built again with a password, since no read tells which it had.
		if variable.Required || variable.Shared != "" || variable.Argument == "plain_text_password" {
			values[variable.Name] = "Made0Up0Passw0rd"
		}
		if variable.Type == "number" {
			values[variable.Name] = 1234567
		}
		if variable.WriteOnly { // No state has it.
			values[variable.Name] = "Made0Up0Passw0rd!"
		}
		for _, instance := range original {
			id, _ := check.ImportID(resource.Type, instance.Text)
			if value := valueNamed(instance.Values, variable.Argument); id == resource.ImportID && value != nil {
				values[variable.Name] = value
			}
		}
	}
	return values
}

// valueNamed finds an attribute at any depth.
func valueNamed(within any, name string) any {
	var members []any
	switch within := within.(type) {
	case []any:
		members = within
	case map[string]any:
		if value := within[name]; value != nil && value != "" {
			return value
		}
		members = slices.Collect(maps.Values(within))
	}
	return lists.First(lists.Each(members, func(member any) any { return valueNamed(member, name) }),
		func(found any) bool { return found != nil })
}

// WithValues puts values in the place of variables. An id that one of the instances has becomes a reference.
func WithValues(config string, values map[string]any, instances []engine.Instance) string {
	return regexp.MustCompile(`\bvar\.[^\s,]+`).ReplaceAllStringFunc(config, func(reference string) string {
		value := values[strings.TrimPrefix(reference, "var.")]
		for _, form := range [][2]string{{"id", ""}, {"inline_volume_ids", "[0]"}} {
			for _, instance := range instances {
				declared, _ := providers.Resource(instance.Type)
				if cmp.Or(instance.TextsAt(form[0])...) == value && slices.Contains(declared.Identity, "id") {
					return instance.Address + "." + form[0] + form[1]
				}
			}
		}
		return string(must(json.Marshal(value)))
	})
}
