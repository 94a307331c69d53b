package testbed

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/settle/settle/internal/lists"
)

// Samples is one configuration with every resource of a provider, from the .hcl
// files of a folder. Beside resource and data blocks, they hold variations:
//
//	vary "hcloud_volume.it" "labels" {
//	  step { labels = { a = "1" } }
//	  step { labels = { a = "2" } }
//	}
//
// Each step overrides arguments and blocks of the resource as declared; amend "nic" { ... } does
// the same within its nic block. A vary block may name several resources, and may set:
//
//	replaces = true  every step replaces the resource; otherwise none may
//	unseen = true    the simulator cannot show the change
//	sticks = true    going back to the declaration does not undo the change
//	final = true     there is no way back to the declaration
//
// A vary block named "life", with sticks and no step, says that deleting the resource does not undo it.
// Resources whose name starts with "it" are tested; the others are there for them to refer to.
type Samples struct {
	provider   string
	blocks     map[string]string
	variations map[string][]variation
	// lasting holds the resources that a delete does not undo.
	lasting map[string]bool
}

type variation struct {
	name                            string
	replaces, unseen, sticks, final bool
	// steps are the resource's whole blocks.
	steps []string
}

// Load reads the samples in a folder: those of the named files, less ".hcl", or all. In them, var.NAME_chain and
// var.NAME_key stand for a [Certificate].
func Load(t testing.TB, provider, dir string, only ...string) *Samples {
	t.Helper()
	var source string
	for _, name := range must(filepath.Glob(filepath.Join(dir, "*.hcl"))) {
		if len(only) == 0 || slices.Contains(only, strings.TrimSuffix(filepath.Base(name), ".hcl")) {
			source += string(must(os.ReadFile(name))) + "\n"
		}
	}
	for _, match := range regexp.MustCompile(`var\.(\w+)_chain`).FindAllStringSubmatch(source, -1) {
		chain, key := Certificate(match[1])
		source = strings.NewReplacer(match[0], strconv.Quote(chain), "var."+match[1]+"_key", strconv.Quote(key)).
			Replace(source)
	}
	s := &Samples{provider: provider, blocks: map[string]string{}, variations: map[string][]variation{}}
	s.lasting = map[string]bool{}
	blocks := writable(t, source).Body().Blocks()
	for _, block := range blocks {
		if block.Type() != "vary" {
			address := strings.TrimPrefix(block.Type()+"."+strings.Join(block.Labels(), "."), "resource.")
			s.blocks[address] = string(block.BuildTokens(nil).Bytes())
		}
	}
	for _, block := range blocks {
		if block.Type() != "vary" {
			continue
		}
		body, last := block.Body(), len(block.Labels())-1
		flag := func(name string) bool { return body.GetAttribute(name) != nil }
		for _, address := range block.Labels()[:last] {
			v := variation{
				name:     block.Labels()[last],
				replaces: flag("replaces"),
				unseen:   flag("unseen"),
				sticks:   flag("sticks"),
				final:    flag("final"),
			}
			for _, step := range body.Blocks() {
				v.steps = append(v.steps, override(writable(t, s.blocks[address]).Body().Blocks()[0], step.Body()))
			}
			if v.name == "life" {
				s.lasting[address] = v.sticks
			} else {
				s.variations[address] = append(s.variations[address], v)
			}
		}
	}
	return s
}

func writable(t testing.TB, source string) *hclwrite.File {
	t.Helper()
	file, problems := hclwrite.ParseConfig([]byte(source), "samples", hcl.InitialPos)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	return file
}

