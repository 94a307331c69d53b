package providers_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const internal = "github.com/settle/settle/internal/"

// notAttributes are the keys of objects that hold something other than attributes.
var notAttributes = []string{
	"move",                       // added to an IONOS plan's note after it is made
	"rule_id",                    // a part of an IONOS server's import id
	"certificate_authority_data", // a key of a map in a kubeconfig
}

// Attribute names are strings, so the compiler cannot check them. This test does, also in code that never runs.
func TestEveryAttributeNameIsInASchema(t *testing.T) {
	for provider, folder := range map[string]string{"hcloud": "hetzner", "ionoscloud": "ionos"} {
		s := readSource(t, folder)
		if len(s.uses) < 300 {
			t.Errorf("%s: only %d names were found in the source", provider, len(s.uses))
		}
		for _, use := range s.unknown(attributeNames(t, provider)) {
			t.Errorf("%s: %s has no attribute %q", use.at, provider, use.name)
		}
	}
}

func TestPlantedTyposAreFound(t *testing.T) {
	s := readSource(t, "hetzner")
	s.check(t, "planted", s.parse(t, "planted.go", `package planted
		import ("`+internal+`tfkit"; "`+internal+`hetzner/provider/kit")
		func typos(change *tfkit.Change) []tfkit.Object {
			change.Fail("locaton", change.String("formatt"), "")
			_, _ = change.Changed("size", "lables"), kit.Linked(change, "sever_id")
			change.Object["automont"] = true
			return []tfkit.Object{{"size": 1, "linux_devise": ""}}
		}`))
	var found []string
	for _, use := range s.unknown(attributeNames(t, "hcloud")) {
		found = append(found, use.name)
	}
	slices.Sort(found)
	want := []string{"automont", "formatt", "lables", "linux_devise", "locaton", "sever_id"}
	if diff := cmp.Diff(want, found); diff != "" {
		t.Error(diff)
	}
}

// source finds the constant attribute names in a provider's packages.
type source struct {
	files    *token.FileSet
	importer types.Importer
	// passesOn holds the parameters of the provider's own functions that end up as attribute names.
	passesOn map[string]bool
	// noted holds the keys of the notes that resources leave for each other.
	noted map[string]bool
	uses  []use
}

type use struct{ name, at string }

func readSource(t *testing.T, folder string) *source {
	output, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-export",
		"-json=ImportPath,Dir,GoFiles,Export", internal+folder+"/provider").Output()
	if err != nil {
		t.Fatal(err)
	}
	s := &source{files: token.NewFileSet(), passesOn: map[string]bool{}, noted: map[string]bool{}}
	exports := map[string]string{}
	s.importer = importer.ForCompiler(s.files, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	// A package is listed after all that it imports.
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var listed struct {
			ImportPath, Dir, Export string
			GoFiles                 []string
		}
		if err := decoder.Decode(&listed); err != nil {
			t.Fatal(err)
		}
		exports[listed.ImportPath] = listed.Export
		if strings.HasPrefix(listed.ImportPath, internal+folder+"/provider") {
			var files []*ast.File
			for _, name := range listed.GoFiles {
				files = append(files, s.parse(t, filepath.Join(listed.Dir, name), nil))
			}
			s.check(t, listed.ImportPath, files...)
		}
	}
	return s
}

func (s *source) parse(t *testing.T, name string, text any) *ast.File {
	file, err := parser.ParseFile(s.files, name, text, 0)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// check records a package's uses. It goes round again whenever it learns of a function that passes a name on.
func (s *source) check(t *testing.T, path string, files ...*ast.File) {
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{},
		Defs:  map[*ast.Ident]types.Object{},
		Uses:  map[*ast.Ident]types.Object{},
	}
	if _, err := (&types.Config{Importer: s.importer}).Check(path, s.files, files, info); err != nil {
		t.Fatal(err)
	}
	parameters := map[types.Object]string{}
	for _, defined := range info.Defs {
		if function, ok := defined.(*types.Func); ok {
			for i := range function.Signature().Params().Len() {
				parameters[function.Signature().Params().At(i)] = fmt.Sprint(function.FullName(), i)
			}
		}
	}
	for known, before := -1, s.uses; known < len(s.passesOn); {
		known, s.uses = len(s.passesOn), slices.Clip(before)
		for _, file := range files {
			for node := range ast.Preorder(file) {
				for _, name := range s.namesIn(info, node) {
					if value := info.Types[name].Value; value != nil && value.Kind() == constant.String {
						s.uses = append(s.uses, use{constant.StringVal(value), s.files.Position(name.Pos()).String()})
					} else if ident, ok := name.(*ast.Ident); ok && parameters[info.Uses[ident]] != "" {
						s.passesOn[parameters[info.Uses[ident]]] = true
					}
				}
			}
		}
	}
}

// namesIn returns the parts of a node that name attributes: an object's keys and indexes, and arguments.
func (s *source) namesIn(info *types.Info, node ast.Node) (names []ast.Expr) {
	is := func(e ast.Expr, name string) bool {
		return info.TypeOf(e) != nil && types.Unalias(info.TypeOf(e)).String() == internal+name
	}
	switch node := node.(type) {
	case *ast.CompositeLit:
		for _, element := range node.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok && is(node, "tfkit.Object") {
				names = append(names, pair.Key)
			}
		}
	case *ast.IndexExpr:
		if is(node.X, "tfkit.Object") {
			names = append(names, node.Index)
		}
	case *ast.CallExpr:
		ident, _ := node.Fun.(*ast.Ident)
		if selector, ok := node.Fun.(*ast.SelectorExpr); ok {
			ident = selector.Sel
		}
		function, ok := info.Uses[ident].(*types.Func)
		for i, argument := range node.Args {
			if ok && s.takesName(function.Origin(), i) {
				names = append(names, argument)
			} else if ok && function.FullName() == "(*"+internal+"tfkit.Run).Note" {
				s.note(argument)
			}
		}
	}
	return names
}

func (s *source) takesName(function *types.Func, argument int) bool {
	signature := function.Signature()
	i := min(argument, signature.Params().Len()-1)
	if signature.Recv() == nil || function.Pkg() == nil || function.Pkg().Path() != internal+"tfkit" {
		return s.passesOn[fmt.Sprint(function.FullName(), i)]
	}
	if function.Name() == "Fail" || function.Name() == "Warn" {
		return i == 0
	}
	name := signature.Params().At(i).Name()
	return name == "name" || name == "names"
}

func (s *source) note(argument ast.Expr) {
	for node := range ast.Preorder(argument) {
		if pair, ok := node.(*ast.KeyValueExpr); ok {
			s.noted[strings.Trim(types.ExprString(pair.Key), `"`)] = true
		}
	}
}

func (s *source) unknown(attributes map[string]bool) []use {
	return slices.DeleteFunc(slices.Clone(s.uses), func(u use) bool {
		if s.noted[u.name] || slices.Contains(notAttributes, u.name) {
			return true
		}
		// A message is about a path such as "volume.0.size", or about no attribute.
		return !slices.ContainsFunc(strings.Split(u.name, "."), func(part string) bool {
			return strings.Trim(part, "0123456789") != "" && !attributes[part]
		})
	})
}