func override(declared *hclwrite.Block, step *hclwrite.Body) string {
	attributes := declared.Body().Attributes()
	maps.Copy(attributes, step.Attributes())
	text := declared.Type() + " " + strings.Join(lists.Each(declared.Labels(), strconv.Quote), " ") + " {\n"
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		text += name + " =" + string(attributes[name].Expr().BuildTokens(nil).Bytes()) + "\n"
	}
	for _, nested := range declared.Body().Blocks() {
		if amendment := step.FirstMatchingBlock("amend", []string{nested.Type()}); amendment != nil {
			text += override(nested, amendment.Body())
		} else if step.FirstMatchingBlock(nested.Type(), nil) == nil {
			text += string(nested.BuildTokens(nil).Bytes()) + "\n"
		}
	}
	for _, nested := range step.Blocks() {
		if nested.Type() != "amend" {
			text += string(nested.BuildTokens(nil).Bytes()) + "\n"
		}
	}
	return text + "}\n"
}

// Sparing drops the variations of resources that share their code with another, unless SETTLE_TEST_FULL is set.
func (s *Samples) Sparing(addresses ...string) *Samples {
	maps.DeleteFunc(s.variations, func(address string, _ []variation) bool {
		return !full && slices.Contains(addresses, address)
	})
	return s
}

// Brief keeps only the first variation of each resource, unless SETTLE_TEST_FULL is set.
func (s *Samples) Brief() *Samples {
	for address, variations := range s.variations {
		if !full {
			s.variations[address] = variations[:1]
		}
	}
	return s
}

// Subjects returns the addresses of the resources under test.
func (s *Samples) Subjects() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.blocks)), func(address string) bool {
		return !strings.HasPrefix(address, typeOf(address)+".it")
	})
}

// Lasts reports whether deleting a resource leaves what it did.
func (s *Samples) Lasts(address string) bool { return s.lasting[address] }

// support returns the declarations that versions of a resource need.
func (s *Samples) support(t testing.TB, versions ...string) string {
	needed := map[string]bool{}
	for len(versions) > 0 {
		for _, declared := range parse(t, versions[0]) {
			for _, address := range declared.needs {
				if !needed[address] {
					needed[address], versions = true, append(versions, s.blocks[address])
				}
			}
		}
		versions = versions[1:]
	}
	return s.join(slices.Sorted(maps.Keys(needed)))
}

// Only returns some declarations, and those that they need.
func (s *Samples) Only(t testing.TB, addresses ...string) string {
	declared := parse(t, s.join(addresses)+s.support(t, s.join(addresses)))
	return s.join(slices.Sorted(maps.Keys(declared)))
}

func (s *Samples) join(addresses []string) string {
	return strings.Join(lists.Each(addresses, func(address string) string { return s.blocks[address] }), "\n")
}

// Whole returns all declarations. Updated gives each subject the first step of its first variation that is an update.
func (s *Samples) Whole(updated bool) string {
	changed := Samples{blocks: maps.Clone(s.blocks)}
	for address, variations := range s.variations {
		if i := slices.IndexFunc(variations, func(v variation) bool { return !v.replaces }); updated && i >= 0 {
			changed.blocks[address] = variations[i].steps[0]
		}
	}
	return changed.join(slices.Sorted(maps.Keys(s.blocks)))
}

// Managed returns the samples less the data sources that no resource needs, since a lookup does need its list.
func (s *Samples) Managed(t testing.TB) *Samples {
	managed := *s
	managed.blocks = maps.Clone(s.blocks)
	maps.DeleteFunc(managed.blocks, func(address, _ string) bool { return strings.HasPrefix(address, "data.") })
	needed := s.support(t, managed.Whole(false), managed.Whole(true))
	for address, block := range s.blocks {
		if strings.Contains(needed, block) {
			managed.blocks[address] = block
		}
	}
	return &managed
}

// eachVariation runs a parallel test for each variation of each subject, and for each subject alone.
func (s *Samples) eachVariation(t *testing.T, test func(t *testing.T, address, support string, v variation)) {
	for _, address := range s.Subjects() {
		t.Run(address, func(t *testing.T) {
			t.Parallel()
			// One after the other, so that it is always the same one that sweeps the requests which they share.
			for _, v := range append([]variation{{name: "life"}}, s.variations[address]...) {
				t.Run(v.name, func(t *testing.T) {
					test(t, address, s.support(t, append([]string{s.blocks[address]}, v.steps...)...), v)
				})
			}
		})
	}
}
